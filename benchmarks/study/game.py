"""The game itself"""

import itertools
import math
from dataclasses import dataclass

import numpy as np

import fivetowers as ft
from fivetowers._evaluation.network.network import Network
from fivetowers._evaluation.network.weights import shipped_weights
from fivetowers._names import POWERS
from fivetowers._search.expectimax import Expectimax
from fivetowers._search.rounds import POINT_WORTH

from .lab import ALONE, SEED, Estimate, Lab, margin, table

MOST_COUNTED = 100_000  # builds of one decision


@dataclass
class Unaware:
    """The evaluator alone, playing as if one power were not in the game.

    Just barring its use would overstate its worth, as the evaluator would still count on it.
    """

    power: str

    def choose(self, state: ft.State) -> ft.Bid | ft.Build:
        others = [power for power in state.powers if power != self.power]
        try:
            simpler = ft.State.from_dict(state.to_dict() | {"powers": others})
        except ft.InvalidPosition:  # the rival has made a bid that needs the power
            return self.answer(state)
        return state.parse(str(ft.bot(ALONE).choose(simpler)))

    def answer(self, state: ft.State) -> ft.Bid | ft.Build:
        search = Expectimax(Network(shipped_weights(state.players).matrix), 1, 1)
        search.overlook([self.power], False)
        search.begin(state, 0)
        return max(search.moves(), key=lambda move: move.win + POINT_WORTH * move.margin).action


def branching(lab: Lab) -> str:
    rows = []
    for players in (2, 3, 4, 5):
        counts: dict[str, list[int]] = {"bid": [], "build": []}
        games, rounds, bot = 5 if lab.quick else 200, 0, ft.bot(ALONE)
        for number in range(games):
            game = ft.Game(players, SEED + number)
            while (state := game.state).phase != "over":
                actions = itertools.islice(state.legal_actions(), MOST_COUNTED)
                counts[state.phase].append(sum(1 for _ in actions))
                game.play(bot.choose(state))
            rounds += sum(isinstance(action, ft.Deal) for action in game.history)
        builds = [f"{each:,.0f}" for each in np.percentile(counts["build"], [50, 99, 100])]
        deals = math.comb(len(ft.State(players).draw_pile), 5)
        rows.append([players, f"{rounds / games:.1f}", f"{np.mean(counts['bid']):.1f}", *builds])
        rows[-1].append(f"{deals / 1e6:.0f} million")
    head = ["Players", "Rounds", "Bids, mean", "Builds, median", "99th percentile", "Most"]
    return (
        table([*head, "First deals"], rows) + f"\n\nFrom {games} games of the evaluator alone each."
    )


def first_seat(lab: Lab) -> str:
    rows = []
    for players in (2, 3, 4, 5):
        games = lab.twins(2000, players)
        edge = Estimate.of_mean([100 * (g.wins()[0] - g.win_luck[0] - 1 / players) for g in games])
        margins = np.array([game.margin(0) for game in games])
        rest = margins - [game.margin_luck[0] for game in games]
        luck = f"{1 - rest.var() / margins.var():.0%}"
        rows.append([players, len(games), f"{edge:.1f}", f"{margins.std():.1f}", luck])
    head = ["Players", "Deals", "First seat's wins over par, %", "Margin's standard deviation"]
    return table([*head, "Its variance traced to the deals"], rows)


def skill(lab: Lab) -> str:
    rows = []
    for rival in ("strong", "casual", "beginner", "greedy", "random"):
        bot = (match := lab.match(ALONE, rival, 1000, luck=False)).bots[0]
        wins = f"{bot.win_share:.1%} ({bot.low:.1%} to {bot.high:.1%})"
        rows.append([f"`{rival}`", wins, f"{bot.mean_margin:+.1f}"])
    return table([f"The evaluator alone against ({match.games} games)", "Wins", "Margin"], rows)


def powers(lab: Lab) -> str:
    def score(mix: tuple[str, ...]) -> Estimate:
        games = lab.twins(1500, powers=mix, luck=False)
        return Estimate.of_mean([sum(game.scores) / 2 for game in games])

    base, rows = score(()), []
    for power in POWERS:
        lead = margin(lab.match(ALONE, Unaware(power), 600))
        rows.append([f"`{power}`", f"{score((power,)).minus(base):.1f}", f"{lead:.1f}"])
    rows.append(["All four", f"{score(POWERS).minus(base):.1f}", ""])
    head = ["Power", f"Added to the base game's score of {base.value:.1f}"]
    return table([*head, "Lead over a rival who is unaware of it"], rows)


def run(lab: Lab) -> str:
    return "\n\n".join(part(lab) for part in (branching, first_seat, skill, powers))
