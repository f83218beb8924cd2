"""Moves as people type them at a real table: in a few keys, or in the words of the advice."""

import re
import reprlib
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import islice

from .._names import SUITS, counted, read_cards, split_card, standard
from .._rules.actions import Action, Build, Step, StepKind
from .._rules.errors import IllegalAction
from .._rules.state import PartialBuild, State

SUIT_LETTERS = dict(zip("cstrn", SUITS, strict=True))  # three suits begin with an s
_LETTER = re.compile(r"(?<![^\W\d])[cstrn](?![^\W\d])", re.IGNORECASE)
_VERBS: dict[str, StepKind] = {
    "build": "place",
    "place": "place",
    "take": "place",
    "tear": "tear",
    "x": "tear",
    "pay": "pay",
    "recover": "recover",
}
_FILLERS = ("and", "then", "down", "on", "top")
_PLACES = {
    "place": "in the display",
    "tear": "on top of a tower",
    "pay": "in the tree tower",
    "recover": "in the rubble",
}
_MOST_WORDS = 200
_MOST_TRIES = 5000  # of orders for a build's steps


def read_move(state: State, text: str) -> Action:
    """As `state.parse`, and more freely: the manual has the forms, under "At a real table"."""
    text = text.strip()
    with suppress(ValueError):
        return state.parse(text)
    if state.phase == "bid":
        return state.parse("pass" if text in "pP" and text else re.sub(r"^(?=\d)", "bid ", text))
    if text.lower().startswith(("bid", "pass")) or state.phase == "over":
        return state.parse(text)
    if state.phase == "deal":
        cards = read_cards(spelt_out(re.sub(r"(?i)^deal", "", text)))
        return state.parse(f"deal {' '.join(cards)}")
    return _in_legal_order(state, _read_steps(state, text))


def spelt_out(text: str) -> str:
    """With each suit's letter replaced by its name."""
    return _LETTER.sub(lambda letter: SUIT_LETTERS[letter[0].lower()], text)


def _read_steps(state: State, text: str) -> list[Step]:
    """A verb holds until the next one, and so does a suit."""
    words = [str(standard(word)) for word in re.findall(r"\d{1,9}|[^\W\d]+", text)]
    if len(words) > _MOST_WORDS:
        raise ValueError(f"a build has at most {_MOST_WORDS} words")
    steps: list[Step] = []
    kind: StepKind = "place"
    suits: Sequence[str] = SUITS
    for word, following in zip(words, [*words[1:], ""], strict=False):
        if word in _VERBS:
            kind, suits = _VERBS[word], SUITS
        elif word == "beneath":
            steps = [replace(step, beneath=_is_sand_coming_in(step)) for step in steps]
        elif word.isdecimal():
            steps.append(Step(kind, _the_card(state, steps, kind, suits, int(word))))
        elif word not in _FILLERS:
            suits = _read_suits(word)
            if not following.isdecimal():
                steps += [Step(kind, card) for card in _all_of(state, steps, kind, suits)]
    return steps


def _is_sand_coming_in(step: Step) -> bool:
    return step.kind in ("place", "recover") and split_card(step.card)[0] == "sand"


def _read_suits(word: str) -> Sequence[str]:
    if word in ("all", "a"):
        return SUITS
    if word in SUITS:
        return [word]
    if set(word) <= SUIT_LETTERS.keys():
        return [SUIT_LETTERS[letter] for letter in word]
    raise ValueError(
        f"{reprlib.repr(word)} is no part of a build: write one as in "
        "'tear sand 3, build sand 9, candy 11 4'"
    )


def _within_reach(state: State, steps: Sequence[Step], kind: StepKind) -> list[str]:
    """The cards that a step of this kind could name after `steps`, in a likely order."""
    assert state.to_move is not None
    towers = state.towers(state.to_move)
    paid = sum(step.kind == "pay" for step in steps)
    towers["tree"] = towers["tree"][: max(len(towers["tree"]) - paid, 0)]
    if kind == "pay":
        return [f"tree{value}" for value in reversed(towers["tree"])]
    if kind == "tear":
        return [f"{suit}{values[-1]}" for suit, values in towers.items() if values]
    torn = [step.card for step in steps if step.kind == "tear"]
    cards = Counter(state.display if kind == "place" else state.rubble(state.to_move) + torn)
    cards -= Counter(step.card for step in steps if step.kind == kind)
    return sorted(cards.elements(), key=lambda card: -split_card(card)[1])


def _all_of(state: State, steps: Sequence[Step], kind: StepKind, suits: Sequence[str]) -> list[str]:
    cards = [card for card in _within_reach(state, steps, kind) if split_card(card)[0] in suits]
    if not cards:
        raise IllegalAction(f"no {' or '.join(suits)} card is {_PLACES[kind]}")
    return cards[:1] if kind == "pay" else cards


def _the_card(
    state: State, steps: Sequence[Step], kind: StepKind, suits: Sequence[str], value: int
) -> str:
    found = [suit for suit in suits if f"{suit}{value}" in _within_reach(state, steps, kind)]
    if len(found) > 1:
        raise ValueError(f"say which {value}: {' or '.join(f'{suit} {value}' for suit in found)}")
    if not found:
        name = f"{suits[0]} {value}" if len(suits) == 1 else value
        raise IllegalAction(f"there is no {name} {_PLACES[kind]}")
    return f"{found[0]}{value}"


def _in_legal_order(state: State, steps: Sequence[Step]) -> Build:
    """The order as written, or else the nearest to it that the rules allow."""
    count, bid = sum(step.kind in ("place", "pay") for step in steps), max(state.bids)
    if count != bid:
        raise IllegalAction(f"the bid was {bid}, but that is {counted(count, 'card')}")
    refusals: list[IllegalAction] = []

    def orders(partial: PartialBuild, left: Sequence[Step]) -> Iterator[PartialBuild]:
        yield partial
        for index, step in enumerate(left):
            for way in dict.fromkeys([step, replace(step, beneath=_is_sand_coming_in(step))]):
                try:
                    longer = partial.apply(way)
                except IllegalAction as refusal:
                    refusals.append(refusal)
                else:
                    yield from orders(longer, [*left[:index], *left[index + 1 :]])

    for partial in islice(orders(state.start_build(), steps), _MOST_TRIES):
        if len(partial.steps) == len(steps):
            return partial.finish()
    raise refusals[0]
