"""Whether `mcts` wins as often as it says that it will, in games against itself."""

import joblib
import numpy as np
from numpy.typing import NDArray
from report import report, run_parts
from scipy import optimize, special
from seeds import derived_seed
from strength import SEED

import fivetowers as ft

SPEC = "mcts:simulations=30"
GAMES = 2000

Column = NDArray[np.float64]


def play(players: int, number: int) -> list[tuple[float, float, float, float]]:
    """For each decision: the stated chance, the present margin, the cards to come, the result."""
    game = ft.Game(players, derived_seed("calibration", SEED, number))
    bot, seats, rows = ft.bot(SPEC, seed=number), [], []
    while (seat := (state := game.state).to_move) is not None:
        best, scores = ft.analyse(state, bot).moves[0], state.scores()
        margin = scores.pop(seat) - max(scores)
        second_pile = len(state.discard) + len(state.draw_pile) / 2 if state.cycle == 1 else 0
        seats.append(seat)
        rows.append((best.win, margin, len(state.draw_pile) + second_pile))
        game.play(best.action)
    winners = game.state.winners()
    return [(*row, (seat in winners) / len(winners)) for row, seat in zip(rows, seats, strict=True)]


def fit_on_margin(margin: Column, cards: Column, won: Column) -> Column:
    """Logistic regression on the margin, whose weight may grow as the cards run out.

    It is fitted to the very games that it is scored on, which can only flatter it.
    """
    inputs = np.column_stack([np.ones_like(margin), margin, margin / np.sqrt(cards + 5)])
    fit = optimize.root(lambda weights: (won - special.expit(inputs @ weights)) @ inputs, [0, 0, 0])
    if not fit.success:
        raise RuntimeError(f"the logistic regression did not converge: {fit.message}")
    return special.expit(inputs @ fit.x)


def calibrate(players: int, games: int) -> None:
    played = joblib.Parallel(-1)(joblib.delayed(play)(players, number) for number in range(games))
    stated, margin, cards, won = np.concatenate(played).T
    deciles = np.array_split(np.argsort(stated), 10)
    error = np.mean([abs(stated[decile].mean() - won[decile].mean()) for decile in deciles])
    name = f"{SPEC}, {players} players, {games} games"
    report(f"{name}: mean error by deciles", f"{error:.1%}", "at most 3%", error <= 0.03)
    ours, fitted = (np.mean((p - won) ** 2) for p in (stated, fit_on_margin(margin, cards, won)))
    report(f"{name}: Brier score", f"{ours:.4f}", f"below the margin's {fitted:.4f}", ours < fitted)


if __name__ == "__main__":
    run_parts(__doc__, {"2": lambda: calibrate(2, GAMES), "4": lambda: calibrate(4, GAMES // 5)})
