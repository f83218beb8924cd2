"""One Elo scale for many matches: the Bradley-Terry model, which Luce extended to larger tables."""

import functools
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
_RIDGE = 1e-9  # keeps the Hessian invertible when a bot has no games


class Table(NamedTuple):
    """A match, in which the last bot filled any spare seats."""

    bots: tuple[int, ...]
    players: int
    wins: Sequence[Samples]  # for each bot, its share of each deal
    is_adjusted: bool = False  # whether those shares are luck-adjusted

    @classmethod
    def of(cls, bots: tuple[int, ...], result: MatchResult) -> "Table":
        tallies = tallies_of(result)
        is_adjusted = all(tally.is_adjusted_within_bounds for tally in tallies)
        wins = [tally.adjusted_wins if is_adjusted else tally.wins for tally in tallies]
        return cls(bots, result.games // result.deals, wins, is_adjusted)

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
    best = model.fit()
    covariance = model.covariance(best)
    for bot in {bot for table in tables for bot in table.bots}:
        ends = (0, 0) if bot == anchor else (model.end(best, covariance, bot, s) for s in (-1, 1))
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

        # A bot that won every game would stand at infinity, so it gives up half a game in all.
        played = np.zeros(bots)
        for table in tables:
            played[list(table.bots)] += table.wins[0].count * table.players
        least = 0.5 / played[self._seats].min(axis=1, keepdims=True)
        lacking = np.maximum(least - self._shares, 0)
        self._shares += lacking - lacking.sum(axis=1, keepdims=True) * _of_the_rest(
            self._shares * (lacking == 0)
        )
        self._wins = self._by_bot(self._shares)

    def fit(self) -> Floats:
        """The most likely strengths, with the anchor's at 0."""
        start = np.zeros(self._bots)
        strides = 1 / np.sqrt(self._hessian(start).diagonal())
        strides[self._anchor] = 0
        return self._descend(start, strides, flat=1e-9)[0]

    def covariance(self, best: Floats) -> Floats:
        others = np.ix_(*[np.arange(self._bots) != self._anchor] * 2)
        covariance = np.zeros((self._bots, self._bots))
        covariance[others] = np.linalg.inv(self._hessian(best)[others])
        return covariance

    def end(self, best: Floats, covariance: Floats, bot: int, side: int) -> float:
        """The strength on that side at which the best fit of the rest is too unlikely."""
        least, error = self._loss(best)[0], math.sqrt(covariance[bot, bot])
        # How the others follow this bot, and how far they stray from that, near the best fit.
        following = covariance[bot] / error**2
        strays = np.sqrt(np.maximum(covariance.diagonal() - following * covariance[bot], 0))
        strays[bot] = 0

        @functools.cache
        def excess(distance: float) -> float:
            loss = self._descend(best + side * distance * following, strays, flat=3e-3)[1]
            return math.sqrt(max(2 * (loss - least), 0)) - Z_95

        reach = Z_95 * error
        while excess(reach) < 0:
            reach *= 1.5
        return float(best[bot] + side * optimize.brentq(excess, 0, reach, xtol=2e-3))

    def _descend(self, start: Floats, strides: Floats, flat: float) -> tuple[Floats, float]:
        """The best strengths and their loss. A strength whose stride is 0 stays as it is."""

        def loss(steps: Floats) -> tuple[float, Floats]:
            value, gradient = self._loss(start + strides * steps)
            return value, strides * gradient

        value, slopes = loss(none := np.zeros(self._bots))
        if np.abs(slopes).max() <= flat:
            return start, value
        options = {"gtol": flat, "ftol": 0}
        found = optimize.minimize(loss, none, jac=True, method="L-BFGS-B", options=options)
        return start + strides * found.x, found.fun

    def _log_chances(self, strengths: Floats) -> Floats:
        seated = strengths[self._seats]
        return np.asarray(seated - np.logaddexp.reduce(seated, axis=1, keepdims=True))

    def _by_bot(self, shares: Floats) -> Floats:
        """The games that these shares of each table come to."""
        games = (self._weights[:, None] * shares).ravel()
        return np.asarray(np.bincount(self._seats.ravel(), games, self._bots), float)

    def _loss(self, strengths: Floats) -> tuple[float, Floats]:
        """The negative log-likelihood, and its gradient."""
        logs = self._log_chances(strengths)
        loss = -float(self._weights @ (self._shares * logs).sum(axis=1))
        return loss, self._by_bot(np.exp(logs)) - self._wins

    def _hessian(self, strengths: Floats) -> Floats:
        chances = np.exp(self._log_chances(strengths))
        hessian = np.diag(self._by_bot(chances) + _RIDGE)
        products = self._weights[:, None, None] * chances[:, :, None] * chances[:, None, :]
        np.subtract.at(hessian, (self._seats[:, :, None], self._seats[:, None, :]), products)
        return hessian


def _of_the_rest(shares: Floats) -> Floats:
    return np.asarray(shares / shares.sum(axis=1, keepdims=True))
