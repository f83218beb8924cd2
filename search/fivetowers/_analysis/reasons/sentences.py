"""Advice in a player's words. Nothing is worked out here: each claim comes from a fact."""

import math
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from typing import get_args

from ..._names import card_number, counted, split_card, spoken
from ..._rules.actions import STEP_KINDS, Action, Bid, Build, Step, StepKind
from ..._search.results import Analysis, RankedMove
from .alternatives import Choice, is_close
from .differences import Ending, Tower, towers_that_differ
from .facts import Fact, Gain, TearDown, without

ORDERS = {"pay": "pay", "tear": "tear down", "place": "build", "recover": "recover"}
CHANGED_MIND = "A longer search has changed its mind since the bid"
NO_CHOICE = "There is no other choice"
# How a build differs from the advised one: by a step that only it has, or only the advised one.
_DEEDS: tuple[tuple[StepKind, bool, str], ...] = (
    ("place", True, "taking"),
    ("tear", True, "tearing down"),
    ("pay", True, "paying with"),
    ("tear", False, "keeping"),
    ("pay", False, "keeping"),
    ("place", False, "leaving out"),
    ("recover", True, "recovering"),
    ("recover", False, "not recovering"),
)


class Voice:
    """It speaks to the player in `seat`."""

    def __init__(self, seat: int, names: Sequence[str]) -> None:
        self._seat = seat
        self.names = ["your rival" if name == "You" else name for name in names]
        self.names[seat] = "you"

    def order(self, advised: Choice, is_moot: bool) -> str:
        """What to do. A moot choice is expected to end as its alternative does."""
        action, ending, _ = advised
        if isinstance(action, Build):
            return build_words(action.steps)
        assert isinstance(action, Bid)
        if ending.buyer is None or not action.amount:
            return "pass"
        if ending.buyer != self._seat:
            price = f"so that {self.names[ending.buyer]} must bid at least {action.amount + 1}"
            aim = "in case nobody bids more" if is_moot else f"{price} to build"
            return f"bid {action.amount}, {aim}"
        paid, torn, taken, recovered = (ending.moved(kind, self._seat) for kind in STEP_KINDS)
        words = [f"bid {action.amount}", *([f"for {listed(taken)}"] if taken else [])]
        words += [f"paying with {listed(paid)}"] if paid else []
        words += [f"after tearing down {listed(torn)}"] if torn else []
        return ", ".join(words + ([f"and recover {listed(recovered)}"] if recovered else []))

    def comparison(self, fact: Fact, advised: Choice, other: Choice, gain: int) -> str:
        """`gain` is what the tower's owner scores in the other ending, if that is a rival."""
        is_gain, seat = fact.kind in get_args(Gain), fact.tower.seat if fact.tower else self._seat
        words = _fact_words(fact, "your" if seat == self._seat else "their")
        if seat != self._seat:
            points = f"score {counted(gain, 'point')} in all, and " if is_gain and gain > 0 else ""
            move = _noun((other if is_gain else advised).action)
            return f"After {move}, {self.names[seat]} would probably {points}{words}"
        if fact.strength == "forced":
            return f"Every build for {_noun(other.action)} would {words}"
        gap = self._gap(advised, other)
        if is_gain:
            rest = _gap_words(gap) + ", but miss that" * (gap > 0) if gap else "miss that"
            return f"That way you {words}; {self._subject(advised, other)} would {rest}"
        subject = self._subject(advised, other, fact.tower.suit if fact.tower else "")
        points = f"{_gap_words(gap)}, {'but' if gap > 0 else 'and'} " if gap else ""
        return f"{capitalised(subject)} would {points}{words}"

    def plain_comparison(self, advised: Choice, other: Choice, highest_bid: int) -> str:
        """For when no fact about a tower favours the advice."""
        ours, theirs = advised.ending, other.ending
        if ours.after == theirs.after and ours.buyer is not None:
            is_beyond = ours.won is not None and max(ours.won.bids) > highest_bid
            limit = f", and the most that you can bid is {highest_bid}" * is_beyond
            return f"Either way, {self.outcome(ours._replace(is_sure=False))}{limit}"
        if (gap := self._gap(advised, other)) < 0:
            return f"{capitalised(self._subject(advised, other))} would {_gap_words(gap)}"
        towers = towers_that_differ(ours.after, theirs.after)
        owners = [self._towers(list(own)) for _, own in groupby(towers, lambda tower: tower.seat)]
        return f"The two moves differ in {', and in '.join(owners) or 'no tower'}"

    def outcome(self, ending: Ending) -> str:
        """Who wins the bidding, and with what."""
        would = "would" if ending.is_sure else "would probably"
        if ending.won is None or ending.buyer is None:
            return f"nobody {would} build"
        return f"{self.names[ending.buyer]} {would} win the bidding with {max(ending.won.bids)}"

    def label(self, advised: Choice, other: Choice) -> str:
        """What tells a move from the other alternatives."""
        if isinstance(other.action, Bid):
            return capitalised(str(other.action))
        return capitalised(", ".join(self._deeds(advised.ending, other.ending, "")))

    def _subject(self, advised: Choice, other: Choice, suit: str = "") -> str:
        """The alternative. A bid is never named without its build, as it may have others."""
        action, ending, _ = other
        if action == Bid(0):
            return "passing"
        bidding = f"bidding {action.amount}" if isinstance(action, Bid) else ""
        if ending.buyer is not None and ending.buyer != self._seat:
            return f"{bidding}, if {self.names[ending.buyer]} outbids you as expected,"
        deed = next(self._deeds(advised.ending, ending, suit))
        return f"{bidding} and {deed}" if bidding else f"the other build, {deed},"

    def _deeds(self, ours: Ending, theirs: Ending, suit: str) -> Iterator[str]:
        seat, is_told = self._seat, False
        for kind, is_theirs, verb in _DEEDS:
            one, other = (theirs, ours) if is_theirs else (ours, theirs)
            cards = self._only(one, other, kind)
            if verb == "keeping":
                cards = without(cards, other.moved("pay", seat) + other.moved("tear", seat))
            elif kind == "recover":  # a card that only one build tears down is told of already
                cards = without(cards, self._only(one, other, "tear"))
            if of_suit := [card for card in cards if card.startswith(suit)]:
                is_told = True
                if verb == "tearing down" and of_suit[0] in theirs.moved("recover", seat):
                    verb += " and recovering"
                yield f"{verb} {listed(of_suit)}"
        if not is_told:
            yield "stacking the cards another way"

    def _only(self, one: Ending, other: Ending, kind: StepKind) -> tuple[str, ...]:
        return without(one.moved(kind, self._seat), other.moved(kind, self._seat))

    def _gap(self, advised: Choice, other: Choice) -> int:
        return other.ending.after.scores()[self._seat] - advised.ending.after.scores()[self._seat]

    def _towers(self, towers: Sequence[Tower]) -> str:
        whose = "your" if towers[0].seat == self._seat else f"{self.names[towers[0].seat]}'s"
        return f"{whose} {joined(tower.suit for tower in towers)} tower{'s' * (len(towers) > 1)}"


