"""A game whose position was edited keeps its earlier rounds, wherever it is opened."""

import json
import pickle
from pathlib import Path

import pytest
from play_driver import Driver

import fivetowers as ft
from fivetowers._play.companion.companion import Companion
from fivetowers._play.study.study import Study

QUICK = "mcts:simulations=10"
ROUNDS = ["c11 c3 t0 r15 n7/1/2/11 15", "c9 s14 s2 t8 n5/p/1/s14", "c1 c2 r9 r1 n12/p/1/n12"]
MOVES = [
    *[(1, "bid 1"), (1, "bid 2"), (1, "place candy11, place scrap15")],
    *[(2, "pass"), (2, "bid 1"), (2, "place scary14")],
    *[(3, "pass"), (3, "bid 1"), (3, "place sand12")],
]


@pytest.fixture(autouse=True)
def _quick_review(monkeypatch):
    monkeypatch.setattr("fivetowers._play.study.study.REVIEWER", QUICK)


def edit(companion, field, text):
    companion.send({"do": "edit"})
    companion.send({"do": "type", "field": field, "text": text})
    companion.send({"do": "use"})


def edited_twice():
    companion = Driver(Companion(ft.State(), QUICK, names=["Ann", "Bo"], autosave="tonight"))
    companion.send({"do": "enter", "text": ROUNDS[0]})
    edit(companion, "Seat 1 towers", "candy 12, scrap 15")
    companion.send({"do": "enter", "text": ROUNDS[1]})
    edit(companion, "Seat 1 towers", "candy 13, scary 14, scrap 15")
    companion.send({"do": "enter", "text": ROUNDS[2]})
    assert companion.view.notices == []
    return companion


def reviewed(review):
    return [(move.round, str(move.action)) for move in review.moves]


def test_the_review_has_every_round_and_leads_to_each_move():
    edited_twice()
    [path] = Path("tonight").iterdir()
    for board in (Driver(Companion(path, QUICK)), Driver(Study(path, QUICK))):
        board.send({"do": "tab", "tab": "review"})
        board.work()
        review = board.board.review
        assert (reviewed(review), review.names) == (MOVES, ("Ann", "Bo"))
        for row, move in zip(board.view.panel.moves, review.moves, strict=True):
            board.send(row.message)
            assert (board.state, board.view.round) == (move.state, move.round)
            assert [tick.grade for tick in board.view.ticks if tick.here] == [move.grade]


def test_the_split_adds_up_and_an_edit_is_neither_luck_nor_skill():
    game = edited_twice().game
    alone = [ft.Game.from_dict(part.to_dict() | {"table": {}}) for part in (*game.earlier, game)]
    whole, *parts = (ft.review(each, f"{QUICK},seed=1", progress=False) for each in (game, *alone))
    for seat, player in enumerate(whole.players):
        splits = [part.players[seat].margin for part in parts]
        assert player.margin.result == pytest.approx(splits[-1].result)
        assert player.margin[1:] == pytest.approx([*map(sum, zip(*splits, strict=True))][1:])


def test_a_game_keeps_them_when_it_is_loaded_saved_and_pickled():
    edited_twice()
    [path] = Path("tonight").iterdir()
    ft.Game.load(path).save("copy.json")
    sample = Path(__file__).parents[1] / "samples" / "game-v1-edited.json"
    assert json.loads(Path("copy.json").read_text()) == json.loads(sample.read_text())
    game = pickle.loads(pickle.dumps(ft.Game.load(sample)))
    assert reviewed(ft.review(game, QUICK, progress=False)) == MOVES
    assert Driver(Companion(sample, QUICK)).game.to_dict() == game.to_dict()


def test_after_a_restart_undo_goes_back_through_every_edit():
    first, _ = edited_twice().game.earlier
    companion = Driver(Companion(next(Path("tonight").iterdir()), QUICK))
    for _ in range(2 * 5):  # each round has four entries and an edit
        companion.press("Undo")
    assert companion.game.to_dict() == first.to_dict()


def test_a_variation_before_an_edit_leaves_the_game_as_it_is():
    game = edited_twice().game
    board = Driver(Study(game, QUICK))
    board.send({"do": "go", "index": 0, "line": 1})
    board.press("Bid 2")
    assert (board.view.round, board.view.lines[-1].label) == (2, "3. Round 2: bid 2")
    assert board.board.lines.main.game.to_dict() == game.to_dict()


def test_a_damaged_earlier_round_is_named():
    saved = edited_twice().game.to_dict()
    saved["table"]["earlier"][1]["history"][1] = "bid 9"
    with pytest.raises(ValueError, match=r"table.earlier\[1\]: history\[1\]"):
        ft.Game.from_dict(saved)
