"""The guided game."""

import re
from pathlib import Path

import pytest

from fivetowers._names import SUITS
from fivetowers._play.table.lessons import LESSONS

# A word that a verb points at, or that has a capital in mid-sentence, is taken for a control.
NAMED = re.compile(r"(?i:press|choose) (\w+(?: \d)?)|(?<=[a-z,] )([A-Z]\w+(?: \d)?)")
CARD = re.compile(r"[Cc]lick (\w+) (\d+)")


def learning(open_table, number=0):
    table = open_table()
    table.send({"do": "learn"})
    table.send(table.view.guide.steps[number].message)
    return table


def named(table):
    """The clicks that the prompt names. Each must be possible now, and need no further choice."""
    text = table.view.prompt.detail
    clicks = [table.controls["".join(label)] for label in NAMED.findall(text)]
    for suit, value in CARD.findall(text):
        [message] = table.options(f"{suit}{value}").values()
        clicks.append(message)
    return clicks


def do_as_told(table, lesson):
    for _ in range(10):
        clicks = named(table)
        if table.view.prompt.detail == lesson.outcome:
            return
        [click] = clicks or table.options("scary11").values()
        table.send(click)
        assert table.view.notices == []
    pytest.fail(f"the directions of {lesson.title!r} lead nowhere")


def test_every_step_names_only_what_is_on_the_screen_and_leads_to_a_game(open_table):
    table = open_table()
    assert table.view.invites
    table.send({"do": "learn"})
    assert all(suit in table.view.prompt.detail.lower() for suit in SUITS)
    for lesson in LESSONS:
        do_as_told(table, lesson)
        last = table.view
        table.press(next(iter(table.controls)))
    assert [seat.won for seat in last.board.seats] == [True, False]
    assert [seat.name for seat in table.view.board.seats] == ["You", "Beginner"]


@pytest.mark.parametrize("number", range(len(LESSONS) - 1))
def test_the_directions_hold_after_any_other_first_click(open_table, number):
    lesson, table = LESSONS[number], learning(open_table, number)
    for step in lesson.state.start_build().legal_steps() if lesson.state.phase == "build" else ():
        table.send({"do": "lesson", "number": number})
        table.send({"do": "step", "kind": step.kind, "card": step.card, "beneath": step.beneath})
        do_as_told(table, lesson)
    table.send({"do": "lesson", "number": number})
    do_as_told(table, lesson)


def test_steps_are_skipped_and_resumed_even_after_a_restart(open_table):
    table = learning(open_table)
    table.press("Skip")
    table.press("Bid 3")
    table.send(table.view.leave)
    for each in (table, open_table()):
        assert each.view.invites
        each.send({"do": "learn"})
        assert each.view.prompt.title == "3 of 11: Build them"
    while "Skip" in table.controls:
        table.press("Skip")
    do_as_told(table, LESSONS[-1])
    again = open_table()
    again.send({"do": "learn"})
    assert again.view.prompt.title.startswith("1 of 11")


@pytest.mark.parametrize(("length", "title"), [(None, "6 of 11: Tear down"), (20, "1 of 11")])
def test_a_bookmark_opens_and_a_damaged_one_means_the_start(open_table, length, title):
    sample = Path(__file__).parents[1] / "samples" / "bookmark-v1.json"
    Path("saved-games/guided-game").mkdir(parents=True)
    Path("saved-games/guided-game/bookmark.json").write_bytes(sample.read_bytes()[:length])
    table = open_table()
    table.send({"do": "learn"})
    assert table.view.prompt.title.startswith(title)


def test_only_the_pair_wins_the_last_step():
    state = LESSONS[-1].state
    [win] = [action for action in state.legal_actions() if 0 in state.apply(action).winners()]
    assert str(win) == LESSONS[-1].move


def test_another_move_is_tried_again_and_the_real_game_waits(open_table):
    table = open_table(["human", "human"], seed=1)
    table.press("Bid 1")
    table.send({"do": "learn"})
    table.press("Skip")
    table.press("Bid 5")
    assert "not the move of this step" in table.view.notices[0]
    table.send(table.view.leave)
    assert (table.moves, open_table().view.invites) == (["bid 1"], False)
