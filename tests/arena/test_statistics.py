"""The intervals match known values, and cover the truth as often as they claim."""

import itertools
import math

import numpy as np
import pytest

from fivetowers._arena.results.ratings import Table, fit_ratings
from fivetowers._arena.results.statistics import Samples, elo_of, share_of, sprt_of


def samples(values):
    result = Samples()
    for value in values:
        result.add(value)
    return result


@pytest.mark.parametrize(("count", "t"), [(2, 12.706), (6, 2.571), (10, 2.262), (120, 1.980)])
def test_a_means_interval_is_students(count, t):
    reach = t / math.sqrt(count - 1)
    assert samples([-1, 1] * (count // 2)).mean_interval() == pytest.approx((-reach, reach), 1e-3)


def table(bots, players, wins_by_deal):
    shares = np.array(wins_by_deal) / players
    return Table(bots, players, [samples(column) for column in shares.T.tolist()])


def test_with_many_games_two_bots_ratings_are_the_elo_of_their_share():
    deals = [[2, 0]] * 10_000 + [[1, 1]] * 2000 + [[0, 2]] * 100  # independent games, won 10 to 1
    rating = fit_ratings("ab", [table((1, 0), 2, deals)])[1]
    half_width = 1.959964 * 400 / math.log(10) / math.sqrt(24_200 * 10 / 121)
    assert rating[1:] == pytest.approx((400, 400 - half_width, 400 + half_width), abs=0.2)


def test_a_clean_sweep_is_far_ahead_for_certain():
    _, elo, low, high = fit_ratings("ab", [table((1, 0), 2, [[2, 0]] * 100)])[1]
    assert 500 < low < 700 < elo == pytest.approx(1040, abs=1)
    assert elo < high < math.inf


def test_a_bot_that_no_game_links_to_the_anchor_has_no_rating():
    tables = [table(pair, 2, [[2, 0], [1, 1]]) for pair in [(0, 1), (2, 3)]]
    ratings = fit_ratings("abcde", tables, anchor=3)
    assert [math.isnan(each.elo) for each in ratings] == [True, True, False, False, True]
    assert ratings[2].elo > 0 == ratings[3].elo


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


def in_release(*case):
    return pytest.param(*case, marks=pytest.mark.release)


@pytest.mark.parametrize(
    ("elos", "players", "size", "deals", "shared_luck"),
    [
        ([0, 150, -80], 2, 2, 150, 0),
        in_release([0, 150, -80], 4, 2, 150, 0),
        in_release([0, 30, -50], 2, 2, 40, 0.6),  # the deal decides, so most are split
        ([0, 900], 2, 2, 100, 0),  # a clean sweep one time in three
        in_release([0, 700, 1400], 2, 2, 20, 0),
        in_release([0, 100, 200, 300, 400, 500], 2, 2, 3, 0),
        ([0, 200, -100, 50, 400], 3, 3, 15, 0),  # mixed tables
    ],
)
def test_ratings_cover_the_truth_95_times_in_100(elos, players, size, deals, shared_luck):
    rng, covered = np.random.default_rng(players), []
    for _ in range(600 // (len(elos) - 1)):
        tables = []
        for bots in itertools.combinations(range(len(elos)), size):
            strengths = 10 ** (np.array(elos)[list(bots)] / 400)
            strengths[-1] *= players - size + 1
            chances = strengths / strengths.sum()
            # Deals that are split by luck, and others that make up for them in the mean.
            wins = rng.multinomial(players, (chances - shared_luck / 2) / (1 - shared_luck), deals)
            wins[rng.random(deals) < shared_luck] = 1
            tables.append(table(bots, players, wins))
        ratings = fit_ratings("abcdef"[: len(elos)], tables)
        covered += [r.low <= elo <= r.high for r, elo in zip(ratings[1:], elos[1:], strict=True)]
    assert 0.92 < np.mean(covered) < 0.995


# Lesson 2's five bots, on 600 deals a pair: how often the first won neither game, one, and both.
# Bots 0 and 1 are about equal, yet bot 2 beats 1 far more often than 0, so no one scale fits.
UNEVEN = {
    (0, 1): (193, 284, 123),
    (0, 2): (496, 97, 7),
    (0, 3): (548, 52, 0),
    (0, 4): (592, 8, 0),
    (1, 2): (592, 1, 7),
    (1, 3): (593, 3, 4),
    (1, 4): (600, 0, 0),
    (2, 3): (402, 12, 186),
    (2, 4): (502, 42, 56),
    (3, 4): (448, 55, 97),
}


def uneven_ratings(counts):
    def shares(lost, split, won):
        return Samples(lost + split + won, split / 2 + won, split / 4 + won)

    tables = [Table(pair, 2, [shares(*n), shares(*n[::-1])]) for pair, n in counts.items()]
    return fit_ratings("abcde", tables)


def test_a_rating_depends_on_the_field_where_no_one_scale_fits():
    among = uneven_ratings(UNEVEN)[2]
    alone = uneven_ratings({(0, 2): UNEVEN[0, 2]})[2]
    assert (alone.elo, among.elo) == pytest.approx((395, 480), abs=5)
    assert alone.high < among.low


@pytest.mark.release
@pytest.mark.parametrize("deals", [60, 600])
def test_intervals_cover_the_fields_own_ratings_even_where_no_one_scale_fits(deals):
    truth = uneven_ratings({pair: 1000 * np.array(n) for pair, n in UNEVEN.items()})
    rng, covered = np.random.default_rng(deals), []
    for _ in range(400):
        found = uneven_ratings(
            {pair: rng.multinomial(deals, np.array(n) / 600) for pair, n in UNEVEN.items()}
        )
        covered += [r.low <= t.elo <= r.high for r, t in zip(found[1:], truth[1:], strict=True)]
    assert 0.92 < np.mean(covered) < 0.98
