"""Elo against depth in rounds"""

import statistics

import fivetowers as ft

from .lab import ALONE, COLOURS, SEED, Estimate, Lab, draw, elo, new_figure, table

ROUNDS = (2, 3, 4, 5)
BUDGETS = {"32 samples": "samples=32", "30 ms a move": "seconds=0.03"}
QUICK_BUDGETS = {"8 samples": "samples=8", "5 ms a move": "seconds=0.005"}
GAMES = 320


def early_positions(count: int) -> list[ft.State]:
    """Far enough from the end that it does not cut a search short."""
    states = []
    for number in range(count):
        game, bot = ft.Game(2, SEED + number), ft.bot(ALONE)
        for _ in range(number % 30):
            game.play(bot.choose(game.state))
        states.append(game.state)
    return states


def depth_reached(lab: Lab) -> str:
    states, rows = early_positions(8 if lab.quick else 60), []
    for ms in (1, 10) if lab.quick else (1, 10, 100, 1000):
        found = [ft.analyse(state, f"mcts:seconds={ms / 1000}") for state in states]
        rounds = [analysis.rounds for analysis in found]
        simulations = statistics.median(analysis.simulations for analysis in found)
        rows.append(
            [f"{ms} ms", f"{simulations:,.0f}", f"{statistics.mean(rounds):.1f}", max(rounds)]
        )
    head = [f"`mcts`, {len(states)} positions", "Simulations", "Rounds reached, mean", "Most"]
    return table(head, rows)


def run(lab: Lab) -> str:
    budgets = QUICK_BUDGETS if lab.quick else BUDGETS
    figure, [axes] = new_figure(6.5, 3.6)
    figure.suptitle("expectimax: Elo against depth, with two players")
    columns = []
    for (label, budget), colour in zip(budgets.items(), COLOURS.values(), strict=False):
        matches = [lab.match(f"expectimax:rounds={r},{budget}", ALONE, GAMES) for r in ROUNDS]
        draw(axes, [1, *ROUNDS], [Estimate(0, 0), *map(elo, matches)], label, colour)
        cells = [f"{elo(m):.0f} ({1000 * m.bots[0].seconds_per_move:.0f} ms)" for m in matches]
        columns.append(["0", *cells])
    axes.set(xlabel="rounds", ylabel="Elo over one round", xticks=[1, *ROUNDS])
    axes.axhline(0, color="grey", linewidth=1)
    axes.legend()
    rows = list(zip([1, *ROUNDS], *columns, strict=True))
    head = [f"Rounds ({matches[0].games} games a cell)", *budgets]
    return "\n\n".join([lab.save(figure, "depth"), table(head, rows), depth_reached(lab)])
