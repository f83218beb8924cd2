"""Advice in a player's words. Nothing is worked out here: each claim comes from a fact."""

import math
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from typing import get_args

from ..._names import card_number, counted, split_card, spoken
from ..._rules.actions import Action, Bid, Build, Step, StepKind
from ..._search.results import Analysis, RankedMove
from .alternatives import Choice, is_close
from .differences import Ending, Tower, towers_that_differ
from .facts import Awaited, Fact, Gain, TearDown, without

ORDERS = {"pay": "pay", "tear": "tear down", "place": "build", "recover": "recover"}
CHANGED_MIND = "A longer search has changed its mind since the bid"
NO_CHOICE = "There is no other choice"
NO_COMPARISON = "The bot has ranked no other move to compare it with"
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
_MOST_DEEDS, _MOST_CARDS = 2, 3  # an alternative that differs in more is left to its picture
_NOTABLE_GIFT = 4  # points that a rival is kept from
_EIGHT = 8  # it takes any card
_FINE_POINT = 1.5  # of the final lead: a tear-down that changes less matters little


class Voice:
    """It speaks to the player in `seat`."""

    def __init__(self, seat: int, names: Sequence[str]) -> None:
        self._seat = seat
        self.names = ["your rival" if name == "You" else name for name in names]
        self.names[seat] = "you"

    def order(self, advised: Choice, is_moot: bool) -> str:
        """What to do. A moot choice is expected to end as its alternative does."""
        action, ending = advised.action, advised.ending
        if isinstance(action, Build):
            return build_words(action.steps)
        assert isinstance(action, Bid)
        if ending.buyer is None or not action.amount:
            return "pass"
        if ending.buyer != self._seat:
            price = f", so that {self.names[ending.buyer]} must bid at least {action.amount + 1}"
            return f"bid {action.amount}{price * (not is_moot)}"
        assert ending.build is not None
        plan = build_words(ending.build.steps)
        is_plain = all(step.kind == "place" for step in ending.build.steps)
        aim = f"for {plan.removeprefix('build ')}" if is_plain else f"to {plan}"
        return f"bid {action.amount}, {aim}"

    def comparison(self, fact: Fact, advised: Choice, other: Choice, gain: int) -> str:
        """`gain` is what the tower's owner scores in the other ending, if that is a rival."""
        is_gain, seat = fact.kind in get_args(Gain), fact.tower.seat if fact.tower else self._seat
        doer = advised if is_gain == (seat == self._seat) else other
        whose = "your" if seat == self._seat else "their"
        words = _fact_words(fact, whose, doer.ending.moved("recover", seat))
        if seat != self._seat:
            points = f"gain {counted(gain, 'point')}, and " if is_gain and gain > 0 else ""
            move = _noun((other if is_gain else advised).action)
            return f"After {move}, {self.names[seat]} would probably {points}{words}"
        if fact.strength == "forced":
            return f"Every build for {_noun(other.action)} would {words}"
        gap = self._gap(advised, other)
        if is_gain:
            rest = _gap_words(gap) + ", but miss that" * (gap > 0) if gap else "miss that"
            return f"That way you {words}; {self._subject(advised, other)} would {rest}"
        subject = self._subject(advised, other)
        points = f"{_gap_words(gap)}, {'but' if gap > 0 else 'and'} " if gap else ""
        return f"{capitalised(subject)} would {points}{words}"

    def addition(self, fact: Fact, advised: Choice, other: Choice) -> str:
        """A second fact, about one's own towers."""
        is_gain = fact.kind in get_args(Gain)
        recovered = (advised if is_gain else other).ending.moved("recover", self._seat)
        subject = "You also" if is_gain else "The other move would also"
        return f"{subject} {_fact_words(fact, 'your', recovered)}"

    def either_way(self, ending: Ending, is_highest: bool) -> str:
        """For two bids that a rival is expected to beat alike."""
        limit = ", and you cannot bid more" * is_highest
        return (
            f"either way, {self.outcome(ending._replace(is_sure=False))}{limit}, so your bid "
            "matters only if they pass: choose it by what you would then have to build"
        )

    def plain_comparison(self, advised: Choice, other: Choice) -> str:
        """For when no fact about a tower favours the advice."""
        ours, theirs = advised.ending, other.ending
        if (gap := self._gap(advised, other)) < 0:
            return f"{capitalised(self._subject(advised, other))} would {_gap_words(gap)}"
        if (rival := theirs.buyer) is not None and rival != self._seat:
            gift = theirs.after.scores()[rival] - ours.after.scores()[rival]
            if gift > 0:
                scores = f"{self.names[rival]} would probably {_gap_words(gift)}"
                return f"After {_noun(other.action)}, {scores}"
        towers = towers_that_differ(ours.after, theirs.after)
        owners = [self._towers(list(own)) for _, own in groupby(towers, lambda tower: tower.seat)]
        return (
            f"No simple reason shows: the moves differ in {', and in '.join(owners) or 'no tower'}"
        )

    def denial(self, advised: Choice, other: Choice, is_main: bool = False) -> str | None:
        """What the advice keeps from a rival, if that is more than it scores."""
        ours, theirs = advised.ending, other.ending
        if (rival := theirs.buyer) is None or rival == self._seat or ours.buyer != self._seat:
            return None
        name, gift = self.names[rival], theirs.after.scores()[rival] - ours.after.scores()[rival]
        if gift < max(_NOTABLE_GIFT, abs(self._gap(advised, other))):
            return None
        if is_main:
            scores = f"would probably score {gift} points with them after {_noun(other.action)}"
            return f"That way you keep the cards from {name}, who {scores}"
        return f"Your bid also denies {name} a likely {gift} points"

    def mixed_blessing(self, advised: Choice, other: Choice, lost: int) -> str | None:
        """For a higher bid that would win, and lose so much room in all."""
        gap, rival = self._gap(advised, other), advised.ending.buyer
        if gap <= 0 or lost <= 1 or rival is None:
            return None
        trade = f"{_gap_words(gap)}, but cost room for {lost} cards"
        return (
            f"These cards are a mixed blessing: winning them with {_noun(other.action)} would "
            f"{trade}, so you can leave them to {self.names[rival]}"
        )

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
        return capitalised(", ".join(self._deeds(advised.ending, other.ending)))

    def _subject(self, advised: Choice, other: Choice) -> str:
        """It names all that the alternative does differently or none, so no part is misjudged."""
        action, ending = other.action, other.ending
        if action == Bid(0):
            return "passing"
        bidding = f"bidding {action.amount}" if isinstance(action, Bid) else ""
        if ending.buyer is not None and ending.buyer != self._seat:
            return f"{bidding}, if {self.names[ending.buyer]} outbids you as expected,"
        deeds = list(self._deeds(advised.ending, ending))
        cards = sum(word.rstrip(",").isdigit() for deed in deeds for word in deed.split())
        if len(deeds) > _MOST_DEEDS or cards > _MOST_CARDS:
            build = ", with its strongest build," if other.ranked else " as shown"
            return bidding + build if bidding else "the other build"
        told = " and ".join(deeds)
        return (
            f"{bidding} and {told}"
            if bidding and not deeds[1:]
            else f"{bidding or 'the other build'}, {told},"
        )

    def _deeds(self, ours: Ending, theirs: Ending) -> Iterator[str]:
        seat, is_told = self._seat, False
        for kind, is_theirs, verb in _DEEDS:
            one, other = (theirs, ours) if is_theirs else (ours, theirs)
            cards = self._only(one, other, kind)
            if verb == "keeping":
                cards = without(cards, other.moved("pay", seat) + other.moved("tear", seat))
            elif kind == "recover":  # a card that only one build tears down is told of already
                cards = without(cards, self._only(one, other, "tear"))
            if cards:
                is_told = True
                if verb == "tearing down" and cards[0] in theirs.moved("recover", seat):
                    verb += " and recovering"
                yield f"{verb} {listed(cards)}"
        if not is_told:
            yield "stacking the cards another way"

    def _only(self, one: Ending, other: Ending, kind: StepKind) -> tuple[str, ...]:
        return without(one.moved(kind, self._seat), other.moved(kind, self._seat))

    def _gap(self, advised: Choice, other: Choice) -> int:
        return other.ending.after.scores()[self._seat] - advised.ending.after.scores()[self._seat]

    def _towers(self, towers: Sequence[Tower]) -> str:
        whose = "your" if towers[0].seat == self._seat else f"{self.names[towers[0].seat]}'s"
        return f"{whose} {joined(tower.suit for tower in towers)} tower{'s' * (len(towers) > 1)}"


