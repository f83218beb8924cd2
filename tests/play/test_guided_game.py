"""The guided game."""

import fivetowers as ft
from fivetowers._play.table.lessons import LESSONS


def make(table, action):
    if isinstance(action, ft.Bid):
        return table.send({"do": "bid", "amount": action.amount})
    for step in action.steps:
        table.click(step.card, "Pay" if step.kind == "pay" else None)
    return table.press("Confirm")


def test_every_step_can_be_clicked_as_it_says_and_leads_to_a_game(open_table):
    table = open_table()
    assert table.view.invites
    table.send({"do": "learn"})
    for lesson in LESSONS:
        assert table.view.prompt.detail == lesson.task
        make(table, lesson.state.parse(lesson.move))
        assert (table.view.prompt.detail, table.view.notices) == (lesson.outcome, [])
        last = table.view
        table.press(next(iter(table.controls)))
    assert [seat.won for seat in last.board.seats] == [True, False]
    assert [seat.name for seat in table.view.board.seats] == ["You", "Beginner"]


def test_only_the_pair_wins_the_last_step():
    state = LESSONS[-1].state
    [win] = [action for action in state.legal_actions() if 0 in state.apply(action).winners()]
    assert str(win) == LESSONS[-1].move


def test_another_move_is_tried_again_and_the_real_game_waits(open_table):
    table = open_table(["human", "human"], seed=1)
    table.press("Bid 1")
    table.send({"do": "learn"})
    table.press("Bid 5")
    assert "not the move of this step" in table.view.notices[0]
    table.send(table.view.leave)
    assert (table.moves, open_table().view.invites) == (["bid 1"], False)
