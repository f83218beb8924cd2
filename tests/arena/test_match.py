"""Matches: seating, repeatability, statistics and what a result offers."""

import csv
import functools
import itertools
import math
import random
import sys
import types
from xml.etree import ElementTree

import numpy as np
import pytest
from contestants import Bidder, Leader, Passer, outcome, play

import fivetowers as ft


def test_the_better_bot_wins_and_a_sweep_still_has_an_interval():
    result = ft.match("greedy", Passer(), deals=10, jobs=1, progress=False)
    greedy, passer = result.bots
    assert (result.deals, result.games, greedy.spec, passer.spec) == (10, 20, "greedy", "Passer")
    assert (greedy.win_share, greedy.high, passer.win_share, passer.mean_score) == (1, 1, 0, 0)
    assert 0.6 < greedy.low < 0.75
    assert 0 < greedy.elo_low < greedy.elo == pytest.approx(-passer.elo)
    assert (greedy.elo_high, result.to_dict()["bots"][0]["elo_high"]) == (math.inf, None)
    assert greedy.margin_low < greedy.mean_margin == greedy.mean_score < greedy.margin_high
    assert greedy.seconds_per_move > 0
    assert "100.0% (" in repr(result)


def test_a_notebook_shows_the_same_figures_and_a_bots_name_stays_text():
    class Marked(Passer):
        def __repr__(self):
            return "<b>A & B</b>"

    result = ft.match("greedy", Marked(), deals=3, luck=True, jobs=1, progress=False)
    page = ElementTree.fromstring(result._repr_html_())
    assert " ".join(page.itertext()).split() == repr(result).split()
    assert "<b>A & B</b>" in [cell.text for cell in page.iter("td")]


def test_swapping_seats_cancels_the_luck_between_twins_but_not_between_seeds():
    for bot in outcome(["random", "random"]):
        assert (bot.win_share, bot.mean_margin) == (0.5, 0)
    assert outcome(["random:seed=1", "random:seed=2"])[0].mean_margin != 0


def test_every_bot_takes_every_seat_and_the_last_fills_the_rest():
    result = play(["greedy", Passer(), "random"], deals=1, players=4)
    assert ["".join(name[0] for name in result.names(game)) for game in range(4)] == [
        "gPrr",
        "rgPr",
        "rrgP",
        "Prrg",
    ]
    assert len({result.game(number).history[0] for number in range(4)}) == 1
    assert [bot.win_share for bot in outcome([Passer(), Passer()], players=4)] == [0.25, 0.25]


def test_the_totals_are_those_of_the_games_which_reopen():
    result = play(["uct:simulations=5", "random"], players=3, house=["starter_rotates"])
    frame = result.games_frame()
    for number in range(result.games):
        state = result.game(number).state
        assert (state.phase, state.house) == ("over", ("starter_rotates",))
        assert state.scores() == frame[frame.game == number].score.tolist()
    means = frame.groupby("bot")[["win", "score", "margin"]].mean().to_numpy()
    totals = result.to_frame()[["win_share", "mean_score", "mean_margin"]].to_numpy()
    assert totals == pytest.approx(means)
    assert 0 == result.bots[1].simulations_per_move < result.bots[0].simulations_per_move <= 5
    with pytest.raises(ValueError, match="from 0 to 11"):
        result.game(12)


def test_results_depend_on_the_seed_and_not_on_the_workers():
    class Local:  # as a class from a notebook's cell is, it cannot be imported by a worker
        def __init__(self, seed):
            self.bot = ft.bot("random", seed=seed)

        def choose(self, state):
            return self.bot.choose(state)

    bots = [ft.bot("uct", simulations=3, evaluator=lambda state: [1 / 3] * 3), Local, "greedy"]
    assert outcome(bots, jobs=2) == outcome(bots)
    assert outcome(bots, seed=1) != outcome(bots)


def test_each_game_has_its_own_copy_of_an_object():
    class Counter:
        moves = 0

        def choose(self, state):
            self.moves += 1
            assert self.moves <= 32  # the rounds of a game in which everyone passes
            return ft.Bid(0)

    counter = Counter()
    assert [bot.failures for bot in play([counter, counter]).bots] == [0, 0]
    assert counter.moves == 0


