"""The study board's tabs agree about a position, or say why they do not."""

import math

import pytest
from play_driver import SCRAP, Driver

import fivetowers as ft
from fivetowers._play.study import played_out
from fivetowers._play.study.study import Study

START = ft.Game(seed=3).state


def last_two_rounds():
    """At the first bid, and at the build for a bid of 2."""
    position = SCRAP | {"cycle": 2, "bids": []}
    bidding = ft.State.from_dict(position | {"discard": ft.State.from_dict(position).draw_pile[5:]})
    return bidding, bidding.apply(ft.Bid(2)).apply(ft.Bid(0))


ENDING = last_two_rounds()


def board_on(state, tab, spec="mcts:simulations=100"):
    board = Driver(Study(state, spec))
    board.work()
    board.send({"do": "tab", "tab": tab})
    board.work()
    return board


def test_a_proven_list_says_how_many_moves_it_leaves_out():
    counts = [len(list(state.legal_actions())) for state in ENDING]
    assert min(counts) <= 8 < max(counts)
    for state, count in zip(ENDING, counts, strict=True):
        panel, best = board_on(state, "moves").view.panel, ft.solve(state).moves[:8]
        assert [row.move for row in panel.rows] == [str(move.action) for move in best]
        assert panel.effort.endswith(f"the best 8 of {count} moves") == (count > 8)


@pytest.mark.parametrize("state", ENDING, ids=["bid", "build"])
def test_the_tree_shows_no_figure_that_the_solver_has_overruled(state):
    board = board_on(state, "tree")
    exact = {str(move.action): move.win for move in ft.solve(state).moves}
    tree = board.board.browser.tree
    for _ in range(2):
        first = board.view.panel.columns[0].nodes
        assert [node.value for node in first] == [exact[node.move] for node in first]
        assert "exact" in board.view.panel.note
        board.press("One simulation")
    for parent in tree.children():
        for node in tree.children(parent.path):
            if not math.isnan(node.value):
                moves = ft.solve(tree.state_at(parent.path)).moves
                assert node.value == next(m.win for m in moves if m.action == node.action)
    assert board_on(START, "tree").view.panel.note is None


def test_a_rollout_of_a_proven_position_points_to_the_exact_figures(monkeypatch):
    monkeypatch.setattr(played_out, "FIRST_GAMES", 4)
    monkeypatch.setattr(played_out, "SCOUT", "mcts:simulations=20")
    assert "Moves has the exact figures" in board_on(ENDING[0], "rollout").view.panel.effort


def test_a_wide_gap_between_two_bots_is_explained():
    specs = "mcts:simulations=100", "uct:simulations=100"
    comparison, panel = ft.compare(START, *specs), board_on(START, "compare").view.panel
    assert comparison.valued_by == ("the network", "random games")
    assert "B values a move by games in which everyone then moves at random" in comparison.note
    assert repr(comparison).endswith(panel.note)
    assert panel.efforts[1].endswith("valued by random games")
    assert ft.compare(START, specs[0], specs[0]).note == ""
    assert ft.compare(START, specs[0], "random").valued_by == ("the network", "")
    assert ft.compare(ENDING[-1], *specs).valued_by == ("the exact solver", "random games")
