"""Elo against time a move"""

import itertools

from fivetowers._arena.plots import new_figure

from .lab import ALONE, COLOURS, Estimate, Lab, draw, elo, label_times, margin, table

GAMES = {0.3: 1600, 1: 1600, 3: 1200, 10: 720, 30: 400, 100: 180, 300: 80}  # by milliseconds
QUICK_MS = 10
BOTS = ("mcts", "expectimax", "uct")


def greedy_elo(lab: Lab, players: int) -> Estimate:
    """The evaluator alone hardly ever loses to `greedy`, so the levels link the two."""
    gap = Estimate(0, 0)
    for better, worse in itertools.pairwise([ALONE, "strong", "casual", "greedy"]):
        gap = gap.plus(elo(lab.match(better, worse, 3000, players, luck=False)))
    return Estimate(-gap.value, gap.reach)


def run(lab: Lab) -> str:
    budgets = [ms for ms in GAMES if ms <= QUICK_MS or not lab.quick]
    figure, panels = new_figure(12, 3.6, columns=3)
    figure.suptitle("Elo against time a move, over the evaluator alone")
    texts = []
    for players, axes in zip((2, 4), panels, strict=False):
        greedy, columns = greedy_elo(lab, players), []
        for name in BOTS:
            specs = [f"{name}:seconds={ms / 1000:g}" for ms in budgets]
            if name == "uct":  # it is far nearer to greedy than to the evaluator
                matches = [
                    lab.match(spec, "greedy", GAMES[ms] * 0.6, players, luck=False)
                    for spec, ms in zip(specs, budgets, strict=True)
                ]
                elos = [elo(match).plus(greedy) for match in matches]
                colour = COLOURS["uct" if players == 2 else "other"]
                draw(panels[2], budgets, elos, f"uct, {players} players", colour)
                panels[2].axhline(greedy.value, color=colour, linestyle=":", linewidth=1)
            else:
                matches = [
                    lab.match(spec, ALONE, GAMES[ms], players)
                    for spec, ms in zip(specs, budgets, strict=True)
                ]
                elos = list(map(elo, matches))
                draw(axes, budgets, elos, name, COLOURS[name])
            if name == "mcts" and players == 2:  # points are a finer measure than wins
                leads = [f"{margin(match):.1f}" for match in matches]
            columns.append(
                [
                    f"{each:.0f} ({match.games}, {1000 * match.bots[0].seconds_per_move:.3g} ms)"
                    for each, match in zip(elos, matches, strict=True)
                ]
            )
        axes.axhline(0, color="grey", linewidth=1)
        axes.set_title(f"{players} players")
        rows = [[f"{ms:g} ms", *cells] for ms, *cells in zip(budgets, *columns, strict=True)]
        head = [f"{players} players", *(f"`{name}`" for name in BOTS)]
        texts += [table(head, rows), f"With {players} players, `greedy` stands at {greedy:.0f}."]
    panels[0].set_ylabel("Elo, with its 95% interval")
    panels[2].set_title("uct (dotted: greedy)")
    for axes in panels:
        label_times(axes, budgets)
        axes.legend()
    texts += [table(["2 players", *(f"{ms:g} ms" for ms in budgets)], [["`mcts`'s lead", *leads]])]
    note = "Each cell has the Elo and, in brackets, the games and the mean time that a move took."
    return "\n\n".join([lab.save(figure, "time"), note, *texts])
