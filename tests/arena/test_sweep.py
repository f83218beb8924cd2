"""Sweeps: a grid of settings on shared deals, or on the suite."""

import json
import shutil
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
from contestants import Bidder, Passer

import fivetowers as ft
from fivetowers._arena.play.games import library_version
from fivetowers._arena.results.statistics import elo_of
from fivetowers._cli import main

SAMPLE = Path(__file__).parents[1] / "samples" / "suite-answers-v1.jsonl"


def sweep(bot="uct", grid=None, **options):
    grid = {"simulations": [1, 30]} if grid is None else grid
    return ft.sweep(bot, grid, **{"deals": 3, "jobs": 1, "progress": False} | options)


def test_each_setting_is_the_match_that_one_would_play_by_hand():
    result = sweep(against="random", deals=6, seed=4)
    frame = result.to_frame()
    assert list(frame.columns[:4]) == ["simulations", "elo", "low", "high"]
    assert frame.simulations.tolist() == [1, 30]
    assert ((frame.low < frame.elo) & (frame.elo < frame.high)).all()
    by_hand = ft.match("uct:simulations=30", "random", deals=6, seed=4, jobs=1, progress=False)
    assert frame.elo[1] == pytest.approx(by_hand.bots[0].elo)
    assert frame.mean_margin[1] == by_hand.bots[0].mean_margin
    assert len({match.game(5).seed for match in result.matches}) == 1


def test_differences_are_paired_deal_by_deal():
    result = sweep(against="random", deals=6, grid={"simulations": [1, 10, 1]})
    first, second, _ = (m.games_frame().query("bot == 0").groupby("deal") for m in result.matches)
    margins, frame = second.margin.mean() - first.margin.mean(), result.to_frame()
    row = frame.iloc[1]
    assert row.win_difference == pytest.approx(frame.win_share[1] - frame.win_share[0])
    assert row.win_difference_low < row.win_difference < row.win_difference_high
    assert row.margin_difference == pytest.approx(margins.mean())
    assert row.margin_difference_high == pytest.approx(
        margins.mean() + 2.5706 * margins.sem(), 1e-4
    )
    assert frame.margin_difference_high[2] == 0  # the same setting twice has no luck left
    assert result.differences(1).margin_difference[0] == pytest.approx(-margins.mean())
    assert f"{row.win_difference:+.1%} (" in repr(result)


def test_with_luck_each_figure_says_whether_it_is_adjusted():
    result = sweep("level3", {"seed": [1]}, against="level3", deals=12, luck=True)
    row = result.to_frame().iloc[0]
    assert row.is_elo_adjusted
    assert row.elo == pytest.approx(elo_of(row.adjusted_win_share, 1, 2), abs=0.001)
    assert "adjusted Elo  adjusted wins  raw wins" in repr(result)
    assert result.plot().axes[0].get_ylabel().startswith("luck-adjusted Elo")


def test_a_grid_is_every_combination_in_order_over_the_specs_own_options():
    grid = {"exploration": np.array([2.0, 0.5]), "simulations": range(1, 3)}
    result = sweep("uct:simulations=999,seed=3", grid, deals=1, jobs=2)
    assert [tuple(each.values()) for each in result.settings] == [
        (2, 1),
        (2, 2),
        (0.5, 1),
        (0.5, 2),
    ]
    assert result.matches[3].bots[0].spec == "uct:simulations=2,seed=3,exploration=0.5"
    assert json.dumps(result.to_dict())


def test_a_factorys_or_a_files_arguments_are_swept(tmp_path, capsys):
    assert sweep(Bidder, {"amount": [0, 9]}).to_frame().forfeits.tolist() == [0, 6]
    assert "Bidder(amount=9) played an illegal move" in capsys.readouterr().err
    (tmp_path / "mine.py").write_text(
        "import fivetowers as ft\nclass Mine:\n"
        "    def __init__(self, low=0): self.bid = ft.Bid(low)\n"
        "    def choose(self, state): return self.bid\n"
    )
    frame = sweep(tmp_path / "mine.py", [{}, {"low": 9}]).to_frame()
    assert (frame.forfeits.tolist(), frame.option_low[1]) == ([0, 6], 9)


def test_a_sweep_resumes_with_more_settings_and_more_deals(tmp_path):
    sweep(grid={"simulations": [5]}, deals=2, out=tmp_path)
    [(file, written)] = [(file, file.read_bytes()) for file in tmp_path.iterdir()]
    grid = {"simulations": [1, 5]}
    assert sweep(grid=grid, out=tmp_path).to_frame().elo.equals(sweep(grid=grid).to_frame().elo)
    assert file.read_bytes().startswith(written)
    assert len(file.read_bytes().splitlines()) == 7


