"""Advice in a player's words: what to do, and the main reason that it beats the alternative."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import groupby

from ..._names import SUITS
from ..._rules.actions import Action, Bid, Build, Step
from ..._rules.state import State
from ..._search.results import Analysis, RankedMove
from .differences import Differences, Ending, Part, Tower
from .facts import Versions, cards_to_come, joined, listed, room

CLOSE_WIN, CLOSE_POINTS = 0.01, 0.75  # a move that loses less of both is about as good
ORDERS = {"pay": "pay", "tear": "tear down", "place": "build", "recover": "recover"}


@dataclass(frozen=True)
class Reason:
    text: str
    advice: Action
    alternative: Action | None
    cards: tuple[str, ...]  # that the advice moves
    noted: tuple[str, ...]  # the other cards that the reason names
    figures: list[list[str]]  # a table, whose first row is its head


class Reasoner:
    """For the moves of one position. It speaks to the player to move."""

    def __init__(self, differences: Differences, names: Sequence[str], trusts_lines: bool) -> None:
        self._differences, self._trusts_lines = differences, trusts_lines
        self._state, self._seat = differences.state, differences.seat
        self._names = ["your rival" if name == "You" else name for name in names]

    def reason(
        self,
        move: RankedMove,
        analysis: Analysis,
        played: RankedMove | None = None,
        choose_build: Callable[[State], Action] | None = None,
    ) -> Reason:
        """The best move is set against `move`, or else `played`, or else the most tempting.

        `choose_build` is how the build will be advised later, so that a bid names the same one.
        """
        best = analysis.moves[0]
        ours = self.ending(best)
        if choose_build and ours.won and ours.won != self._state and ours.buyer == self._seat:
            bids = [Bid(amount) for amount in ours.won.bids[len(self._state.bids) :]]
            ours = self._differences.ending((*bids, choose_build(ours.won)))
        own = next((m for m in (move, played) if m and m.action != best.action), None)
        other = own or self._most_tempting(analysis, ours)
        noted: tuple[str, ...] = ()
        is_moot = other is None or self.ending(other).after == ours.after
        if other is None or is_moot:
            why, noted = self._no_difference(analysis, ours, other)
        else:
            label = _label(other.action, own is not None, self._scores_more(other, ours))
            part = self._main_part(ours, other)
            if part.worth > 0:
                why, noted = self._words_for(part, label)
            else:
                why = _unseen_difference(best, other, label)
        order, is_advice = self._order(best.action, ours, is_moot), move.action == best.action
        cards = tuple(s.card for s in ours.build.steps) if ours.build else ()
        cards = cards if ours.buyer == self._seat else ()
        return Reason(
            f"{_headline(order, analysis, other, is_advice)}. {why}.",
            best.action,
            other.action if other else None,
            cards,
            tuple(card for card in noted if card not in cards),
            self._figures([(best, ours), *([(other, self.ending(other))] if other else [])]),
        )

    def ending(self, move: RankedMove) -> Ending:
        return self._differences.ending(move.line if self._trusts_lines else (move.action,))

    def _most_tempting(self, analysis: Analysis, ours: Ending) -> RankedMove | None:
        """A move that is about as good, or else the best of those that score more at once.

        One whose drawback shows on the cards comes before one where only the search finds it.
        """
        best, *others = analysis.moves
        others = [move for move in others[:8] if self.ending(move).after != ours.after]
        others.sort(key=lambda move: not (is_close(best, move) or self._scores_more(move, ours)))
        telling = (m for m in others if is_close(best, m) or self._main_part(ours, m).worth > 0)
        return next(telling, others[0] if others else None)

    def _main_part(self, ours: Ending, other: RankedMove) -> Part:
        return self._differences.parts(ours, self.ending(other))[0]

    def _scores_more(self, move: RankedMove, ours: Ending) -> bool:
        return self.ending(move).after.scores()[self._seat] > ours.after.scores()[self._seat]

    def _order(self, action: Action, ending: Ending, is_moot: bool) -> str:
        """What to do. A moot choice is expected to end as its alternative does."""
        if isinstance(action, Build):
            return build_words(action.steps)
        assert isinstance(action, Bid)
        if ending.won is None or ending.build is None or ending.buyer is None:
            return "pass"
        rival = self._names[ending.buyer]
        if not action.amount:
            return f"pass, and let {rival} build"
        if ending.buyer != self._seat:
            aim = "in case nobody bids more" if is_moot else f"so that {rival} has to bid more"
            return f"bid {action.amount}, {aim}"
        paid, torn, taken, recovered = (_cards_in(ending.build, kind) for kind in ORDERS)
        words = [f"bid {action.amount}", *([f"for {listed(taken)}"] if taken else [])]
        words += [f"paying with {listed(paid)}"] if paid else []
        words += [f"after tearing down {listed(torn)}"] if torn else []
        return ", ".join(words + ([f"and recover {listed(recovered)}"] if recovered else []))

    def _no_difference(
        self, analysis: Analysis, ours: Ending, other: RankedMove | None
    ) -> tuple[str, tuple[str, ...]]:
        if len(analysis.moves) == 1:
            return "There is no other choice", ()
        if ours.buyer is None or ours.build is None:
            return "Nobody is expected to bid", ()
        if ours.buyer == self._seat:
            return "No other move leads anywhere else", ()
        wanted = _cards_in(ours.build, "place")
        words = f"{_capitalised(self._names[ours.buyer])} is likely to outbid you anyway"
        return words + (f", to get {listed(wanted)}" if wanted else ""), wanted

    def _words_for(self, part: Part, other: str) -> tuple[str, tuple[str, ...]]:
        """A sentence, and the cards that it names."""
        if part.tower is None:
            return f"Unlike {other}, it {self._order_words(part)}", ()
        is_own = part.tower.seat == self._seat
        better, worse = (part.first, part.second) if is_own else (part.second, part.first)
        versions = Versions(part.tower, self._state, better, worse, "your" if is_own else "their")
        fact = versions.main_fact(part.points)
        who, verb = "you" if is_own else self._names[part.tower.seat], ("make", "let")[fact.is_gain]
        if fact.is_gain == is_own:
            return f"Unlike {other}, it {verb}s {who} {fact.words}", fact.cards
        return f"{_capitalised(other)} would {verb} {who} {fact.words}", fact.cards

    def _order_words(self, part: Part) -> str:
        place, before = ((self._seat - s.starter) % s.players for s in (part.first, part.second))
        if place == 0:
            return "lets you bid first next round, when a bid of 5 is hard to beat"
        if place == part.first.players - 1:
            return "lets you bid last next round, when you know the bid to beat"
        return f"lets you bid {'earlier' if place < before else 'later'} next round"

    def _figures(self, columns: Sequence[tuple[RankedMove, Ending]]) -> list[list[str]]:
        state, seat, coming = self._state, self._seat, cards_to_come(self._state)
        heads = ["", "Chance to win", "Your points this round"]
        heads += [f"Cards that fit, of {len(coming)} to come"] * bool(coming)
        table = [heads]
        for index, (move, (after, _, _)) in enumerate(columns):
            name = str(move.action) if state.phase == "bid" else ("best", "other")[index] + " build"
            points = after.scores()[seat] - state.scores()[seat]
            fitting = sum(room(after, Tower(seat, suit), coming) for suit in SUITS)
            table.append([name, f"{move.win:z.0%}", str(points), str(fitting)][: len(heads)])
        return [list(row) for row in zip(*table, strict=True)]


def is_close(best: RankedMove, other: RankedMove) -> bool:
    return best.win - other.win < CLOSE_WIN and best.margin - other.margin < CLOSE_POINTS


def _headline(order: str, analysis: Analysis, other: RankedMove | None, is_advice: bool) -> str:
    best, proof = analysis.moves[0], _proven_result(analysis)
    close = other is not None and is_close(best, other)
    if is_advice:
        return _capitalised(order) + (proof or (", though it is a close call" if close else ""))
    assert other is not None
    if close:
        return f"That is about as good as the best move, which is to {order}{proof}"
    gain = best.win - other.win
    chance = f", which adds {gain:.0%} to your chance to win" if gain >= 0.005 else ""
    return f"It is better to {order}{proof or chance}"


def _unseen_difference(best: RankedMove, other: RankedMove, label: str) -> str:
    """For when no tower favours the best move."""
    if is_close(best, other):
        return f"{_capitalised(label)} comes to much the same"
    return f"It looks no better than {label} yet, but does better as the game goes on"


def _cards_in(build: Build, kind: str) -> tuple[str, ...]:
    return tuple(step.card for step in build.steps if step.kind == kind)


def _proven_result(analysis: Analysis) -> str:
    best = analysis.moves[0]
    if not analysis.proven:
        return ""
    if math.isclose(best.win, 1):
        return ": that is a proven win"
    if best.win > 0 and best.margin == 0:
        return ": that is a proven tie"
    return ": the game is lost against best play, but this loses by least" if not best.win else ""


def _label(action: Action, is_own: bool, scores_more: bool) -> str:
    """What a reason calls the alternative."""
    if isinstance(action, Bid):
        return f"a bid of {action.amount}" if action.amount else "a pass"
    if is_own:
        return "that build"
    return "a build that scores more now" if scores_more else "the next best build"


def build_words(steps: Sequence[Step]) -> str:
    runs = [
        f"{ORDERS[kind]} {joined(listed([s.card]) + ' (beneath)' * s.beneath for s in run)}"
        for kind, run in groupby(steps, lambda step: step.kind)
    ]
    return ", then ".join(runs)


def _capitalised(words: str) -> str:
    return words[:1].upper() + words[1:]
