"""The coach and the review at the table."""

from pathlib import Path

import pytest
from play_driver import PEOPLE, Driver, last_round, short_game

import fivetowers as ft
from fivetowers._analysis.history import moves_of
from fivetowers._play.study.study import Study


def test_a_hint_names_the_best_move_until_the_position_changes(open_table):
    table = open_table(PEOPLE, start=last_round())
    assert table.view.hint is table.view.chances is None
    table.press("Hint")
    assert table.view.hint.text.startswith("Bid 1, for candy 3: that is a proven win. ")
    assert table.view.hint.cards == ("display candy3",)
    table.press("Pass")
    assert table.moves == ["pass"]
    assert table.view.hint is None


def test_a_costly_move_waits_to_be_taken_back_or_played_on(open_table):
    table = open_table(PEOPLE, start=last_round(), coach=True)
    assert table.view.chances == [1, 0]
    table.press("Pass")
    assert table.view.prompt.title == "“Pass” is a blunder"
    assert table.view.hint.text.startswith("It is better to bid 1, for candy 3")
    assert table.moves == []
    table.press("Take it back")
    assert "Bid 1" in table.controls
    table.press("Pass")
    table.press("Play on")
    assert (table.moves, table.view.chances) == (["pass"], [0, 1])
    table.press("Bid 1")
    assert table.moves == ["pass", "bid 1"]


@pytest.mark.parametrize("seed", range(3))
def test_the_hint_for_a_bid_and_the_build_that_follows_name_the_same_cards(open_table, seed):
    table = open_table(PEOPLE, seed=seed, coach=True)
    table.send({"do": "coach", "bar": False})
    table.send({"do": "coach", "warns": False})
    table.press("Pass")
    table.press("Hint")
    promised = table.view.hint.cards
    table.send({"do": "coach", "warns": True})
    table.press(f"Bid {len(promised)}")
    table.press("Hint")
    assert table.view.hint.cards == promised
    table.press("Suggest")
    table.press("Confirm")
    built = [f"display {step.card}" for step in table.game.history[3].steps]
    assert sorted(built) == sorted(promised)


def test_a_puzzle_shows_its_answer_and_still_leads_to_the_next(open_table):
    table = open_table(["human", "greedy"], start=short_game())
    table.press("Review game")
    table.work()
    table.send(table.view.panel.puzzles[0].message)
    table.press("Show answer")
    assert table.view.panel.answer.cards
    table.press("Next puzzle")
    assert (table.view.panel.title[:8], table.view.panel.answer) == ("Puzzle 2", None)


def test_the_switches_are_separate(open_table):
    table = open_table(PEOPLE, seed=1)
    table.send({"do": "coach", "bar": True})
    assert sum(table.view.chances) == pytest.approx(1)
    assert table.view.coach == {"bar": True, "warns": False}


def test_the_final_screen_leads_to_the_review_and_back(open_table):
    table = open_table(["human", "greedy"], start=short_game())
    table.press("Review game")
    table.work()
    assert {puzzle.name for puzzle in table.view.panel.puzzles} == {"You"}
    assert "Own moves" in table.press("Export as HTML").text
    table.send(table.view.leave)
    assert table.view.prompt.title == "Game over"


def test_house_rules_come_from_the_call_and_from_the_panel(open_table):
    table = open_table(PEOPLE, house=["full_last_display"])
    assert table.view.setup.house == ("full_last_display",)
    table.send({**table.new_game, "house": ["starter_rotates"]})
    assert table.game.state.house == ("starter_rotates",)


def test_taking_a_move_back_keeps_the_advice(open_table):
    table = open_table(PEOPLE, start=last_round(), coach=True)
    table.press("Pass")
    warning = table.view.hint
    table.press("Take it back")
    assert (table.view.warning, table.view.hint) == (False, warning)
    table.press("Bid 1")
    assert table.view.hint is None


def test_a_hint_has_two_futures_for_each_other_bid(open_table):
    table = open_table(PEOPLE, seed=1)
    table.press("Hint")
    whys = [table.view.hint, *table.view.hint.others]
    (advised,) = {why.futures[0].title for why in whys}
    bids = [str(bid).capitalize() for bid in table.game.state.legal_actions()]
    assert sorted([advised, *(why.futures[1].title for why in whys)]) == sorted(bids)


def test_the_table_tells_passes_from_no_bids(open_table):
    table = open_table(PEOPLE, seed=1)
    assert table.view.prompt.detail.startswith("Nobody has bid yet.")
    table.press("Pass")
    assert table.view.prompt.detail.startswith("Everyone so far has passed.")


def test_a_puzzle_is_not_solved_once_its_answer_is_shown(open_table):
    table = open_table(["human", "greedy"], start=short_game())
    table.press("Review game")
    table.work()
    puzzle = table.view.panel.puzzles[0].message
    for presses, verdict in ((["Show answer"], "With the answer shown"), ([], "Solved")):
        table.send(puzzle)
        for label in presses:
            table.press(label)
        table.send({"do": "try", "move": str(table.presenter._visit.puzzle.move.best.action)})
        assert table.view.panel.reply == f"{verdict}: that is the best move."
    table.press("Show why")
    assert table.view.panel.solved


class Decided:
    """It bids 4, and makes this build."""

    build = None

    def choose(self, state):
        return ft.Bid(4) if state.phase == "bid" else self.build

    def analyse(self, state):
        return ft.Analysis([ft.RankedMove.of(state, self.choose(state), ([0.5, 0.5], [0, 0]))])


def test_the_study_board_advises_the_bids_build_or_says_that_it_has_changed_its_mind():
    game = ft.Game.load(Path(__file__).parents[1] / "cases" / "study-game.json")
    bidding, _, building = (move.before for move in moves_of(game)[29:32])
    bot, agreements = Decided(), []
    board = Driver(Study(ft.Game(start=bidding, seed=0), bot))
    board.work()
    promised = board.view.panel.rows[0].why.futures[0].text
    assert "recover scrap 4" in promised
    board.press("Bid 4")
    board.send({"do": "bid", "amount": 0})
    for bot.build in building.legal_actions():
        board.presenter.arrive()
        board.work()
        why = board.view.panel.rows[0].why
        agreements.append(promised.endswith(why.futures[0].text.removeprefix("Best build:")))
        assert why.text.endswith("has changed its mind since the bid.") != agreements[-1]
    assert sum(agreements) == 1 < len(agreements)
