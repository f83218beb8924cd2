"""Means and their 95% confidence intervals from running sums, Elo, and the sequential test."""

import math
from dataclasses import dataclass
from typing import Literal, NamedTuple

from scipy import special

Z_95 = float(special.ndtri(0.975))  # standard errors on each side of a 95% confidence interval
ELO_PER_LOGIT = 400 / math.log(10)
SPRT_BOUND = math.log(0.95 / 0.05)  # each kind of error is made 5 times in 100


@dataclass
class Samples:
    """Independent samples of one quantity."""

    count: int = 0
    total: float = 0.0
    squares: float = 0.0

    def add(self, value: float) -> None:
        self.count += 1
        self.total += value
        self.squares += value * value

    @property
    def mean(self) -> float:
        return self.total / self.count if self.count else math.nan

    @property
    def scatter(self) -> float:
        """The sum of the squared deviations from the mean."""
        return max(self.squares - self.total * self.mean, 0.0)

    def mean_interval(self) -> tuple[float, float]:
        """Student's interval. One sample bounds nothing."""
        if self.count < 2:
            return (-math.inf, math.inf) if self.count else (math.nan, math.nan)
        variance = self.scatter / (self.count - 1)
        standard_error = math.sqrt(variance / self.count)
        half_width = float(special.stdtrit(self.count - 1, 0.975)) * standard_error
        return self.mean - half_width, self.mean + half_width

    def agresti_coull(self) -> tuple[float, float]:
        """The mean of samples from 0 to 1, and its standard error.

        About two made-up wins and two losses join the samples, so that a clean sweep, or a run of
        split deals, still has a standard error above zero.
        """
        count = self.count + Z_95**2
        centre = (self.total + Z_95**2 / 2) / count
        variance = (self.squares + Z_95**2 / 2) / count - centre**2
        return centre, math.sqrt(variance / count)

    def share_interval(self) -> tuple[float, float]:
        centre, standard_error = self.agresti_coull()
        return max(centre - Z_95 * standard_error, 0.0), min(centre + Z_95 * standard_error, 1.0)


def elo_of(share: float, seats: int, players: int) -> float:
    """The lead in Elo of a bot that wins this share of the games from so many of the seats.

    A seat wins in proportion to 10^(Elo / 400), which for two players is the usual scale.
    """
    return ELO_PER_LOGIT * (float(special.logit(share)) + math.log((players - seats) / seats))


def share_of(elo: float, seats: int, players: int) -> float:
    """The inverse of `elo_of`."""
    return float(special.expit(elo / ELO_PER_LOGIT - math.log((players - seats) / seats)))


class Sprt(NamedTuple):
    """A sequential test of whether the first bot leads by `elo1`, or only by `elo0`."""

    elo0: float
    elo1: float
    llr: float  # the log-likelihood ratio so far

    @property
    def verdict(self) -> Literal["elo0", "elo1"] | None:
        return None if abs(self.llr) < SPRT_BOUND else "elo1" if self.llr > 0 else "elo0"


def sprt_of(wins: Samples, elo0: float, elo1: float, players: int) -> Sprt:
    """The generalised test, in its normal approximation, with the variance as seen."""
    share0, share1 = share_of(elo0, 1, players), share_of(elo1, 1, players)
    variance = wins.agresti_coull()[1] ** 2 * (wins.count + Z_95**2)
    lead = wins.total - wins.count * (share0 + share1) / 2
    return Sprt(elo0, elo1, (share1 - share0) * lead / variance)
