"""One Elo scale for many matches: the Bradley-Terry model, which Luce extended to larger tables."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import optimize
from scipy.sparse import coo_array, csgraph

from .match_result import MatchResult, tallies_of
from .statistics import ELO_PER_LOGIT, Z_95, Samples

Floats = NDArray[np.float64]
_RIDGE = 1e-9


class Table(NamedTuple):
    """A match, in which the last bot filled any spare seats."""

    bots: tuple[int, ...]
    players: int
    wins: Sequence[Samples]  # for each bot, its share of each deal

    @classmethod
    def of(cls, bots: tuple[int, ...], result: MatchResult) -> "Table":
        tallies = tallies_of(result)
        is_adjusted = all(tally.is_adjusted_within_bounds for tally in tallies)
        wins = [tally.adjusted_wins if is_adjusted else tally.wins for tally in tallies]
        return cls(bots, result.games // result.deals, wins)

    def by_seat(self) -> tuple[list[int], list[float]]:
        spare, (*shares, last) = self.players - len(self.bots), [each.mean for each in self.wins]
        return [*self.bots, *self.bots[-1:] * spare], shares + [last / (spare + 1)] * (spare + 1)


class Rating(NamedTuple):
    """Elo over the anchor, with a 95% confidence interval. NaN if no games link the two."""

    spec: str
    elo: float
    low: float
    high: float


def fit_ratings(specs: Sequence[str], tables: Sequence[Table], anchor: int = 0) -> list[Rating]:
    """The maximum likelihood, with profile-likelihood intervals, which hold in a clean sweep."""
    ratings = [Rating(spec, math.nan, math.nan, math.nan) for spec in specs]
    if not (tables := _linked_to(anchor, len(specs), tables)):
        return ratings
    model = _Model(len(specs), tables, anchor)
    best = model.fit(np.zeros(len(specs)))
    for bot in {bot for table in tables for bot in table.bots}:
        ends = (0, 0) if bot == anchor else (model.end(best, bot, side) for side in (-1, 1))
        ratings[bot] = Rating(specs[bot], *(float(x * ELO_PER_LOGIT) for x in (best[bot], *ends)))
    return ratings


def _linked_to(anchor: int, bots: int, tables: Sequence[Table]) -> list[Table]:
    links = np.array([(t.bots[0], bot) for t in tables for bot in t.bots], int).reshape(-1, 2)
    graph = coo_array((np.ones(len(links)), tuple(links.T)), shape=(bots, bots))
    groups = csgraph.connected_components(graph, directed=False)[1]
    return [table for table in tables if groups[table.bots[0]] == groups[anchor]]


def _independent_games(tables: Sequence[Table]) -> Floats:
    """What each table's games are worth, given that those of one deal share their luck.

    That is read from how much its deals vary. A table with little to show, such as a clean sweep,
    leans on the others; and if all have little, a deal is worth one game.
    """
    players = tables[0].players
    deals = np.array([table.wins[0].count for table in tables])
    seen = np.array([sum(each.scatter for each in table.wins) for table in tables])
    spread = np.array([sum(each.mean * (1 - each.mean) for each in t.wins) for t in tables])
    if_independent, prior = (deals - 1) * spread / players, Z_95**2 / 2 / players
    pooled = (seen.sum() + prior * players) / (if_independent.sum() + prior)
    dispersion = (seen + 2 * prior * pooled) / (if_independent + 2 * prior)
    return np.asarray(deals * players / dispersion)


class _Model:
    """A seat wins in proportion to the exponential of its bot's strength."""

    def __init__(self, bots: int, tables: Sequence[Table], anchor: int) -> None:
        self._bots, self._anchor, self._weights = bots, anchor, _independent_games(tables)
        seats, shares = zip(*(table.by_seat() for table in tables), strict=True)
        self._seats, self._shares = np.array(seats), np.array(shares)
        self._pairs = (self._seats[:, :, None] * bots + self._seats[:, None, :]).ravel()

        # A bot that won every game would stand at infinity, so it gives up half a game in all.
        played = np.zeros(bots)
        for table in tables:
            played[list(table.bots)] += table.wins[0].count * table.players
        least = 0.5 / played[self._seats].min(axis=1, keepdims=True)
        lacking = np.maximum(least - self._shares, 0)
        self._shares += lacking - lacking.sum(axis=1, keepdims=True) * _of_the_rest(
            self._shares * (lacking == 0)
        )

    def fit(self, strengths: Floats, held: int | None = None) -> Floats:
        """Newton's method, from these strengths. The anchor's stays, and so does `held`'s."""
        free = np.ones(self._bots, bool)
        free[[self._anchor, self._anchor if held is None else held]] = False
        loss = self._loss(strengths)
        for _ in range(200 if free.any() else 0):
            gradient, hessian = self._slopes(strengths)
            step = np.zeros(self._bots)
            step[free] = np.linalg.solve(hessian[np.ix_(free, free)], gradient[free])
            if gradient @ step < (1e-16 if held is None else 1e-5):
                break
            step /= max(np.abs(step).max() / 2, 1)
            while (new_loss := self._loss(strengths - step)) > loss + 1e-9:
                step /= 2
            strengths, loss = strengths - step, new_loss
        return strengths

    def end(self, best: Floats, bot: int, side: int) -> float:
        """The strength on that side at which the best fit of the rest is too unlikely."""
        covariance = self._covariance_with(best, bot)
        least, reach = self._loss(best), Z_95 * math.sqrt(covariance[bot])

        def excess(distance: float) -> float:
            guess = best + side * distance * covariance / covariance[bot]
            deviance = 2 * (self._loss(self.fit(guess, bot)) - least)
            return math.sqrt(max(deviance, 0)) - Z_95

        while excess(reach) < 0:
            reach *= 1.5
        return float(best[bot] + side * optimize.brentq(excess, 0, reach, xtol=1e-3))

    def _covariance_with(self, best: Floats, bot: int) -> Floats:
        free, covariance = np.arange(self._bots) != self._anchor, np.zeros(self._bots)
        hessian = self._slopes(best)[1][np.ix_(free, free)]
        covariance[free] = np.linalg.solve(hessian, np.eye(self._bots)[bot, free])
        return covariance

    def _log_chances(self, strengths: Floats) -> Floats:
        seated = strengths[self._seats]
        return np.asarray(seated - np.logaddexp.reduce(seated, axis=1, keepdims=True))

    def _loss(self, strengths: Floats) -> float:
        return -float(self._weights @ (self._shares * self._log_chances(strengths)).sum(axis=1))

    def _slopes(self, strengths: Floats) -> tuple[Floats, Floats]:
        """The gradient and the Hessian of the loss."""
        chances, bots = np.exp(self._log_chances(strengths)), self._bots
        expected, seats = self._weights[:, None] * chances, self._seats.ravel()
        own = np.bincount(seats, expected.ravel(), bots)
        won = np.bincount(seats, (self._weights[:, None] * self._shares).ravel(), bots)
        mixed = np.bincount(self._pairs, (expected[:, :, None] * chances[:, None]).ravel(), bots**2)
        return np.asarray(own - won, float), np.diag(own + _RIDGE) - mixed.reshape(bots, bots)


def _of_the_rest(shares: Floats) -> Floats:
    return np.asarray(shares / shares.sum(axis=1, keepdims=True))
