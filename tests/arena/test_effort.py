"""Matches, sweeps and the suite say how deep a bot searched, and how much it evaluated."""

import math

import pytest

import fivetowers as ft


class Teller:
    evaluations = simulations = 1000  # settings of its own, which are no report

    def __init__(self, mean_rounds=2.5):
        self.mean_rounds = mean_rounds

    def choose(self, state):
        self.last_analysis = ft.Analysis((), 3, mean_rounds=self.mean_rounds, evaluations=7)
        return next(state.legal_actions())


def figures(row):
    return row.mean_rounds, row.evaluations_per_move


@pytest.mark.parametrize("jobs", [1, 2])
def test_a_users_bot_reports_its_own_and_a_silent_bot_has_none(tmp_path, jobs):
    out = tmp_path / "match.jsonl"
    ft.match(Teller(), "random", deals=1, jobs=jobs, out=out, progress=False)
    told, silent = ft.MatchResult.load(out).bots
    assert (*figures(told), told.simulations_per_move) == (2.5, 7, 3)
    assert all(map(math.isnan, figures(silent)))


@pytest.mark.parametrize("report", [-1, "two"])
def test_a_report_that_is_no_number_is_named(report):
    result = ft.match(Teller(report), "random", deals=1, jobs=1, progress=False)
    assert "mean_rounds must be a number" in next(result.failures()).fault


def test_an_analysis_that_tells_only_its_mean_depth_prints_it():
    assert "2.5 rounds deep" in repr(ft.Analysis((), mean_rounds=2.5))


def test_a_sweep_is_plotted_against_the_depth_that_was_reached():
    quietly = {"against": "random", "deals": 1, "jobs": 1, "progress": False}
    result = ft.sweep("mcts:simulations=2", {"rounds": [1, 9]}, **quietly)
    [points] = result.plot("mean_rounds").axes[0].containers
    assert points[0].get_xdata().tolist() == result.to_frame().mean_rounds.tolist()
    with pytest.raises(ValueError, match="does not tell its depth"):
        ft.sweep("random", {"seed": [1]}, **quietly).plot("mean_rounds")


def test_printed_results_show_the_depth_and_the_evaluations():
    quietly = {"deals": 1, "jobs": 1, "progress": False}
    match = ft.match("expectimax:rounds=1", "random", **quietly)
    sweep = ft.sweep("expectimax", {"rounds": [1]}, against="random", **quietly)
    for result, bot in ((match, match.bots[0]), (sweep, sweep.matches[0].bots[0])):
        head, row = repr(result).splitlines()[1:3]
        assert head.endswith("mean depth  evaluations")
        assert row.split()[-2:] == ["1.0", f"{bot.evaluations_per_move:,.0f}"]


def test_a_sweep_has_the_depth_of_each_setting_in_games_and_on_the_suite():
    spec, grid = "mcts:simulations=2,deepening=inf", {"rounds": [1, 2]}
    quietly = {"jobs": 1, "progress": False}
    for options in ({"against": "random", "deals": 1}, {"suite": "tune", "suite_games": 10}):
        frame = ft.sweep(spec, grid, **options, **quietly).to_frame()
        assert frame.mean_rounds.tolist() == pytest.approx([1, 2], abs=0.15)
        assert 0 < frame.evaluations_per_move[0] < frame.evaluations_per_move[1]
    alone = ft.suite_loss(f"{spec},rounds=2", part="tune", games=10, progress=False)
    assert alone.evaluations_per_move == pytest.approx(frame.evaluations_per_move[1])