def test_the_sequential_test_stops_early_at_the_same_deal_for_any_workers():
    one, two = (play(deals=5000, sprt=(0, 100), jobs=jobs) for jobs in (1, 2))
    assert (one.sprt.verdict, one.deals) == ("elo1", two.deals)
    assert one.deals < 20
    assert play(["random", "greedy"], deals=5000, sprt=(0, 100)).sprt.verdict == "elo0"


def test_luck_averages_zero_and_narrows_the_interval():
    result = play(["strong", "expectimax:rounds=2,samples=1"], deals=25, luck=True)
    frame, bot = result.games_frame(), result.bots[0]
    by_deal = frame[frame.seat == 0].groupby("deal").margin_luck.mean()
    assert abs(by_deal.mean()) < 3 * by_deal.sem()
    assert bot.adjusted.margin == pytest.approx(
        bot.mean_margin - frame[frame.bot == 0].margin_luck.mean()
    )
    assert bot.adjusted.margin_high - bot.adjusted.margin_low < bot.margin_high - bot.margin_low
    assert "times the games" in repr(result)


def test_luck_is_measured_by_the_evaluator_that_is_given():
    def luck(evaluator, jobs=1):
        return play(deals=2, luck=evaluator, jobs=jobs).games_frame().margin_luck.tolist()

    assert luck(True) == luck("network") == luck(ft.evaluator()) != luck("heuristic")
    assert luck(Leader(1), jobs=2) == luck(Leader(1)) != luck(True)
    assert luck(Leader(0)) == pytest.approx([0] * 8, abs=1e-4)  # every deal is as good


def test_a_users_evaluator_guides_an_entrant_in_any_process():
    def guided(weight):
        return [ft.bot("mcts", simulations=3, evaluator=Leader(weight)), "random"]

    sensible = outcome(guided(1), deals=2)
    assert sensible == outcome(guided(1), deals=2, jobs=2)
    assert sensible[0].failures == 0
    assert sensible[0].mean_score > outcome(guided(-1), deals=2)[0].mean_score


def test_a_name_stays_text_in_csv_and_plots(tmp_path):
    class Formula(Passer):
        def __repr__(self):
            return "=1+1 $\\frac$"

    result = play([Formula(), "greedy"], deals=2)
    result.to_csv(tmp_path / "games.csv")
    rows = list(csv.DictReader((tmp_path / "games.csv").read_text().splitlines()))
    assert (len(rows), rows[0]["spec"]) == (8, "'=1+1 $\\frac$")
    assert int(rows[0]["margin"]) < 0
    assert result.plot()._repr_png_().startswith(b"\x89PNG")


def test_a_control_character_in_a_name_leaves_an_svg_sound(tmp_path):
    names = {"\x1b[31mred\0": "greedy", "$x^$": "random"}
    options = {"deals": 1, "jobs": 1, "progress": False}
    for result in (ft.match(names, **options), ft.tournament(names, **options)):
        result.plot().savefig(tmp_path / "plot.svg")
        assert ElementTree.parse(tmp_path / "plot.svg").getroot().tag.endswith("svg")
        assert "\x1b" not in repr(result) + result._repr_html_()


def test_entrants_have_the_names_given_and_namesakes_are_told_apart():
    assert play({"Ann": Passer, "Bo": "greedy"}, deals=1).names(1) == ["Bo", "Ann"]
    namesakes = [type("Bot", (Passer,), {}) for _ in range(3)]
    assert [bot.spec for bot in play(namesakes, deals=1).bots] == ["Bot", "Bot (2)", "Bot (3)"]
    twins = play(["random", "random"], deals=1)
    assert (twins.bots[1].spec, twins.names(0)) == ("random", ["random", "random (2)"])


@pytest.mark.parametrize("jobs", [1, 2])
def test_factories_make_a_bot_for_each_game(jobs):
    def searcher(seed):
        return ft.bot("uct", simulations=2, seed=seed)

    bots = [searcher, functools.partial(Bidder, amount=0), lambda: "greedy"]
    result = play(bots, deals=1, jobs=jobs)
    assert [bot.failures for bot in result.bots] == [0, 0, 0]
    assert (result.bots[1].spec, result.bots[1].mean_score) == ("Bidder(amount=0)", 0)


