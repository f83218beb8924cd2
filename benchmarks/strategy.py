"""The figures of the strategy guide: the engine's habits, and what breaking each rule costs."""

import statistics
from collections import defaultdict
from collections.abc import Callable, Iterator
from itertools import islice
from typing import NamedTuple

import joblib
import numpy as np
from report import report, run_parts
from scipy import stats
from seeds import derived_seed

import fivetowers as ft

PLAYER, GAMES = "mcts:simulations=20", 200
SAMPLES, ROUNDS = 8, 4  # for which two moves are played on, to see what lies between them
MOST_BUILDS = 3000  # a decision with more is skipped
CLEARLY = 1.0  # points, by which the network must prefer breaking a rule for it to be wrong
Counts = dict[str, list[float]]


def value_of(card: str) -> int:
    return int(card.lstrip("abcdefghijklmnopqrstuvwxyz"))


def suit_of(card: str) -> str:
    return card.rstrip("0123456789")


def count_build(counts: Counts, state: ft.State, build: ft.Build) -> None:
    deck, partial = f"deck {state.cycle}", state.start_build()
    kinds = [step.kind for step in build.steps]
    counts["the winning bid"].append(max(state.bids))
    counts["builds that tear down"].append("tear" in kinds)
    counts["builds that pay"].append("pay" in kinds)
    taken = [step.card for step in build.steps if step.kind == "place"]
    for card in state.display:
        value = value_of(card)
        group = str(value) if value in (0, 8, 9) else "1 to 7" if value < 8 else "10 to 15"
        counts[f"{deck}: taken from the display, value {group}"].append(card in taken)
    for step in build.steps:
        value = value_of(step.card)
        tower = partial.towers()[suit_of(step.card)]
        if step.kind == "place" and not tower:
            counts[f"{deck}: towers started with 8 or more"].append(value >= 8)
        elif step.kind == "place" and not value:
            counts["caps that come in deck 2"].append(state.cycle == 2)
            counts[f"{deck}: cards under a cap"].append(len(tower))
        elif step.kind == "place" and not step.beneath and value < tower[-1] and value != 9:
            counts[f"{deck}: steps down of at most 3"].append(tower[-1] - value <= 3)
        partial = partial.apply(step)


def count_game(number: int) -> Counts:
    game, player = ft.Game(2, derived_seed("strategy", number)), ft.bot(PLAYER)
    counts: Counts = defaultdict(list)
    while (state := game.state).phase != "over":
        game.play(action := player.choose(state))
        if isinstance(action, ft.Build):
            count_build(counts, state, action)
    steps = [step for each in game.history if isinstance(each, ft.Build) for step in each.steps]
    for kind in ("tear", "recover", "pay"):
        counts[f"a player's steps in a game: {kind}"].append(sum(s.kind == kind for s in steps) / 2)
    for seat in range(2):
        counts["rubble at the end"].append(len(game.state.rubble(seat)))
        counts["points for pairs"].append(game.state.score_parts(seat).pairs)
        counts["score"].append(game.state.scores()[seat])
    return counts


def habits() -> None:
    games = joblib.Parallel(-1)(joblib.delayed(count_game)(number) for number in range(GAMES))
    for name in sorted({name for game in games for name in game}):
        samples = [sample for game in games for sample in game[name]]
        report(name, f"{statistics.fmean(samples):.2f}, the mean of {len(samples):,}")


class Move(NamedTuple):
    """A legal move, in the terms that the rules of thumb use."""

    state: ft.State
    action: ft.Action
    after: ft.State
    seat: int

    @property
    def bid(self) -> int:
        return self.action.amount if isinstance(self.action, ft.Bid) else 0

    @property
    def rivals_bid(self) -> int:
        return max(self.state.bids, default=0)

    @property
    def opens(self) -> bool:
        return not self.state.bids

    @property
    def rubble(self) -> int:
        return len(self.state.rubble(self.seat))

    @property
    def is_late(self) -> bool:
        """Whether it is in the last three rounds."""
        return self.state.cycle == 2 and len(self.state.draw_pile) <= 10

    @property
    def steps(self) -> tuple[ft.Step, ...]:
        return self.action.steps if isinstance(self.action, ft.Build) else ()

    def cards(self, kind: str) -> list[str]:
        return [step.card for step in self.steps if step.kind == kind]

    def placed(self, *values: int) -> int:
        return sum(value_of(card) in values for card in self.cards("place"))

    def fitting(self) -> int:
        """How many cards on display, other than 0s, fit on the towers as they stand."""
        towers = self.state.towers(self.seat)
        pairs = ((towers[suit_of(card)], value_of(card)) for card in self.state.display)
        return sum(
            not tower or value < tower[-1] or tower[-1] == 8 or (value == 9 and tower[-1] != 0)
            for tower, value in pairs
            if value
        )

    def low_starts(self) -> int:
        before, after = self.state.towers(self.seat), self.after.towers(self.seat)
        return sum(tower[0] < 8 for suit, tower in after.items() if tower and not before[suit])

    def drops(self, least: int) -> int:
        """How many cards it puts on one that is so much higher. 0s, 8s and 9s do not count."""
        towers, count = self.state.towers(self.seat), 0
        for step in self.steps:
            tower, value = towers[suit_of(step.card)], value_of(step.card)
            if step.kind in ("pay", "tear"):
                tower.pop()
            elif step.beneath:
                tower.insert(0, value)
            else:
                count += bool(tower) and value not in (0, 8, 9) and tower[-1] - value >= least
                tower.append(value)
        return count


