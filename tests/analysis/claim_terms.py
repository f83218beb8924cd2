"""The words of a reason as patterns, and the rules as `claims.py` asks about them."""

import copy
import functools
import itertools
import json
import re
from dataclasses import dataclass

from fivetowers import reference

SUITS = ("candy", "scary", "tree", "scrap", "sand")
SUIT = f"(?:{'|'.join(SUITS)})"
CARD = rf"{SUIT} \d+"
CARDS = rf"{CARD}(?:(?:, | and ){CARD})*"
SHARE = rf"(none|\d+) of the (\d+) ({SUIT}) cards? still to come"
AWAITED = rf"({CARDS}), which (?:is|are) still to come((?:,? and .*?)?)"
AGAINST = r"instead of (\d+)"
FALLBACK = (
    "(If nobody bids more, you win the bid after all, and can|"
    "You hope to be outbid, and the risk is that you are left to) (.*)"
)
VERBS = ("pay", "tear down", "build", "recover")
DEED = "taking|leaving out|tearing down|paying with|keeping|recovering|not recovering"
FEWER = ", leaving fewer to pay for later bids"
STEP_CARD = rf"{CARD}(?: \(beneath\))?"
RUN = rf"(pay|tear down|build|recover) ({STEP_CARD}(?:(?:, | and ){STEP_CARD})*)"


class FalseClaim(AssertionError):
    pass


def require(is_true, what):
    if not is_true:
        raise FalseClaim(what)


def read(pattern, words):
    found = re.fullmatch(pattern, words)
    require(found, f"cannot read {words!r}")
    return found.groups()


def cards_in(words):
    return [card.replace(" ", "") for card in re.findall(CARD, words or "")]


def split(card):
    suit, value = re.fullmatch(r"([a-z]+) ?(\d+)", card).groups()
    return suit, int(value)


def tower(position, seat, suit):
    return [f"{suit}{value}" for value in position["players"][seat]["towers"][suit]]


def rubble(position, seat):
    return position["players"][seat]["rubble"]


def to_come(position, suit):
    again = position["discard"] if position["cycle"] == 1 else []
    return [card for card in reference.draw_pile(position) + again if split(card)[0] == suit]


def takes(position, seat, card):
    suit, value = split(card)
    values = position["players"][seat]["towers"][suit]
    if not values or reference.fits(value, values[-1]):
        return True
    slides = suit == "sand" and "sand" in position["powers"] and values[-1] != 0
    return slides and reference.fits(values[0], value)


def without_top(position, seat, suit):
    changed = copy.deepcopy(position)
    values = changed["players"][seat]["towers"][suit]
    require(values and values.pop() != 0, "nothing can be torn down")
    return changed


def can_pay(position, seat, suit):
    is_open = "tree0" not in tower(position, seat, suit) and reference.phase(position) != "over"
    return suit == "tree" and "tree" in position["powers"] and is_open


def score(position, seat, **changes):
    """With these parts of the player replaced."""
    player = position["players"][seat] | changes
    return reference.scores(position | {"players": [player]})[0]


def rubble_cost(position, seat):
    return score(position, seat, rubble=[]) - score(position, seat)


def pairs(position, seat, card):
    value = split(card)[1]
    towers = position["players"][seat]["towers"]
    return min(towers["candy"].count(value), towers["scary"].count(value))


@functools.lru_cache(maxsize=64)
def after_builds(won):
    return reference.after_builds(json.loads(won))


@dataclass
class Future:
    bid: int | None  # the mover's, unless the bidding is over
    buyer: int | None
    amount: int
    steps: list  # of (verb, card, beneath)
    after: dict
    every_after: list  # of each legal build for that bid
    won: dict | None = None  # the position in which it is built

    def moved(self, verb, seat):
        return [card for done, card, _ in self.steps if done == verb and seat == self.buyer]


def read_steps(words):
    runs = [read(RUN, run) for run in words.split(", then ")]
    return [
        (verb, cards_in(card)[0], "beneath" in card)
        for verb, cards in runs
        for card in re.findall(STEP_CARD, cards)
    ]


def require_playable_order(steps):
    stages = [min(VERBS.index(verb), 2) for verb, _, _ in steps]
    require(stages == sorted(stages), "the stages are out of order")
    for (done, last, _), (verb, _, _) in itertools.pairwise([("pay", "", False), *steps]):
        is_after_scrap = done in ("build", "recover") and last.startswith("scrap")
        require(verb != "recover" or is_after_scrap, "a recovery follows no scrap card")
