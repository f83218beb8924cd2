"""Branching, the first seat, luck against skill, and the powers."""

import itertools
import math
from dataclasses import dataclass

import numpy as np

import fivetowers as ft

from .lab import ALONE, POWERS, SEED, Estimate, Lab, margin, table

MOST_COUNTED = 100_000  # builds of one decision


@dataclass
class Unaware:
    """The evaluator alone, playing as if one power were not in the game.

    Just barring its use would overstate its worth, as the evaluator would still count on it.
    """

    power: str

    def choose(self, state: ft.State) -> ft.Action:
        others = [power for power in state.powers if power != self.power]
        try:
            simpler = ft.State.from_dict(state.to_dict() | {"powers": others})
        except ft.InvalidPosition:  # the rival has made a bid that needs the power
            return ft.bot(ALONE, overlook=self.power).choose(state)
        return state.parse(str(ft.bot(ALONE).choose(simpler)))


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
        first = lab.twins(2000, players).query("seat == 0")
        edge = Estimate.of_mean(100 * (first.win - first.win_luck - 1 / players))
        luck = f"{1 - (first.margin - first.margin_luck).var() / first.margin.var():.0%}"
        rows.append([players, len(first), f"{edge:.1f}", f"{first.margin.std(ddof=0):.1f}", luck])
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
        seats = lab.twins(1500, powers=mix, luck=False)
        return Estimate.of_mean(seats.groupby("deal").score.mean())

    base, rows = score(()), []
    for power in POWERS:
        lead = margin(lab.match(ALONE, Unaware(power), 600))
        rows.append([f"`{power}`", f"{score((power,)).minus(base):.1f}", f"{lead:.1f}"])
    rows.append(["All four", f"{score(POWERS).minus(base):.1f}", ""])
    head = ["Power", f"Added to the base game's score of {base.value:.1f}"]
    return table([*head, "Lead over a rival who is unaware of it"], rows)


def game(lab: Lab) -> list[str]:
    """The game itself"""
    return [part(lab) for part in (branching, first_seat, skill, powers)]