def headline(order: str, analysis: Analysis, own: RankedMove | None, percent: int) -> str:
    """`own` is a worse move that was asked about, and `percent` is the pictured gap to it."""
    best, proof = analysis.moves[0], _proven_result(analysis)
    if own is None:
        return capitalised(order) + proof
    if is_close(best, own):
        return f"That is about as good as the best move, which is to {order}{proof}"
    chance = f": that adds {percent}% to your chance to win" * (percent > 0)
    return f"It is better to {order}{proof or chance}"


def either_is_fine(other: Action, comparison: str) -> str:
    move = _noun(other) if isinstance(other, Bid) else "the other build"
    words = (comparison[0].lower() + comparison[1:]).removeprefix("no simple reason shows: ")
    words = words.replace("that way", "this way")
    return f"Either this or {move} is fine, as they end about equal; {words}"


def fallback_words(build: Build, is_risk: bool) -> str:
    """For a bid that a rival is expected to beat. `is_risk` if it is better that they do."""
    plan = build_words(build.steps)
    if is_risk:
        return f"You hope to be outbid, and the risk is that you are left to {plan}"
    return f"If nobody bids more, you win the bid after all, and can {plan}"


def with_discards(sentence: str, pile: int) -> str:
    """More cards to come than the draw `pile` holds would look like a slip."""
    return re.sub(
        r"(\d+) (\w+ )?cards? still to come",
        lambda found: found[0] + " (with the discards)" * (int(found[1]) > pile),
        sentence,
    )