def headline(order: str, analysis: Analysis, other: RankedMove | None, is_advice: bool) -> str:
    best, proof = analysis.moves[0], _proven_result(analysis)
    close = other is not None and is_close(best, other)
    if is_advice or other is None:
        return capitalised(order) + (proof or (", though it is a close call" if close else ""))
    if close:
        return f"That is about as good as the best move, which is to {order}{proof}"
    gain = best.win - other.win
    chance = f": that adds {gain:.0%} to your chance to win" if gain >= 0.005 else ""
    return f"It is better to {order}{proof or chance}"


def tear_down_words(tear: TearDown, tells_room: bool) -> str:
    (suit, value), (fitting, coming, before) = split_card(tear.card), tear.room
    does = f"uncovers {listed([tear.uncovered])}" if tear.uncovered else "empties that tower"
    words = f"Tearing down {listed([tear.card])}"
    words += f" is for later rounds: it {does}" if tear.is_for_later and coming else f" {does}"
    if tear.admitted:
        words += f", so that {listed([tear.admitted])} fits"
    elif fitting > before:
        room = f", and makes room for {_share(fitting, coming, suit)}, up from {before}"
        words += room * tells_room
    elif tear.can_return and not tear.is_recovered:
        base = "any card but a 0" if value == 9 else "any higher card"
        words += f", and a later scrap card can bring {listed([tear.card])} back, on top of {base}"
    elif tear.deeper:
        words += f", which another tear-down can remove to reach {listed([tear.deeper])}"
    return words + f", and then you recover {listed([tear.card])}" * tear.is_recovered


