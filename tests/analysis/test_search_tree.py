"""The tree that Python sees is the one that the search grew."""

import math

import pytest

import fivetowers as ft

START = ft.Game(3, seed=2).state


@pytest.mark.parametrize("spec", ["uct", "mcts"])
def test_stepping_grows_the_same_tree_as_running(spec):
    stepped, run = ft.SearchTree(START, spec), ft.SearchTree(START, spec)
    run.run(150)
    for _ in range(150):
        nodes, simulation = stepped.nodes, stepped.step()
        assert stepped.nodes - nodes == simulation.added
        assert sum(simulation.wins) == pytest.approx(1)
        assert [n.visits + 1 for n in simulation.before] == [n.visits for n in simulation.after]
    assert stepped.to_frame().equals(run.to_frame())
    searched = ft.analyse(START, f"{spec}:simulations=150").moves
    assert {n.action: n.visits for n in run.children()} == {m.action: m.visits for m in searched}


def test_uct_shows_the_terms_of_ucb1_and_selects_by_them():
    tree = ft.SearchTree(START, "uct:exploration=1")
    tree.run(200)
    nodes = tree.children()
    for node in nodes:
        assert node.exploration == pytest.approx(math.sqrt(math.log(200) / node.visits))
        assert math.isnan(node.prior)
    assert tree.step().before[0].path == max(nodes, key=lambda n: n.value + n.exploration).path


def test_a_path_leads_through_bids_builds_and_deals():
    tree, path, state, kinds = ft.SearchTree(START), (), START, []
    tree.run(50)
    while nodes := tree.children(path, most=1):
        path, state = nodes[0].path, state.apply(nodes[0].action)
        kinds.append(nodes[0].kind)
        assert tree.state_at(path) == state
    assert kinds[:5] == ["bid", "bid", "bid", "build", "deal"]
    with pytest.raises(ValueError, match="no node 99 at step 0"):
        tree.children([99])
    with pytest.raises(ValueError, match="grows no tree"):
        ft.SearchTree(START, "greedy")


def test_a_comparison_holds_each_bots_own_analysis():
    specs = ["mcts:simulations=30", "uct:simulations=30"]
    comparison = ft.compare(START, *specs)
    frame = comparison.to_frame()
    for spec in specs:
        best = ft.analyse(START, spec).moves[0]
        assert frame[frame.spec == spec].iloc[0][["move", "win"]].tolist() == [
            str(best.action),
            best.win,
        ]
        assert f"{best.win:.1%}" in repr(comparison)
    assert ft.compare(START, specs[0], specs[0]).agree
    assert not ft.compare(START, "greedy", "uct:simulations=1").agree
    with pytest.raises(ValueError, match="2 to 26 bots"):
        ft.compare(START, "mcts")
