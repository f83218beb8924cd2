"""One Elo scale for many matches."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import optimize, special

from .statistics import ELO_PER_LOGIT, Z_95


class Pairing(NamedTuple):
    """One bot in one seat, against another in all the rest. Each pairing has deals of its own."""

    bot: int
    rival: int
    players: int
    games: int
    share: float  # of the wins, for `bot`
    standard_error: float  # of that share


class Rating(NamedTuple):
    """Elo over the first bot, with a 95% confidence interval."""

    spec: str
    elo: float
    low: float
    high: float


def fit_ratings(specs: Sequence[str], pairings: Sequence[Pairing]) -> list[Rating]:
    """The Bradley-Terry model's maximum likelihood, with sandwich standard errors."""
    design = np.zeros((len(pairings), len(specs)))
    for row, pairing in enumerate(pairings):
        design[row, pairing.bot], design[row, pairing.rival] = 1, -1
    design = design[:, 1:]  # the first bot stands at 0
    _, _, players, games, shares, errors = np.array(pairings, dtype=float).T
    shares = np.clip(shares, 0.5 / games, 1 - 0.5 / games)  # or a sweep would be infinite

    def loss_and_gradient(strengths: NDArray[np.float64]) -> tuple[float, NDArray[np.float64]]:
        logits = design @ strengths - np.log(players - 1)
        loss = games @ (np.logaddexp(0, logits) - shares * logits)
        return loss, design.T @ (games * (special.expit(logits) - shares))

    start = np.zeros(len(specs) - 1)
    fit = optimize.minimize(loss_and_gradient, start, jac=True, method="BFGS", tol=1e-9)
    expected = special.expit(design @ fit.x - np.log(players - 1))
    information = design.T * games * expected * (1 - expected) @ design
    influence = np.linalg.solve(information, design.T * games * errors)
    elos = np.append(0, fit.x) * ELO_PER_LOGIT
    half_widths = np.append(0, Z_95 * np.linalg.norm(influence, axis=1)) * ELO_PER_LOGIT
    figures = np.column_stack([elos, elos - half_widths, elos + half_widths]).tolist()
    return [Rating(spec, *row) for spec, row in zip(specs, figures, strict=True)]
