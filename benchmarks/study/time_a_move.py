"""Elo against time a move"""

import itertools

import fivetowers as ft

from .lab import ALONE, COLOURS, Estimate, Lab, draw, elo, label_times, margin, new_figure, table

GAMES = {0.3: 1600, 1: 1600, 3: 1200, 10: 720, 30: 400, 100: 180, 300: 80}  # by milliseconds
QUICK_MS = 10
BOTS = ("mcts", "expectimax", "uct")


def greedy_elo(lab: Lab, players: int) -> Estimate:
    """The evaluator alone hardly ever loses to `greedy`, so the levels link the two."""
    level = Estimate(0, 0)
    for better, worse in itertools.pairwise([ALONE, "strong", "casual", "greedy"]):
        level = level.minus(elo(lab.match(better, worse, 3000, players, luck=False)))
    return level


def play(lab: Lab, name: str, ms: float, players: int) -> ft.MatchResult:
    spec = f"{name}:seconds={ms / 1000:g}"
    if name == "uct":  # it is far nearer to greedy than to the evaluator
        return lab.match(spec, "greedy", GAMES[ms] * 0.6, players, luck=False)
    return lab.match(spec, ALONE, GAMES[ms], players)


class Ladder:
    """Each bot at each budget, for one number of players."""

    def __init__(self, lab: Lab, players: int) -> None:
        self.players, self.greedy = players, greedy_elo(lab, players)
        self.budgets = [ms for ms in GAMES if ms <= QUICK_MS or not lab.quick]
        self.matches = {bot: [play(lab, bot, ms, players) for ms in self.budgets] for bot in BOTS}

    def elos(self, bot: str) -> list[Estimate]:
        rival = self.greedy if bot == "uct" else Estimate(0, 0)
        return [elo(match).plus(rival) for match in self.matches[bot]]

    def elo_table(self) -> str:
        columns = [
            [
                f"{each:.0f} ({match.games}, {1000 * match.bots[0].seconds_per_move:.3g} ms)"
                for each, match in zip(self.elos(bot), self.matches[bot], strict=True)
            ]
            for bot in BOTS
        ]
        rows = [[f"{ms:g} ms", *cells] for ms, *cells in zip(self.budgets, *columns, strict=True)]
        text = table([f"{self.players} players", *(f"`{bot}`" for bot in BOTS)], rows)
        return f"{text}\n\nWith {self.players} players, `greedy` stands at {self.greedy:.0f}."

    def lead_table(self) -> str:
        """Points are a finer measure than wins."""
        leads = [f"{margin(match):.1f}" for match in self.matches["mcts"]]
        head = [f"{self.players} players", *(f"{ms:g} ms" for ms in self.budgets)]
        return table(head, [["`mcts`'s lead", *leads]])


def plot(lab: Lab, ladders: list[Ladder]) -> str:
    figure, (*panels, uct_panel) = new_figure(12, 3.6, columns=3)
    figure.suptitle("Elo against time a move, over the evaluator alone")
    for ladder, axes, uct_colour in zip(ladders, panels, ("uct", "other"), strict=True):
        for bot in ("mcts", "expectimax"):
            draw(axes, ladder.budgets, ladder.elos(bot), bot, COLOURS[bot])
        axes.axhline(0, color="grey", linewidth=1)
        axes.set_title(f"{ladder.players} players")
        label, colour = f"uct, {ladder.players} players", COLOURS[uct_colour]
        draw(uct_panel, ladder.budgets, ladder.elos("uct"), label, colour)
        uct_panel.axhline(ladder.greedy.value, color=colour, linestyle=":", linewidth=1)
    panels[0].set_ylabel("Elo, with its 95% interval")
    uct_panel.set_title("uct (dotted: greedy)")
    for axes in (*panels, uct_panel):
        label_times(axes, ladders[0].budgets)
        axes.legend()
    return lab.save(figure, "time")


def run(lab: Lab) -> str:
    two, four = Ladder(lab, 2), Ladder(lab, 4)
    note = "Each cell has the Elo and, in brackets, the games and the mean time that a move took."
    parts = [plot(lab, [two, four]), note, two.elo_table(), two.lead_table(), four.elo_table()]
    return "\n\n".join(parts)