def tear_down_words(tear: TearDown, is_told: bool, worth: float | None) -> str | None:
    """`is_told` if the room that it makes has been. It adds `worth` to the final lead."""
    card = listed([tear.card])
    words = f"Tearing down {card}"
    if tear.cost is None:
        if tear.covered and not tear.admitted:
            return f"{words} and recovering it keeps it on top, above {listed([tear.covered])}"
        words += (
            f" uncovers {listed([tear.uncovered])}" if tear.uncovered else " empties that tower"
        )
        words += f", so that {listed([tear.admitted])} fits" if tear.admitted else ""
        return words + f", and then you recover {card}" * tear.is_recovered
    if is_told and tear.opening:
        comeback = f"A later scrap card can bring {card} back, to leave your rubble and score again"
        return comeback if tear.can_return and not tear.reopening else None
    is_plain = tear.opening is not None and not tear.opening.awaited
    if worth is not None and abs(worth) < _FINE_POINT and not is_plain:
        size = "about 1 point" if round(worth) else "less than 1 point"
        return f"{words} is optional, and a fine point: it changes your final lead by {size}"
    words += f" costs {counted(tear.cost, 'point')} now"
    gains = ", and ".join(_tear_down_gains(tear, is_plain))
    if worth is not None and worth >= _FINE_POINT:
        words += f", but should leave you about {round(worth)} better off in the end"
        return f"{words}: {gains}" if gains else words
    return f"{words}, but {gains}" if gains else f"{words}, for a gain that the cards do not show"


