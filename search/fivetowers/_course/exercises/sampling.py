"""Lessons 4 to 6: bandits, and Monte Carlo tree search."""

import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..._drawing.svg import clipped
from ..._names import counted
from ..._rules.actions import Action, Deal
from ..._rules.game import Game
from ..._rules.state import State
from ..trials import Faults, call, compare, shown, whole
from .first_steps import random_game

PULLS = 2000
_NOT_NODES = "Those are the right nodes: give their actions, which are the keys of `children`."


def regret(answer: Any) -> Faults:
    rng = np.random.default_rng(0)
    inputs = [(rng.random(n).round(2), rng.integers(0, 50, n)) for n in (2, 3, 4, 6) * 8]
    mistakes = {
        "Measure from the best arm's chance, not from 1.": lambda c, n: ((1 - c) * n).sum(),
        "Add the losses up, and do not average them.": lambda c, n: ((c.max() - c) * n).mean(),
        "Each pull of an arm loses its gap again.": lambda c, _: (c.max() - c).sum(),
    }
    yield from compare(answer, lambda c, n: ((c.max() - c) * n).sum(), inputs, mistakes)


def epsilon_greedy(answer: Any) -> Faults:
    rng = np.random.default_rng(0)
    machines = [([30, 8, 2, 1], [100, 10, 10, 10]), ([9, 40, 3], [10, 80, 9]), ([5, 1], [20, 2])]
    for (wins, pulls), epsilon in ((m, e) for e in (0, 0.2, 0.6, 1) for m in machines):
        given, arms = f"With wins {wins}, pulls {pulls} and epsilon {epsilon}", len(wins)
        picks = [
            call(answer, np.array(wins, float), np.array(pulls), epsilon, rng, given=given)
            for _ in range(PULLS if epsilon else 200)
        ]
        for pick in picks:
            if whole(pick) not in range(arms):
                yield f"{given}, it gives {shown(pick)}, which is not the index of an arm."
                return
        shares = np.bincount(np.array(picks, int), minlength=arms) / len(picks)
        right = epsilon / arms + (1 - epsilon) * np.eye(arms)[np.argmax(np.divide(wins, pulls))]
        if (abs(shares - right) > 4.5 * np.sqrt(right * (1 - right) / len(picks)) + 1e-9).any():
            by_wins = not epsilon and shares[np.argmax(wins)] == 1
            hint = " Compare wins per pull, not wins." * bool(by_wins)
            yield (
                f"{given}, its shares of the arms are {shown(shares.round(2))}, where about "
                f"{shown(right.round(2))} is right.{hint}"
            )
            return


@dataclass(repr=False, eq=False)
class _Node:
    """As in the lesson."""

    state: State
    children: dict[Action, "_Node"]
    visits: int
    wins: NDArray[np.float64]
    untried: list[Action]

    def __repr__(self) -> str:
        return f"<a node with {counted(self.visits, 'visit')}>"

    def outline(self) -> str:
        parts = (
            f"{action}: {counted(child.visits, 'visit')}{child.outline()}"
            for action, child in self.children.items()
        )
        return f" ({'; '.join(parts)})" if self.children else ""


def _random_tree(state: State, depth: int, rng: np.random.Generator) -> _Node:
    actions = dict.fromkeys(state.random_action(rng) for _ in range(3 if depth else 0))
    children: dict[Action, _Node] = {}
    for action in actions:
        child = _random_tree(state.apply(action), depth - 1, rng)
        child.visits += int(rng.integers(8))
        while child.visits in [each.visits for each in children.values()]:  # no ties
            child.visits += 1
        share = rng.random()
        child.wins = np.round(child.visits * np.array([share, 1 - share]))
        children[action] = child
    visits = 1 + sum(child.visits for child in children.values())
    return _Node(state, children, visits, np.full(2, visits / 2), [])


