"""The intervals match known values, and cover the truth as often as they claim."""

import math

import numpy as np
import pytest

from fivetowers._arena.ratings import Pairing, fit_ratings
from fivetowers._arena.statistics import Samples, elo_of, share_of, sprt_of


def samples(values):
    result = Samples()
    for value in values:
        result.add(value)
    return result


@pytest.mark.parametrize(("count", "t"), [(2, 12.706), (6, 2.571), (10, 2.262), (120, 1.980)])
def test_a_means_interval_is_students(count, t):
    reach = t / math.sqrt(count - 1)
    assert samples([-1, 1] * (count // 2)).mean_interval() == pytest.approx((-reach, reach), 1e-3)


def test_two_bots_ratings_are_the_elo_of_their_share():
    rating = fit_ratings("ab", [Pairing(1, 0, 2, 1100, 10 / 11, 0.01)])[1]
    half_width = 1.959964 * 0.01 * 400 / math.log(10) / (10 / 121)
    assert rating[1:] == pytest.approx((400, 400 - half_width, 400 + half_width))


def test_one_sample_bounds_nothing():
    assert samples([3]).mean_interval() == (-math.inf, math.inf)


@pytest.mark.parametrize("share", [0, 0.5, 1])
def test_identical_deals_still_give_a_width(share):
    low, high = samples([share] * 200).share_interval()
    assert low <= share <= high
    assert 0.015 < high - low < 0.03


@pytest.mark.parametrize("chances", [(0.25, 0.5, 0.25), (0.5, 0, 0.5), (0.05, 0.25, 0.7)])
def test_a_shares_interval_covers_the_truth_95_times_in_100(chances):
    truth = chances[1] / 2 + chances[2]
    matches = np.random.default_rng(0).choice([0, 0.5, 1], size=(2000, 100), p=chances)
    intervals = [samples(deals).share_interval() for deals in matches.tolist()]
    assert 0.93 < np.mean([low <= truth <= high for low, high in intervals]) < 0.97


def test_elo_is_the_usual_scale_and_zero_at_par():
    assert elo_of(10 / 11, 1, 2) == pytest.approx(400)
    assert elo_of(0.25, 1, 4) == elo_of(0.75, 3, 4) == pytest.approx(0)
    assert share_of(elo_of(0.4, 1, 5), 1, 5) == pytest.approx(0.4)
    assert (elo_of(0, 1, 2), elo_of(1, 1, 2)) == (-math.inf, math.inf)


@pytest.mark.parametrize(("elo", "right"), [(0, "elo0"), (60, "elo1")])
def test_the_sequential_test_errs_about_5_times_in_100(elo, right):
    rng, verdicts = np.random.default_rng(elo), []
    for _ in range(600):
        wins = Samples()
        while not (verdict := sprt_of(wins, 0, 60, players=2).verdict):
            wins.add(rng.binomial(2, share_of(elo, 1, 2)) / 2)
        verdicts.append(verdict)
    assert 0.93 < verdicts.count(right) / len(verdicts) < 0.985


@pytest.mark.parametrize("players", [2, 4])
def test_ratings_cover_the_truth_95_times_in_100(players):
    rng, elos, covered = np.random.default_rng(players), [0, 150, -80], []
    for _ in range(300):
        pairings = []
        for bot, rival in [(0, 1), (1, 2), (2, 0)]:
            chance = share_of(elos[bot] - elos[rival], 1, players)
            wins = samples(rng.binomial(players, chance, 150) / players)
            error = wins.agresti_coull()[1]
            pairings.append(Pairing(bot, rival, players, 150 * players, wins.mean, error))
        ratings = fit_ratings("abc", pairings)
        covered += [r.low <= elo <= r.high for r, elo in zip(ratings[1:], elos[1:], strict=True)]
    assert 0.92 < np.mean(covered) < 0.99