def test_a_bot_can_learn_its_time_limit():
    told = []

    class Asking(Passer):
        def __init__(self, move_limit):
            told.append(move_limit)

    class Waiting:
        move_limit = None

        def choose(self, state):
            told.append(self.move_limit)
            return ft.Bid(0)

    play([Asking, Waiting()], deals=1, move_limit=7)
    assert len(told) > 4
    assert set(told) == {7}


@pytest.mark.parametrize(
    ("source", "draw"),
    [
        (random.Random(1), lambda rng, _: rng.random()),
        (np.random.default_rng(1), lambda rng, _: rng.random()),
        (np.random.RandomState(1), lambda rng, _: rng.random()),
        (ft.bot("random"), lambda bot, start: tuple(bot.choose(start) for _ in range(30))),
    ],
)
def test_an_objects_generators_are_seeded_anew_for_each_game(source, draw):
    draws, start = [], ft.Game(seed=1).state

    class Gambler:
        def __init__(self):
            self.parts = {"dice": [source]}

        def choose(self, state):
            if self.parts:
                draws.append(draw(self.parts.pop("dice")[0], start))
            return ft.Bid(0)

    for _ in range(2):
        play([Gambler(), Passer], deals=3)
    assert len(set(draws)) == 6
    assert draws[:6] == draws[6:]


@pytest.mark.parametrize("rival", ["itself", "random"])
def test_the_global_generators_are_seeded_so_that_jobs_changes_nothing(rival):
    class Gambler:
        def choose(self, state):
            actions = list(itertools.islice(state.legal_actions(), 4))
            return actions[(random.randrange(9) + np.random.randint(9)) % len(actions)]  # noqa: NPY002

    bots = [Gambler, Gambler() if rival == "itself" else rival]
    state = random.getstate()
    here = play(bots, deals=3)
    assert random.getstate() == state
    there = play(bots, deals=3, jobs=2)
    assert all(here.game(n).history == there.game(n).history for n in range(6))
    assert len({tuple(here.game(n).state.scores()) for n in range(6)}) > 2


def test_torch_is_seeded_for_each_game_if_it_is_loaded(monkeypatch):
    seeds = []
    monkeypatch.setitem(sys.modules, "torch", types.SimpleNamespace(manual_seed=seeds.append))
    play([Passer, "random"], deals=2)
    assert len(set(seeds[1:])) == 4  # after one for loading


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"bots": ["greedy"]}, "at least 2"),
        ({"bots": ["greedy"] * 3, "players": 2}, "3 bots for 2 players"),
        ({"bots": ["gredy", "random"]}, "greedy"),
        ({"bots": [Bidder, "random"]}, "missing a required argument: 'amount'"),
        ({"bots": {"": "greedy", "Bo": "random"}}, "a bot's name is some text"),
        ({"bots": ["nobody.py", "random"]}, "no file or folder nobody.py"),
        ({"deals": 0}, "deals must be a whole number from 1"),
        ({"deals": 2.5}, "deals must be a whole number"),
        ({"jobs": 0}, "jobs must be a whole number from 1"),
        ({"seed": -1}, "seed"),
        ({"sprt": (5, 0)}, "two rising"),
        ({"move_limit": math.nan}, "the move limit must be a number"),
        ({"luck": 1}, "luck must be True, False or an evaluator"),
        ({"luck": "heuristc"}, "did you mean 'heuristic'"),
        ({"luck": lambda state: [0.5]}, "evaluator"),
        ({"sprt": (0, "5")}, "an Elo of sprt must be a number"),
        ({"scheduler": 8786}, "an address or a Client"),
    ],
)
def test_a_mistake_is_named_before_any_file_is_made(tmp_path, options, cause):
    with pytest.raises(ValueError, match=cause):
        outcome(out=tmp_path / "match.jsonl", **options)
    assert not list(tmp_path.iterdir())
