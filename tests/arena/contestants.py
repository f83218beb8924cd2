"""Bots for the arena's tests, and a match's results without its timings."""

import dataclasses

import numpy as np

import fivetowers as ft


class Passer:
    def choose(self, state):
        return ft.Bid(0)


@dataclasses.dataclass
class Bidder:
    amount: int

    def choose(self, state):
        return ft.Bid(self.amount)


@dataclasses.dataclass
class Leader:
    """An evaluator for two players, which expects `weight` times the present lead."""

    weight: float

    def evaluate_many(self, states):
        scores = np.array([state.scores() for state in states])
        margins = self.weight * (scores - scores[:, ::-1])
        return 1 / (1 + np.exp(-margins / 20)), margins


def play(bots=("greedy", "random"), **options):
    defaults = {"deals": 4, "progress": False} | ({} if "scheduler" in options else {"jobs": 1})
    return ft.match(bots, **defaults | options)


def outcome(bots=("greedy", "random"), **options):
    return [dataclasses.replace(bot, seconds_per_move=0) for bot in play(bots, **options).bots]
