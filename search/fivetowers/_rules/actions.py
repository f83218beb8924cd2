"""The three kinds of action, and their text. Whether one is legal is for a `State` to say."""

import math
import reprlib
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal, TypeAlias, cast, get_args

from .._checks import whole_number
from .._names import CARD_NAMES, card_number, read_cards, unknown
from .errors import IllegalAction

StepKind: TypeAlias = Literal["pay", "tear", "place", "recover"]
STEP_KINDS: tuple[StepKind, ...] = get_args(StepKind)


def _number(card: object) -> int:
    try:
        return card_number(card)
    except ValueError as error:
        raise IllegalAction(str(error)) from None


@dataclass(frozen=True, order=True, slots=True, repr=False)
class Bid:
    """An offer to take `amount` cards. `Bid(0)` is a pass."""

    amount: int

    def __post_init__(self) -> None:
        amount = whole_number("a bid", self.amount, 0, math.inf, IllegalAction)
        object.__setattr__(self, "amount", amount)

    def __str__(self) -> str:
        return f"bid {self.amount}" if self.amount else "pass"

    def __repr__(self) -> str:
        return f"Bid({self.amount})"


@dataclass(frozen=True, order=True, slots=True, repr=False, init=False)
class Deal:
    """The cards that form the next display. Their order does not matter."""

    cards: tuple[str, ...]

    def __init__(self, cards: Iterable[str]) -> None:
        if isinstance(cards, str) or not isinstance(cards, Iterable):
            raise IllegalAction(f"a deal is a list of cards, not {reprlib.repr(cards)}")
        numbers = sorted(map(_number, cards))
        object.__setattr__(self, "cards", tuple(CARD_NAMES[number] for number in numbers))

    def __str__(self) -> str:
        return " ".join(("deal", *self.cards))

    def __repr__(self) -> str:
        return f"Deal({list(self.cards)})"


@dataclass(frozen=True, order=True, slots=True, repr=False)
class Step:
    """One card's move within a build.

    `pay` discards it from the tree tower, `tear` moves it from a tower to the rubble, `place`
    takes it from the display and `recover` from the rubble. The last two may go `beneath`.
    """

    kind: StepKind
    card: str
    beneath: bool = False

    def __post_init__(self) -> None:
        if self.kind not in STEP_KINDS:
            raise IllegalAction(unknown("step", self.kind, STEP_KINDS))
        object.__setattr__(self, "card", CARD_NAMES[_number(self.card)])
        if self.beneath not in (True, False):
            raise IllegalAction(f"beneath is True or False, not {reprlib.repr(self.beneath)}")
        if self.beneath and self.kind in ("pay", "tear"):
            raise IllegalAction("only a card that is placed or recovered can go beneath a tower")

    def __str__(self) -> str:
        return f"{self.kind} {self.card}{' beneath' if self.beneath else ''}"

    def __repr__(self) -> str:
        return f"Step({self.kind!r}, {self.card!r}{', beneath=True' if self.beneath else ''})"


@dataclass(frozen=True, order=True, slots=True, repr=False, init=False)
class Build:
    """The winner's whole turn, as steps in a legal order.

    Many orders can end alike. A `State` always hands out the same one of them, so builds from
    `legal_actions`, `parse`, a bot or a `PartialBuild` are equal when their results are.
    """

    steps: tuple[Step, ...]

    def __init__(self, steps: Iterable[Step]) -> None:
        listed = tuple(steps) if isinstance(steps, Iterable) else None
        if listed is None or not all(isinstance(step, Step) for step in listed):
            raise IllegalAction("a build is a list of Steps; to read text, use state.parse(text)")
        object.__setattr__(self, "steps", listed)

    def __str__(self) -> str:
        return ", ".join(map(str, self.steps))

    def __repr__(self) -> str:
        return f"Build({list(self.steps)})"


Action: TypeAlias = Bid | Build | Deal

# Pickles name a class by its module: the public one lets this file move.
for _public in (Bid, Deal, Step, Build):
    _public.__module__ = "fivetowers"


def read_action(text: str) -> Action:
    """The action that `text` spells, legal or not."""
    if not isinstance(text, str):
        raise IllegalAction(f"an action's text is a string, not {reprlib.repr(text)}")
    match text.lower().split():
        case ["pass"]:
            return Bid(0)
        case ["bid", amount] if amount.isdecimal() and len(amount) < 10:
            return Bid(int(amount))
        case ["deal", *cards]:
            return Deal(_cards(" ".join(cards)))
        case [kind, *_] if kind in STEP_KINDS:
            return Build(map(_read_step, text.split(",")))
    raise IllegalAction(
        f"cannot read {reprlib.repr(text)}: write 'pass', 'bid 3', 'deal candy4 sand0 ...' "
        "or steps such as 'tear candy10, place candy11'"
    )


def _cards(text: str) -> list[str]:
    try:
        return read_cards(text)
    except ValueError as error:
        raise IllegalAction(str(error)) from None


def _is_one_card(words: list[str]) -> bool:
    return len(words) == 1 or (len(words) == 2 and words[1].isdecimal())


def _read_step(text: str) -> Step:
    match text.lower().split():
        case [kind, *card, "beneath"] if _is_one_card(card):
            return Step(cast(StepKind, kind), " ".join(card), beneath=True)
        case [kind, *card] if _is_one_card(card):
            return Step(cast(StepKind, kind), " ".join(card))
    raise IllegalAction(
        f"cannot read the step {reprlib.repr(text.strip())}: write pay, tear, place or recover, "
        "then a card, as in 'place candy11' or 'place sand12 beneath'"
    )