def test_the_suite_gives_what_suite_loss_gives_and_resumes(tmp_path):
    options = {"suite": "tune", "suite_games": 10, "out": tmp_path}
    result = sweep("mcts", {"simulations": [2]}, jobs=2, **options)
    alone = ft.suite_loss("mcts:simulations=2", 2, "tune", games=10, progress=False)
    assert (result.matches, result.to_frame().loss[0]) == ((), alone.points)
    [file] = tmp_path.iterdir()
    kept = b"".join(file.read_bytes().splitlines(keepends=True)[:6])
    file.write_bytes(kept + b'{"game":')
    assert sweep("mcts", {"simulations": [2]}, **options).losses[0].points == alone.points
    assert file.read_bytes().startswith(kept)
    assert len(file.read_bytes().splitlines()) == 11


def test_the_base_games_answers_are_kept_apart(tmp_path):
    options = {"suite": "tune", "suite_games": 10, "out": tmp_path, "jobs": 1, "progress": False}
    for powers in (ft.State(2).powers, [], []):
        [swept] = ft.sweep("expectimax", {"rounds": [1]}, powers=powers, **options).losses
        alone = ft.suite_loss("expectimax:rounds=1", 2, "tune", powers=powers, games=10)
        assert swept.points == pytest.approx(alone.points)


@pytest.mark.parametrize("sample", [SAMPLE, SAMPLE.with_name("suite-answers-v2.jsonl")])
def test_stored_answers_still_open(tmp_path, sample):
    options = {"suite": True, "suite_games": 10, "out": tmp_path}
    sweep("random", {"seed": [1]}, **options)
    [file] = tmp_path.iterdir()
    fresh, (header, *games) = file.read_text(), map(json.loads, sample.read_text().splitlines())
    header |= {
        "library": library_version(),
        "weights": json.loads(fresh.splitlines()[0])["weights"],
    }
    file.write_text("\n".join(map(json.dumps, [header, *games])))
    frame = sweep("random", {"seed": [1]}, **options).losses[0].to_frame()
    assert frame[["move", "seconds"]].to_numpy().tolist() == [
        a for g in games for a in g["answers"]
    ]
    shutil.copy(SAMPLE.with_name("match-v1.jsonl"), file)
    with pytest.raises(ValueError, match="does not hold a bot's answers"):
        sweep("random", {"seed": [1]}, **options)


@pytest.mark.parametrize("x", [None, "note", "time"])
def test_the_plot_has_a_line_for_each_value_of_the_other_options(x, tmp_path):
    grid = {"size": [1, 10, 100], "note": ["$\\oops$", "\x1b"]}
    figure = sweep(lambda size, note: Passer(), grid, deals=1).plot(x)
    [axes] = figure.axes
    assert len(axes.get_legend().get_texts()) == (3 if x == "note" else 2)
    assert axes.get_xlabel() == {None: "size", "time": "measured time a move, ms"}.get(x, x)
    figure.savefig(tmp_path / "plot.svg")
    assert ElementTree.parse(tmp_path / "plot.svg")


def test_the_command(tmp_path, capsys):
    files = [f"--{flag}={tmp_path / name}" for flag, name in [("csv", "a.csv"), ("plot", "a.png")]]
    flags = ["--deals=1", "--jobs=1", "--json", f"--out={tmp_path}", *files]
    assert main(["sweep", "mcts", "simulations=1,2", "solver=false", *flags]) == 0
    rows = json.loads(capsys.readouterr().out)["settings"]
    assert [(row["simulations"], row["solver"]) for row in rows] == [(1, False), (2, False)]
    assert sorted(file.suffix for file in tmp_path.iterdir()) == [
        ".csv",
        ".jsonl",
        ".jsonl",
        ".png",
    ]
    assert main(["sweep", "mcts", "simulations"]) == 2
    assert "OPTION=VALUES" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"grid": {}}, "the grid gives each option's values"),
        ({"grid": {"simulations": 5}}, "simulations needs a list"),
        ({"grid": {"simulations": []}}, "simulations needs a list"),
        ({"grid": {"simulatons": [5]}}, "did you mean 'simulations'"),
        ({"grid": {"simulations": [5, 0]}}, "simulations must be a whole number"),
        ({"bot": Bidder, "grid": {"amount": [0], "size": [1]}}, "unexpected keyword.*'size'"),
        ({"bot": Passer()}, "give its class"),
        ({"against": ["greedy", "random"]}, "against must be one bot"),
        ({"suite": True, "players": 5}, "no positions for these rules"),
        ({"suite": True, "house": ["starter_rotates"]}, "no positions for these rules"),
        ({"suite_games": 10}, "goes with suite=True"),
    ],
)
def test_a_mistake_is_named_before_any_file_is_made(tmp_path, options, cause):
    with pytest.raises(ValueError, match=cause):
        sweep(out=tmp_path / "games", **options)
    assert not list(tmp_path.iterdir())