def _fact_words(fact: Fact, whose: str) -> str:
    """They follow "you" or "would"."""
    suit, cards = fact.tower.suit if fact.tower else "", fact.cards
    tower = f"{whose} {suit} tower"
    match fact.kind, fact.figures:
        case "caps", (height,):
            doubled = f"its {counted(height, 'card')} for {counted(height, 'extra point')}"
            return f"cap {tower} with {listed(cards)}, doubling {doubled}"
        case "pairs", _:
            return f"pair {listed(cards)} in {whose} towers, for 3 points"
        case "unpairs", _:
            return f"break up {whose} pair of {listed(cards)}, which is worth 3 points"
        case "awaits", _:
            pair = f"{listed(cards[:1])} ready to pair with {listed(cards[1:])}"
            return f"have {pair}, which is still to come"
        case (("recovers" | "litters"), (cost, otherwise)):
            verb, where = ("recover", "from") if fact.kind == "recovers" else ("put", "in")
            costs = f"which then costs {counted(cost, 'point')} instead of {otherwise}"
            return f"{verb} {listed(cards)} {where} {whose} rubble, {costs}"
        case (("shortens" | "spends"), (height, otherwise)):
            use = ", leaving fewer to pay for later bids" * (fact.kind == "spends")
            return f"cut {tower} to {counted(height, 'card')} instead of {otherwise}{use}"
        case "tucks", _:
            return f"add {listed(cards)} to {tower}, where the cap doubles each card"
        case "saves", _:
            return f"add {listed(cards)} to {tower}, whose cards can pay for later bids"
        case "adds", figures:
            return f"add {listed(cards)} to {tower}{_price_in_room(suit, *figures)}"
        case "closes", (coming,):
            return f"close {tower} with {listed(cards)}, with {_coming(coming, suit)}"
        case "opens", (fitting, coming, *otherwise):
            return f"open {tower} to {_share(fitting, coming, suit)}, {_against(*otherwise)}"
        case "narrows", (fitting, coming, *otherwise):
            few = f"room for {'only ' * (fitting > 0)}{_share(fitting, coming, suit)}"
            if not cards:
                return f"leave {few}, on top or beneath, {_against(*otherwise)}"
            base = listed(cards[1:]) if cards[1:] else "an empty tower"
            return f"leave {listed(cards[:1])} on top, with {few}, {_against(*otherwise)} on {base}"
        case "reorders", (0,):
            return "cost you the first bid of the next round, which others have to beat"
        case _:
            return "cost you the last bid of the next round, when you know the bid to beat"


def _price_in_room(suit: str, shut_out: int | None = None, coming: int = 0) -> str:
    if shut_out is None:
        return ""
    if not coming:
        return f", with no {suit} card still to come"
    if not shut_out:
        return " at no cost in room"
    if 2 * shut_out > coming:
        return ""
    return f", losing room for only {_share(shut_out, coming, suit)}"


def _proven_result(analysis: Analysis) -> str:
    best = analysis.moves[0]
    if not analysis.proven:
        return ""
    if math.isclose(best.win, 1):
        return ": that is a proven win"
    if best.win > 0 and best.margin == 0:
        return ": that is a proven tie"
    return ": the game is lost against best play, but this loses by least" if not best.win else ""


def _gap_words(gap: int) -> str:
    return f"score {counted(abs(gap), 'point')} {'more' if gap > 0 else 'less'} now"


def _coming(count: int, suit: str) -> str:
    return f"{counted(count, f'{suit} card')} still to come"


def _share(part: int, coming: int, suit: str) -> str:
    return f"{part or 'none'} of the {_coming(coming, suit)}"


def _against(part: int, coming: int) -> str:
    """The other ending has its own count, as the cards that it leaves on display come again."""
    return f"against {part} of {coming}"


def _noun(bid: Action) -> str:
    assert isinstance(bid, Bid)
    return f"a bid of {bid.amount}" if bid.amount else "a pass"


def build_words(steps: Sequence[Step]) -> str:
    runs = [
        f"{ORDERS[kind]} {joined(listed([s.card]) + ' (beneath)' * s.beneath for s in run)}"
        for kind, run in groupby(steps, lambda step: step.kind)
    ]
    return ", then ".join(runs)


def listed(cards: Iterable[str]) -> str:
    """Such as "scary 15, scary 14 and scrap 1"."""
    return joined([spoken(card_number(card)) for card in cards])


def joined(phrases: Iterable[str]) -> str:
    *others, last = phrases
    return f"{', '.join(others)} and {last}" if others else last


def capitalised(words: str) -> str:
    return words[:1].upper() + words[1:]