# How well a move keeps each rule. A rule applies where the legal moves differ in this. Those with
# the highest figure keep it, and the others break it. The last two are rules that do not hold.
RULES: dict[str, Callable[[Move], int]] = {
    "leave 0s in the first deck": lambda m: m.state.cycle == 1 and -m.placed(0),
    "take 0s in the last three rounds": lambda m: m.is_late and m.placed(0),
    "take every 8 and 9": lambda m: m.placed(8, 9),
    "open with 3 or more": lambda m: m.opens and m.bid >= 3,
    "open with 5 at most": lambda m: m.opens and m.bid <= 5,
    "outbid if more cards fit": lambda m: not m.opens and m.bid > 0 and m.fitting() > m.rivals_bid,
    "pay to outbid a 5 or more": lambda m: m.rivals_bid >= 5 and m.bid > 0,
    "pay as little as you can": lambda m: -len(m.cards("pay")),
    "take scrap if you have rubble": lambda m: (
        m.rubble > 0 and "scrap" in map(suit_of, m.cards("place"))
    ),
    "recover with 3 or more in rubble": lambda m: m.rubble >= 3 and bool(m.cards("recover")),
    "tear down": lambda m: len(m.cards("tear")),
    "start with 8 or more": lambda m: -m.low_starts(),
    "do not drop by 10 or more": lambda m: -m.drops(10),
    "make pairs": lambda m: m.after.score_parts(m.seat).pairs,
    "go down by 3 at most": lambda m: -m.drops(4),
    "take 0s all through the second deck": lambda m: (
        m.state.cycle == 2 and not m.is_late and m.placed(0)
    ),
}


class Trial(NamedTuple):
    """At one decision, how far the best move that keeps a rule leads the best that breaks it."""

    rule: str
    expected: float  # by the network
    played_out: float


def trials_at(state: ft.State, network: ft.Evaluator, seed: int) -> Iterator[Trial]:
    """The network picks the two moves. Play measures them, as its own figures would flatter it."""
    seat, actions = state.to_move, list(islice(state.legal_actions(), MOST_BUILDS + 1))
    if seat is None or len(actions) > MOST_BUILDS:
        return
    moves = [Move(state, action, state.apply(action), seat) for action in actions]
    margins = network.evaluate_many([move.after for move in moves])[1][:, seat]
    pairs = {}
    for rule, measure in RULES.items():
        figures = np.array([measure(move) for move in moves], float)
        if not (keeps := figures == figures.max()).all():
            pairs[rule] = [np.where(side, margins, -np.inf).argmax() for side in (keeps, ~keeps)]
    if not pairs:
        return
    chosen = [actions[index] for pair in pairs.values() for index in pair]
    rolled = ft.rollout(
        state, SAMPLES, seed, moves=chosen, rounds=ROUNDS, spec=PLAYER, jobs=1, progress=False
    )
    found = {move.action: move.margin for move in rolled.moves}
    for rule, (keeper, breaker) in pairs.items():
        lead = found[actions[keeper]] - found[actions[breaker]]
        yield Trial(rule, margins[keeper] - margins[breaker], lead)


def trials_in_game(number: int) -> list[Trial]:
    game = ft.Game(2, derived_seed("strategy costs", number))
    player, network, trials = ft.bot(PLAYER), ft.evaluator(), list[Trial]()
    while (state := game.state).phase != "over":
        trials += trials_at(state, network, derived_seed("trial", number, len(game.history)))
        game.play(player.choose(state))
    return trials


def mean_over_games(games: list[list[float]]) -> tuple[float, float]:
    """The mean of all their samples, and its 95% radius. Only the games are independent."""
    totals, counts = np.array([(sum(game), len(game)) for game in games]).T
    mean = totals.sum() / counts.sum()
    error = stats.sem(totals - mean * counts) / counts.mean()
    return mean, stats.t.ppf(0.975, len(games) - 1) * error


def costs() -> None:
    games = joblib.Parallel(-1)(joblib.delayed(trials_in_game)(n) for n in range(GAMES))
    for rule in RULES:
        trials = [[trial for trial in game if trial.rule == rule] for game in games]
        cost, radius = mean_over_games([[each.played_out for each in game] for game in trials])
        wrong, _ = mean_over_games([[each.expected < -CLEARLY for each in game] for game in trials])
        times = sum(map(len, trials)) / (2 * len(games))
        figure = f"breaking it costs {cost:.1f} ({cost - radius:.1f} to {cost + radius:.1f})"
        report(rule, f"applies {times:.1f} times a game; {figure}; wrong {wrong:.0%} of the time")


if __name__ == "__main__":
    run_parts(__doc__, {"habits": habits, "costs": costs})