def principal_line(answer: Any) -> Faults:
    def following(key: Callable[[_Node, _Node], float]) -> Callable[[_Node], list[Action]]:
        def line(node: _Node) -> list[Action]:
            if not node.children:
                return []
            action = max(node.children, key=lambda each: key(node, node.children[each]))
            return [action, *line(node.children[action])]

        return line

    def agree(found: Any, right: list[Any]) -> bool:
        def plain(line: Iterable[Any]) -> list[Any]:
            return [each.state if isinstance(each, _Node) else each for each in line]

        return isinstance(found, list | tuple) and plain(found) == plain(right)

    def describe(node: _Node) -> str:
        outline = clipped(node.outline(), 400)
        return f"For a tree with the children{outline}" if node.children else "For a leaf"

    def nodes(node: _Node) -> list[_Node]:
        """Those of the right line, with its root."""
        line = [node]
        for action in right(node):
            line.append(line[-1].children[action])
        return line

    rng, right = np.random.default_rng(0), following(lambda _, child: child.visits)
    inputs = [(_random_tree(Game(2, 0).state, depth, rng),) for depth in (1, 2, 0, 3, 4) * 5]
    mistakes: dict[str, Callable[..., Any]] = {
        "Follow visits, not wins.": following(lambda _, child: child.wins[0]),
        "Go on until a node has no children.": lambda node: right(node)[:1],
        "That line is backwards.": lambda node: right(node)[::-1],
        _NOT_NODES: lambda node: nodes(node)[1:],
        f"{_NOT_NODES} The root has none.": nodes,
    }
    yield from compare(answer, right, inputs, mistakes, agree=agree, describe=describe)


def by_margin(answer: Any) -> Faults:
    def over(rival: Callable[[list[int], int], int]) -> Callable[[State], Any]:
        def squashed(state: State) -> Any:
            scores = state.scores()
            leads = [score - rival(scores, seat) for seat, score in enumerate(scores)]
            return 1 / (1 + np.exp(-np.array(leads) / 10))

        return squashed

    # Random players score little, so many of these games have ties, at the top too.
    inputs = [([*random_game(seed, 2 + seed % 4)][-1],) for seed in range(80)]
    mistakes = {
        "The winner's lead is over the best of the other seats.": over(lambda s, _: max(s)),
        "A seat with the same score is another seat all the same.": over(
            lambda s, seat: max((each for each in s if each != s[seat]), default=s[seat])
        ),
    }
    right = over(lambda scores, seat: max(scores[:seat] + scores[seat + 1 :]))
    yield from compare(
        answer, right, inputs, mistakes, describe=lambda state: f"For the scores {state.scores()}"
    )


def wants_new_child(answer: Any) -> Faults:
    inputs = [(children, visits) for visits in (*range(40), 99, 899) for children in range(64)]
    mistakes: dict[str, Callable[..., Any]] = {
        "At the limit itself, it has enough.": lambda c, v: c <= 2 * math.sqrt(v + 1),
        "Add 1 to the visits before taking the root.": lambda c, v: c < 2 * math.sqrt(v),
        "The limit grows with the square root.": lambda c, v: c < 2 * (v + 1),
    }
    yield from compare(answer, lambda c, v: c < 2 * math.sqrt(v + 1), inputs, mistakes)


def shared_deal(answer: Any) -> Faults:
    def deal(pile: list[str], sample: int) -> Any:
        given = f"For a pile of {len(pile)} cards and sample {sample}"
        found = call(answer, list(pile), sample, given=given)
        cards = found.cards if isinstance(found, Deal) else found
        return sorted(map(str, cards)) if isinstance(cards, Iterable) else found

    deck, rng = State().draw_pile, np.random.default_rng(0)
    deals = [deal(deck, sample) for sample in range(40)]
    for sample, cards in enumerate(deals):
        if not isinstance(cards, list) or not len(cards) == len(set(cards) & set(deck)) == 5:
            yield f"Sample {sample} gives {shown(cards)}, but a deal is five cards of the pile."
            return
    if len({tuple(cards) for cards in deals}) == 1:
        yield "Every sample gives the same deal. Does `sample` count?"
    if (count := len({card for cards in deals for card in cards})) < 60:
        yield f"Forty samples dealt only {count} different cards, where chance would deal about 74."
    for sample, cards in enumerate(deals):
        if deal(deck, sample) != cards:
            yield f"Sample {sample} gave two different deals from the same pile."
        smaller = [card for card in reversed(deck) if card in cards or rng.random() < 0.6]
        if (other := deal(smaller, sample)) != cards:
            yield (
                f"Sample {sample} gives {cards}. With other cards taken out, and the pile in "
                f"another order, it gives {other}. A card's luck must not depend on the pile."
            )
        rest = [card for card in deck if card not in cards]
        if not set(other := deal(rest, sample)) <= set(rest):
            yield f"Sample {sample} gives {other}, even from a pile that lacks some of those cards."
