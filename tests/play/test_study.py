"""The study board."""

import itertools
import json
import math
import typing
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
from play_driver import SCRAP, Driver, short_game

import fivetowers as ft
from fivetowers._play.study import played_out
from fivetowers._play.study.explorer import Explorer
from fivetowers._play.study.study import Study
from fivetowers.course import Watcher

QUICK = "mcts:simulations=30"
ENDLESS = "mcts:seconds=1000"
GAME = short_game()
LESSON_5 = Path(__file__).parents[2] / "tutorials" / "5-mcts-from-scratch.ipynb"
START = ft.Game(seed=3).state


def searching(board):
    return board.view.panel.running


def step(board, steps):
    board.send({"do": "by", "steps": steps})


def test_stepping_stops_at_each_choice_and_ranks_what_was_played():
    board, state, seen = Driver(Study(GAME, QUICK)), GAME.start, 0
    for action in GAME.history:
        if state.to_move is not None and list(state.legal_actions()) != [ft.Bid(0)]:
            assert board.state == state
            played = [row.move for row in board.view.panel.rows if row.played]
            assert played == [str(action)]
            step(board, 1)
            seen += 1
        state = state.apply(action)
    assert seen > 8
    assert board.view.prompt.title == "Game over"
    assert board.analysis is None


def test_a_preview_shows_where_the_line_leads():
    start = ft.State.from_dict(SCRAP)
    board = Driver(Study(start, QUICK))
    rows = board.view.panel.rows
    assert [row.move for row in rows] == [str(move.action) for move in board.analysis.moves[:8]]
    assert len({tuple(row.preview.taken) for row in rows}) > 1
    for row in rows:
        after = start.apply(start.parse(row.move))
        towers = row.preview.builder.towers
        assert {t.suit: [card.value for card in t.cards] for t in towers} == after.towers(0)
        assert row.preview.builder.score == after.scores()[0]
        assert row.preview.bids == [2, 0]
        assert row.preview.taken == [card not in after.discard for card in start.display]


def test_a_variation_leaves_the_main_line_whole():
    board = Driver(Study(GAME, QUICK))
    other = next(bid for bid in GAME.start.legal_actions() if bid != GAME.history[0])
    board.send({"do": "try", "move": str(other)})
    while board.state.phase != "over":
        board.send(board.view.panel.rows[0].message)
    assert board.game.history[0] == other
    main, variation = board.view.lines
    assert variation.label == f"1. Round 1: {other}"
    board.send(main.message)
    assert (board.state, board.game.history) == (GAME.start, GAME.history)
    board.send({"do": "try", "move": str(other)})
    assert len(board.view.lines) == 2


def test_stop_and_think_longer():
    board = Driver(Study(START, QUICK))
    board.work()
    assert board.analysis.simulations == 30
    board.press("Think longer")
    board.work()
    assert board.analysis.simulations == board.presenter.browser.tree.simulations == 60
    assert isinstance(board.presenter.browser.tree, ft.SearchTree)
    endless = Driver(Study(START, ENDLESS))
    assert searching(endless)
    endless.press("Stop")
    assert not searching(endless)
    assert endless.presenter.jobs.take() == []


def test_news_from_a_search_leaves_clicks_on_the_last_view_good():
    board, efforts = Driver(Study(START, ENDLESS)), []

    [job] = board.presenter.jobs.take()
    while len(set(efforts)) < 2:
        assert job.step()
        efforts.append(board.presenter.view().panel.effort)
    board.press("Bid 1")
    assert not job.step()
    assert board.moves == ["bid 1"]


def test_comparing_two_bots():
    board = Driver(Study(START, QUICK))
    board.send({"do": "tab", "tab": "compare"})
    board.send({"do": "compare", "specs": ["uct:simulations=50", "greedy"]})
    board.work()
    expected = ft.compare(START, "uct:simulations=50", "greedy")
    assert board.presenter.comparison.to_frame().equals(expected.to_frame())
    board.send({"do": "compare", "specs": ["mtcs", "greedy"]})
    assert "did you mean 'mcts'" in board.view.notices[0]
    assert board.presenter.comparison.specs == expected.specs


def test_a_puzzle_hides_its_answer_and_grades_attempts():
    review = ft.review(GAME, QUICK, progress=False)
    board, moment = Driver(Study(review, QUICK)), review.costliest()[0]
    board.send(board.view.panel.puzzles[0].message)
    assert board.state == moment.state
    assert board.analysis is None
    for action, solved in [(moment.action, False), (moment.best.action, True)]:
        board.send({"do": "try", "move": str(action)})
        assert board.view.panel.solved is solved
    assert board.view.lines == []


@pytest.mark.parametrize("tab", ["moves", "compare", "tree", "review"])
def test_each_view_has_a_picture_in_which_names_stay_text(tab):
    board = Driver(Study(GAME, QUICK, names=["<b>&", "Bo"]))
    board.send({"do": "tab", "tab": tab})
    board.work()
    picture = ElementTree.fromstring(board.presenter.picture())
    assert ("visits" if tab == "tree" else "<b>&") in "".join(picture.itertext())