def _tear_down_gains(tear: TearDown, is_plain: bool) -> Iterator[str]:
    """`is_plain` if the room that it makes at once is reason enough."""
    card, (suit, value) = listed([tear.card]), split_card(tear.card)
    if tear.reopening:
        base, fitting, coming, otherwise = tear.reopening
        aim = f"reach {listed([base])}" if base else "empty that tower"
        share = f"{_share(fitting, coming, suit)}, instead of {otherwise}"
        yield f"a tear-down in a later round can then {aim} and make room for {share}"
    elif tear.opening and tear.opening.awaited:
        yield f"it makes room for {_awaited_words(tear.opening.awaited, 'your')}"
    elif tear.opening:
        before, coming, fitting = tear.opening.figures
        yield f"it makes room for {_share(fitting, coming, suit)}, instead of {before}"
    if tear.can_return and value == _EIGHT and suit != "sand":
        yield f"a later scrap card can put {card} back on top, where it takes any card"
    elif tear.can_return and not is_plain:
        yield f"the cost is undone if a later scrap card recovers {card}"


def _awaited_words(awaited: Awaited, whose: str) -> str:
    cards, bonus, partner = awaited
    words = f"{listed(cards)}, which {'are' if cards[1:] else 'is'} still to come"
    if bonus == "pair":
        which = f", and the {split_card(partner)[1]}" if cards[1:] else " and"
        return f"{words}{which} could make a pair with {whose} {listed([partner])}"
    if bonus == "cap":
        return f"{words} and would count twice under a later {listed([partner])}"
    return words + f" and would count twice in {whose} tallest tower" * (bonus == "tallest")


def _fact_words(fact: Fact, whose: str, recovered: Sequence[str]) -> str:
    """They follow "you" or "would"."""
    suit, cards = fact.tower.suit if fact.tower else "", fact.cards
    tower = f"{whose} {suit} tower"
    match fact.kind, fact.figures:
        case "caps", (height,):
            doubled = f"its {counted(height, 'card')} for {counted(height, 'extra point')}"
            return f"cap {tower} with {listed(cards)}, doubling {doubled}"
        case "pairs", (_, _, *_):
            values = joined(f"{value}s" for value in fact.figures)
            return f"pair {whose} candy and scary {values}, for 3 points a pair"
        case "pairs", _:
            return f"pair {listed(cards)} in {whose} towers, for 3 points"
        case "unpairs", _:
            return f"break up {whose} pair of {listed(cards)}, which is worth 3 points"
        case "awaits", _:
            pair = f"{listed(cards[:1])} ready to pair with {listed(cards[1:])}"
            return f"have {pair}, which is still to come"
        case (("recovers" | "litters"), (cost, otherwise)):
            verb, where = ("recover", "from") if fact.kind == "recovers" else ("put", "in")
            costs = f"so that the whole pile costs {counted(cost, 'point')} instead of {otherwise}"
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
        case "closes", (fitting, funds):
            suits = joined(split_card(card)[0] for card in cards)
            lost = f"{counted(fitting, 'card')} still to come"
            lost += ", and leaving no tree cards to pay for bids" * (funds > 0)
            return f"cap {whose} {suits} tower{'s' * (len(cards) > 1)}, shutting out {lost}"
        case "opens", (fitting, coming, otherwise):
            return f"open {tower} to {_share(fitting, coming, suit)}, instead of {otherwise}"
        case "narrows", (fitting, coming, otherwise):
            few = f"room for {'only ' * (fitting > 0)}{_share(fitting, coming, suit)}"
            awaited = _awaited_words(fact.awaited, whose) if fact.awaited else ""
            if not cards and awaited:
                return f"leave no room, on top or beneath, for {awaited}"
            if not cards:
                return f"leave {few}, on top or beneath, instead of {otherwise}"
            top = "the recovered " * (cards[0] in recovered) + listed(cards[:1])
            if awaited:
                return f"leave {top} on top, shutting out {awaited}"
            base = f" on {listed(cards[1:])}" if cards[1:] else ""
            return f"leave {top} on top, with {few}, instead of {otherwise}{base}"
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
        return ", which loses no room by it"
    if 2 * shut_out > coming:
        return ""
    return f", which loses room for only {_share(shut_out, coming, suit)}"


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


def _share(part: int, coming: int, suit: str) -> str:
    return f"{part or 'none'} of the {counted(coming, f'{suit} card')} still to come"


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
