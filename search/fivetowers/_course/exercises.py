"""The exercises. Each tries an answer, and yields what is wrong with it."""

import inspect
import math
from collections.abc import Callable, Iterator
from types import SimpleNamespace
from typing import Any

import numpy as np

from .._bots.registry import bot
from .._names import split_card
from .._rules.actions import Bid, Build
from .._rules.errors import IllegalAction
from .._rules.game import Game
from .._rules.state import State
from ..reference import fits

Faults = Iterator[str]
EXERCISES: dict[str, Callable[[Any], Faults]] = {}


def _exercise(checker: Callable[[Any], Faults]) -> Callable[[Any], Faults]:
    EXERCISES[checker.__name__] = checker
    return checker


def _compare(answer: Any, arguments: tuple[Any, ...], right: Any, hint: str) -> Faults:
    given = answer(*arguments)
    if given is None or np.shape(given) != np.shape(right) or not np.allclose(given, right, 1e-3):
        shown, wanted = ", ".join(map(repr, arguments)), np.round(right, 3).tolist()
        yield f"For ({shown}) it gives {given!r}, where {wanted} is right. {hint}"


def _states(seed: int, players: int = 2) -> Iterator[State]:
    game, greedy = Game(players, seed), bot("greedy")
    while game.state.phase != "over":
        yield game.state
        game.play(greedy.choose(game.state))


# 1. The game


@_exercise
def best_build(answer: Any) -> Faults:
    mine = {"towers": {"candy": [14, 10], "scary": [13, 11]}}
    display = ["candy11", "scary3", "tree2", "scrap15", "sand7"]
    position = {"powers": ["scrap", "pairs"], "players": [mine, {}], "display": display}
    state = State.from_dict(position | {"bids": [2, 0]})
    best = max(state.apply(build).scores()[0] for build in state.legal_actions())
    try:
        score = state.apply(state.parse(answer)).scores()[0]
    except IllegalAction as error:
        yield f"That is not a legal build: {error}."
        return
    if score < best:
        yield f"That scores {score}, and {best} is possible. Can candy 11 pair up, rubble and all?"


@_exercise
def room(answer: Any) -> Faults:
    for state in list(_states(1))[::9]:
        for seat in range(2):
            towers = state.towers(seat)
            pile = map(split_card, state.draw_pile)
            right = sum(not towers[suit] or fits(value, towers[suit][-1]) for suit, value in pile)
            if (given := answer(state, seat)) != right:
                yield (
                    f"Seat {seat} has {towers}, and {right} cards of the pile fit, not {given}. "
                    "Any card starts an empty tower, and `fits` knows of the 8, 9 and 0."
                )


# 2. A first bot


@_exercise
def games_needed(answer: Any) -> Faults:
    for edge in (0.1, 0.05, 0.01):
        right = (1.96 * 0.5 / edge) ** 2
        if not right * 0.99 <= (given := answer(edge)) <= right * 1.05 + 1:
            yield (
                f"For an edge of {edge}, about {right:.0f} games are needed, not {given}. "
                "Solve 1.96 * 0.5 / sqrt(games) = edge."
            )