@pytest.mark.parametrize("players", [2, 4])
def test_the_explorer_names_the_rule_that_chose_each_step(players):
    explorer, rules = Explorer(ft.Game(players, 3).state, "mcts:margin_weight=0"), set()
    for _ in range(150):
        siblings = explorer.tree.children()
        explorer.handle({"do": "simulate"})
        simulation, text = explorer._browser.simulation, explorer.view().tree.steps["Select"]
        taken, best = simulation.before[0], max(node.value for node in siblings)
        if simulation.rules[0] == "leader":
            assert taken.value == pytest.approx(best, abs=1e-6)
            assert f"“{taken.action}” looks best" in text
        else:
            assert f"“{taken.action}” is the most hopeful challenger" in text
        assert "value + explore" not in text
        rules.update(simulation.rules)
    assert rules == {"leader", "challenger", *["likely reply"] * (players > 2)}


def test_a_long_run_goes_on_to_its_end_unless_it_is_stopped():
    explorer = Explorer(START, "uct")
    explorer.handle({"do": "run", "simulations": 100_000})
    assert explorer.view().tree.controls[-1].label == "Stop"
    explorer.jobs.run_all()
    assert (explorer.tree.simulations, explorer.view().tree.running) == (100_000, False)
    explorer.handle({"do": "run", "simulations": 10**9})
    explorer.handle({"do": "stop"})
    explorer.jobs.run_all()
    assert 100_000 < explorer.tree.simulations < 10**6


def test_the_watcher_shows_another_game_in_its_own_words():
    cells = json.loads(LESSON_5.read_bytes())["cells"]
    names = {"np": np, "math": math, "islice": itertools.islice, "NamedTuple": typing.NamedTuple}
    for source in ("".join(cell["source"]) for cell in cells):
        if source.startswith(("class Node", "class Pig")):
            exec(source.partition("\nrng, ")[0], names)
    explorer, shown = Explorer(Watcher(names["MCTS"](names["Pig"]()))), ""
    for _ in range(60):
        explorer.handle({"do": "simulate"})
        tree = explorer.view().tree
        shown += str([*tree.steps.values(), *(column.title for column in tree.columns)])
    assert "deal" not in shown
    assert all(words in shown for words in ("Seat 0 to move", "drawn at random", "value + explore"))


def test_the_explorer_marks_the_path_of_a_simulation():
    explorer = Driver(Explorer(START, "uct"))
    assert explorer.view.tree.columns == []
    explorer.send({"do": "run", "simulations": 100})
    explorer.presenter.jobs.run_all()
    explorer.send({"do": "simulate"})
    tree = explorer.view.tree
    steps = [node.step for column in tree.columns for node in column.nodes if node.step]
    assert len(steps) == len(tree.columns) > 1
    assert steps[0] == "selected"
    assert list(tree.steps) == ["Select", "Expand", "Evaluate", "Back up"]
    assert explorer.presenter.tree.simulations == 101


def test_what_cannot_be_studied():
    with pytest.raises(TypeError, match="a Game, a State or a file's path"):
        Study({"players": []})
    with pytest.raises(ValueError, match="did you mean 'mcts'"):
        Study(START, "mtcs")


def test_a_rollout_plays_out_the_best_moves_and_the_one_that_was_played(monkeypatch):
    monkeypatch.setattr(played_out, "FIRST_GAMES", 20)
    monkeypatch.setattr(played_out, "MOVES", 1)
    game = ft.Game(seed=3)
    game.play(ft.Bid(0))
    board = Driver(Study(game, QUICK))
    board.send({"do": "tab", "tab": "rollout"})
    assert board.view.panel.effort == "Choosing the moves to play out…"
    board.work()
    rows = board.view.panel.rows
    assert {(row.move, row.played) for row in rows} == {("bid 5", None), ("pass", "played")}
    assert all("give or take" in row.why.text for row in rows)
    board.press("Play more games")
    board.work()
    assert [row.cells[0].visits for row in board.view.panel.rows] == [40, 40]
    whole = ft.rollout(START, 40, moves=[ft.Bid(5), ft.Bid(0)], rounds=8, progress=False)
    assert [row.cells[0].win for row in board.view.panel.rows] == [m.win for m in whole.moves]
    step(board, 1)
    assert (board.view.tab, board.view.panel.rows) == ("rollout", [])
    board.press("Stop")
    assert board.view.panel.effort == "Stopped before the first game"


def test_main_line_goes_back_to_where_the_first_variation_left_it():
    game = ft.Game(seed=1)
    for _ in range(8):
        game.play(ft.Bid(0))
    board = Driver(Study(game, "mcts:simulations=2"))
    board.press("Bid 1")
    while board.view.round < 4:
        board.send({"do": "try", "move": str(next(board.state.legal_actions()))})
    board.send({"do": "by", "steps": -1})
    board.press("Bid 1")
    board.send(board.view.lines[0].message)
    assert (len(board.view.lines), board.state) == (3, game.start.apply(game.history[0]))
