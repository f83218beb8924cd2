"""Building by clicking cards."""

import json
import random
from pathlib import Path

import pytest
from play_driver import PEOPLE, SAND, SCRAP, TREE, short_game, state

import fivetowers as ft

HEAVY = json.loads((Path(__file__).parents[1] / "cases" / "heavy.json").read_text())


@pytest.fixture
def scrap(open_table):
    return open_table(PEOPLE, start=ft.State.from_dict(SCRAP))


def test_a_card_that_does_not_fit_says_why_and_what_would_help(scrap):
    assert scrap.options("candy11") == {}
    assert scrap.card("candy11").reason == (
        "Candy 11 does not fit on candy 10. You could tear down candy 10 first."
    )


def test_confirm_waits_until_the_bid_is_met(scrap):
    scrap.click("scary1")
    assert "Confirm" not in scrap.controls
    scrap.click("tree2")
    assert "already met" in scrap.card("sand3").reason
    assert scrap.moves == []
    scrap.press("Confirm")
    assert scrap.moves == ["place scary1, place tree2"]


def test_a_tear_down_may_be_clicked_late(scrap):
    scrap.click("scary1")
    scrap.click("candy10")
    scrap.click("candy11")
    scrap.press("Confirm")
    assert scrap.game.state.towers(0)["candy"] == [14, 11]
    assert scrap.game.state.rubble(0) == ["candy10"]


def test_a_payment_may_be_clicked_late_unless_a_tree_card_was_built(open_table):
    table = open_table(PEOPLE, start=ft.State.from_dict(TREE | {"bids": [3, 0]}))
    table.click("candy11")
    table.click("tree3", "Pay")
    assert [card and card.value for card in table.view.tally] == [3, 11, None]
    assert "adds no tree card" in table.card("tree1").reason
    table.click("tree3", "Take back")
    assert table.tower("tree") == [12, 7, 3]


def test_taking_a_step_back_drops_only_the_steps_that_needed_it(scrap):
    for card in ("candy10", "candy11", "scary1"):
        scrap.click(card)
    scrap.click("candy10", "Put back")
    assert (scrap.tower("candy"), scrap.tower("scary")) == ([14, 10], [1])


def test_rubble_lights_up_only_right_after_a_scrap_card(scrap):
    scrap.click("candy10")
    assert "Recover on top" not in scrap.options("candy10")
    scrap.click("scrap15")
    assert "Recover on top" in scrap.options("candy10")
    assert "Scrap power" in scrap.view.prompt.detail
    scrap.click("scary1")
    assert "Recover on top" not in scrap.options("candy10")


def test_the_card_taken_back_is_the_one_clicked_beneath_a_sand_tower(open_table):
    table = open_table(PEOPLE, start=ft.State.from_dict(SAND))
    table.click("sand12")
    table.click("sand8")
    assert table.tower("sand") == [8, 12, 11, 7, 6]
    table.click("sand8", "Take back")
    assert table.tower("sand") == [12, 11, 7, 6]


def test_the_base_game_offers_no_power(open_table):
    start = state({"tree": [5], "sand": [6]}, "sand12 scrap3 candy1 candy2 candy3", [1, 0], (), ())
    table = open_table(PEOPLE, start=start)
    assert list(table.options("tree5")) == ["Tear down"]
    assert table.card("sand12").reason.startswith("Sand 12 does not fit on sand 6.")
    assert "pairs" not in table.view.board.seats[0].parts


def test_one_of_two_equal_cards_leaves_the_display(open_table):
    position = ft.State(4).to_dict() | {
        "display": ["candy5", "candy5", "tree1", "tree2", "tree3"],
        "bids": [1, 0, 0, 0],
    }
    table = open_table(["human"] * 4, start=ft.State.from_dict(position))
    table.click("candy5")
    display = table.view.board.display
    assert [card and card.value for card in display] == [5, None, 1, 2, 3]


def test_undo_takes_back_clicks_one_at_a_time(scrap):
    scrap.click("scary1")
    scrap.click("tree2")
    scrap.press("Undo")
    assert (scrap.tower("scary"), scrap.tower("tree")) == ([1], [])
    scrap.press("Undo")
    assert "Undo" not in scrap.controls


def test_suggest_lays_out_a_build_without_playing_it(scrap):
    scrap.click("scary1")
    scrap.press("Suggest")
    scrap.work()
    assert scrap.moves == []
    assert all(scrap.view.tally)
    scrap.press("Undo")
    assert scrap.json["tally"] == [{"suit": "scary", "value": 1}, None]


def all_options(view):
    board = view.board
    cards = [*board.display, *view.tally]
    for seat in board.seats:
        cards += [*seat.rubble, *(card for tower in seat.towers for card in tower.cards)]
    return [option for card in cards if card for option in card.options or ()]


@pytest.mark.parametrize("case", HEAVY, ids=lambda case: case["name"])
def test_every_legal_step_is_on_a_card(open_table, case):
    start = ft.State.from_dict(case["position"])
    while start.phase == "bid":
        start = start.apply(max(start.legal_actions()))
    table = open_table(["human"] * start.players, start=start)
    partial = start.start_build()
    while steps := partial.legal_steps():
        sent = [option.message for option in all_options(table.view)]
        on_cards = {ft.Step(m["kind"], m["card"], m["beneath"]): m for m in sent if "card" in m}
        assert set(steps) <= set(on_cards)
        table.send(on_cards[steps[-1]])
        partial = partial.apply(steps[-1])
    table.press("Confirm")
    assert table.moves == [str(partial.finish())]


@pytest.mark.parametrize(
    ("players", "is_whole"),
    [(2, False), *(pytest.param(n, True, marks=pytest.mark.release) for n in (2, 5))],
)
def test_clicking_at_random_is_never_refused_or_stuck(open_table, players, is_whole):
    rng, advice = random.Random(players), ("Suggest",) if is_whole else ("Suggest", "Hint")
    start = None if is_whole else short_game().start
    table = open_table(["human"] * players, seed=players, start=start, autosave=None)
    while not table.view.over:
        messages = [option.message for option in all_options(table.view)]
        messages += [message for label, message in table.controls.items() if label not in advice]
        forward = [message for message in messages if message["do"] not in ("undo", "take_back")]
        table.send(rng.choice(forward if rng.random() < 0.8 else messages))
        assert table.view.notices == []
        table.work()
    scores = [seat.score for seat in table.view.board.seats]
    assert scores == table.game.state.scores()


def test_a_click_on_a_torn_card_that_can_be_recovered_recovers_it(open_table):
    table = open_table(PEOPLE, start=ft.State.from_dict(SCRAP))
    for card in ("candy10", "candy11", "scrap15", "candy10"):
        table.click(card)
    assert table.tower("candy") == [14, 11, 10]