@_exercise
def careful_bot(answer: Any) -> Faults:
    wins = 0
    for number in range(60):
        game, seat = Game(2, seed=number // 2), number % 2
        bots = {seat: answer(), 1 - seat: _Grabber()}
        while (mover := game.state.to_move) is not None:
            game.play(bots[mover].choose(game.state))
        wins += game.state.winners() == [seat]
    if wins < 42:
        yield (
            f"It won {wins} of 60 games against Grabber, and needs 42. A 3 on a 14 scores as much "
            "as a 13 does, but wastes the tower: count the room that a build leaves."
        )


class _Grabber:
    """The lesson's own bot."""

    def choose(self, state: State) -> Bid | Build:
        actions: list[Any] = list(state.legal_actions())
        if state.phase == "bid":
            return Bid(max((bid.amount for bid in actions if bid.amount <= 3), default=0))
        best: Build = max(actions, key=lambda b: state.apply(b).scores()[state.to_move or 0])
        return best


# 3. Solving an auction


@_exercise
def first_bid(answer: Any) -> Faults:
    reasons = {
        0: "After a pass, seat 1 takes 2 cards, which costs seat 0 six points.",
        1: "Seat 1 would still take its favourite, 2 cards.",
        2: "That is best for seat 0 only if it stands, and seat 1 would rather bid 3 than let it.",
    }
    if answer != 3:
        yield reasons.get(answer, "Answer with a number from 0 to 3.")


@_exercise
def paranoid(answer: Any) -> Faults:
    cases = [
        ([[(1, 5, 0), (4, 0, 0)], [(2, 0, 0), (3, 9, 0)]], 2),
        ([[[(7, 0, 0), (0, 0, 1)], [(5, 1, 1), (6, 0, 2)]], [[(-1, 0, 0)]]], 0),
        ([[[[(3, 0, 0), (8, 0, 0)]]]], 8),
    ]
    for tree, right in cases:
        hint = "Seat 0 takes the largest value, and seats 1 and 2 the smallest, in turn."
        yield from _compare(answer, (tree, 0), right, hint)


# 4. Rollouts and bandits


@_exercise
def epsilon_greedy(answer: Any) -> Faults:
    rng = np.random.default_rng(0)
    wins, pulls = np.array([30.0, 8.0, 2.0, 1.0]), np.array([100, 10, 10, 10])
    picks = np.bincount([answer(wins, pulls, 0.2, rng) for _ in range(2000)], minlength=4) / 2000
    if picks.argmax() != 1:
        yield f"It prefers arm {picks.argmax()}. Compare wins per pull, not wins: that is arm 1."
    if not np.allclose(picks, [0.05, 0.85, 0.05, 0.05], atol=0.03):
        yield f"With epsilon 0.2 its shares are {picks}. One pull in five goes to any of the arms."


@_exercise
def regret(answer: Any) -> Faults:
    hint = "Each pull of an arm loses the gap between its chance and the best one."
    for chances, pulls, right in [([0.5, 0.7], [10, 90], 2), ([0.6, 0.1, 0.4], [5, 2, 10], 3)]:
        yield from _compare(answer, (np.array(chances), np.array(pulls)), right, hint)


# 5. MCTS


def _node(visits: int, wins: list[float], **children: Any) -> SimpleNamespace:
    return SimpleNamespace(visits=visits, wins=np.array(wins), children=children)


@_exercise
def principal_line(answer: Any) -> Faults:
    reply = _node(7, [3, 4], c=_node(2, [2, 0]), d=_node(4, [1, 3]))
    root = _node(10, [5, 5], a=_node(3, [3, 0]), b=reply)
    if (given := answer(root)) != ["b", "d"]:
        yield (
            "Where a has 3 visits and b 7, and b's children c and d have 2 and 4, the line is "
            f"['b', 'd'], not {given!r}. Follow visits, not wins, until a node has no children."
        )


@_exercise
def by_margin(answer: Any) -> Faults:
    ends = [list(_states(seed, players))[-1] for seed, players in [(1, 2), (2, 3), (3, 4)]]
    for state in ends:
        while state.phase != "over":
            state = state.apply(next(state.legal_actions()))
        scores = state.scores()
        leads = np.array([s - max(scores[:i] + scores[i + 1 :]) for i, s in enumerate(scores)])
        right, given = 1 / (1 + np.exp(-leads / 10)), answer(state)
        if np.shape(given) != right.shape or not np.allclose(given, right):
            yield (
                f"Scores of {scores} should give {right.round(3)}, not {given}. "
                "Each lead is over the best of the other seats."
            )


# 6. Why textbook MCTS fails


@_exercise
def wants_new_child(answer: Any) -> Faults:
    for children, visits, right in [(0, 0, True), (3, 3, True), (4, 3, False), (20, 99, False)]:
        if bool(answer(children, visits)) != right:
            yield (
                f"With {children} children and {visits} visits it should be {right}: "
                f"the limit is 2 * sqrt(visits + 1) = {2 * math.sqrt(visits + 1):g}."
            )


@_exercise
def shared_deal(answer: Any) -> Faults:
    pile = State().draw_pile
    deals = [answer(pile, sample) for sample in range(40)]
    if any(len(set(deal) & set(pile)) != 5 or len(deal) != 5 for deal in deals):
        yield "A deal is five different cards of the pile."
    if len({card for deal in deals for card in deal}) < 50:
        yield "Forty samples should deal most of the deck between them. Does `sample` count?"
    for sample, deal in enumerate(deals):
        smaller = [card for card in reversed(pile) if card in deal or card[-1] != "3"]
        if set(answer(smaller, sample)) != set(deal):
            yield (
                "Taking other cards out of the pile changed the deal. Give each card a rank "
                "that depends on the card and the sample alone, and deal the five lowest."
            )


# 7. Learning


@_exercise
def lambda_targets(answer: Any) -> Faults:
    hint = "Work backwards: a target is (1 - lam) * the next forecast + lam * the next target."
    for lam, right in [(0, [0.6, 0.2, 1]), (1, [1, 1, 1]), (0.5, [0.6, 0.6, 1])]:
        yield from _compare(answer, ([0.5, 0.6, 0.2], 1, lam), right, hint)


@_exercise
def brier(answer: Any) -> Faults:
    hint = "It is the mean, not the sum, of (forecast - result) squared."
    for forecasts, results, right in [
        ([0.5, 0.5], [0, 1], 0.25),
        ([0.9, 0.2, 1], [1, 1, 1], 0.65 / 3),
    ]:
        yield from _compare(answer, (np.array(forecasts), np.array(results)), right, hint)


# 8. What depth buys


@_exercise
def elo(answer: Any) -> Faults:
    hint = "Odds of 10 to 1 are 400 Elo, and the logarithm is to base 10."
    for share, right in [(0.5, 0), (10 / 11, 400), (0.4, -70.44)]:
        yield from _compare(answer, (share,), right, hint)


@_exercise
def false_alarm(answer: Any) -> Faults:
    hint = "Find the chance that every one of the intervals covers the truth, and take it from 1."
    for matches in (1, 6, 20):
        yield from _compare(answer, (matches,), 1 - 0.95**matches, hint)


# 9. Cython


@_exercise
def overall_speedup(answer: Any) -> Faults:
    hint = "The new time is the untouched share, plus the other share divided by its speed-up."
    for share, factor in [(0.5, 2), (0.9, 100), (0.2, 1000)]:
        yield from _compare(answer, (share, factor), 1 / (1 - share + share / factor), hint)


@_exercise
def count_fitting(answer: Any) -> Faults:
    for top, values in [(7, [1, 6, 9, 12]), (8, [0, 9, 15]), (0, [3, 9]), (15, [0, 8, 14])]:
        bits, right = sum(1 << value for value in values), sum(fits(v, top) for v in values)
        yield from _compare(answer, (top, bits), right, f"Those bits are the values {values}.")
    if inspect.isfunction(answer):
        yield "The counts are right, but this is still Python: keep `%%cython` as the first line."
