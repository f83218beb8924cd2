"""Whose turn it is: people, bots, stale clicks and undo."""

import sys

import pytest
from play_driver import PEOPLE, SCRAP, TREE, Simple

import fivetowers as ft


def test_only_legal_bids_are_usable(open_table):
    table = open_table(PEOPLE, start=ft.State.from_dict(TREE))
    assert list(table.controls) == ["Pass", *(f"Bid {amount}" for amount in range(1, 8)), "Hint"]
    table.press("Bid 3")
    assert list(table.controls) == ["Pass", "Bid 4", "Bid 5", "Hint", "Undo"]


def test_a_forced_pass_is_played_without_asking_and_undone_with_the_bid(open_table):
    table = open_table(PEOPLE, seed=1)
    table.press("Bid 5")
    table.work()
    assert table.moves == ["bid 5", "pass"]
    table.press("Undo")
    assert table.moves == []


def test_a_click_on_an_older_view_makes_no_move(open_table):
    table = open_table(PEOPLE)
    seen, message = table.view, table.controls["Pass"]
    table.send(message, seen)
    table.send(message, seen)
    assert table.moves == ["pass"]


def test_a_person_cannot_move_for_a_bot(open_table):
    table = open_table([Simple(), "human"])
    table.send({"do": "bid", "amount": 1})
    assert table.moves == []
    assert table.view.notices == ["That cannot be done now."]


@pytest.mark.parametrize("how", ["undo", "new game"])
def test_an_answer_that_comes_too_late_is_dropped(open_table, how):
    bot = Simple(lambda: table.press("Undo") if how == "undo" else table.send(table.new_game))
    table = open_table(["human", bot])
    table.press("Bid 1")
    table.work()
    assert (bot.meanwhile, table.moves) == (None, [])


def test_a_click_made_before_a_bots_move_is_dropped(open_table):
    table = open_table(["human", Simple()], seed=1)
    seen, bid = table.view, table.controls["Bid 1"]
    table.press("Pass")
    table.work()
    table.send(bid, seen)
    assert table.moves == ["pass", "pass"]


def test_quick_undos_all_count(open_table):
    table = open_table(PEOPLE, seed=1)
    for _ in range(4):
        table.press("Pass")
    seen, undo = table.view, table.controls["Undo"]
    for _ in range(3):
        table.send(undo, seen)
    assert table.moves == ["pass"]


def test_undo_goes_back_past_the_bots_moves_and_the_deal(open_table):
    table = open_table(["human", "greedy"], seed=3)
    before = table.game.state
    table.press("Pass")
    table.work()
    assert table.view.round == 2
    table.press("Undo")
    assert table.game.state == before


class Faulty:
    def __init__(self, fault):
        self.fault = fault

    def choose(self, state):
        fault, self.fault = self.fault, None
        return fault() if fault else ft.Bid(0)


@pytest.mark.parametrize(
    ("fault", "notice"),
    [
        (lambda: 1 / 0, "ZeroDivisionError: division by zero"),
        (sys.exit, "SystemExit"),
        (lambda: ft.Bid(9), "tried an illegal move: a bid of 9 cannot be met"),
        (lambda: None, "tried an illegal move"),
    ],
)
def test_a_failing_bot_is_shown_and_can_be_asked_again(open_table, fault, notice):
    table = open_table(["human", Faulty(fault)], seed=1)
    table.press("Bid 1")
    table.work()
    assert notice in table.view.notices[0]
    assert table.moves == ["bid 1"]
    table.press("Try again")
    table.work()
    assert (table.moves, table.view.notices) == (["bid 1", "pass"], [])


def test_the_default_bot_can_take_over_from_a_failing_one(open_table):
    table = open_table([Faulty(lambda: None), "human"], seed=1)
    table.work()
    table.press("Let Casual take over")
    table.work()
    assert table.view.log[1].name == "Casual"


def test_a_seed_fixes_the_cards_and_the_bots(open_table):
    tables = [open_table(["random"] * 3, seed=seed, autosave=None) for seed in (5, 5, 6)]
    for table in tables:
        table.work()
    first, same, other = (table.game.history for table in tables)
    assert first == same != other


def test_the_log_tells_each_step_of_a_build(open_table):
    game = ft.Game(start=ft.State.from_dict(SCRAP), seed=1)
    game.play(game.state.parse("tear candy10, place candy11, place scrap15, recover candy10"))
    entry = open_table(PEOPLE, start=game).view.log[0]
    words = (w if isinstance(w, str) else f"<{w.suit}{w.value}>" for w in entry.words)
    assert (entry.name, "".join(words)) == (
        "Player 1",
        "tore down <candy10>, built <candy11><scrap15>, recovered <candy10>",
    )
