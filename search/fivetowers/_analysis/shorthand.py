"""Moves as people type them at a real table: in a few keys, or in the words of the advice."""

import re
import reprlib
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

from .._names import SUITS, counted, read_cards, split_card, standard
from .._rules.actions import Action, StepKind
from .._rules.errors import IllegalAction
from .._rules.state import State
from .mentions import Account, Mention

PASSES = ("p", "pass", "0", "bid 0")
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
_FILLERS = ("and", "then", "down", "on")
_PLACES = {
    "place": "in the display",
    "tear": "on top of a tower",
    "pay": "in the tree tower",
    "recover": "in the rubble",
}
_MOST_WORDS = 200


class _Phrase(NamedTuple):
    """Such as "tear candy 10", or "tear candy", or only "tear"."""

    kind: StepKind
    suits: Sequence[str] = SUITS
    value: int | None = None


def readings(state: State, text: str) -> list[Action]:
    """Every move that the words allow, each of which ends differently.

    The text of an action means that action. The manual has the freer forms, under "At a real
    table". If no legal move fits, a ValueError says why.
    """
    text = text.strip()
    with suppress(ValueError):
        return [state.parse(text)]
    if state.phase == "bid":
        return [state.parse("pass" if text.lower() in PASSES else re.sub(r"^(?=\d)", "bid ", text))]
    if text.lower().startswith(("bid", "pass")) or state.phase == "over":
        return [state.parse(text)]
    if state.phase == "deal":
        return [state.parse(" ".join(["deal", *typed_cards(text.lower().removeprefix("deal"))]))]
    return [*_account(state, *_read_phrases(text)).builds(state)]


def typed_cards(text: str) -> list[str]:
    """As `read_cards`, but a suit may also go by its letter."""
    return read_cards(_LETTER.sub(lambda letter: SUIT_LETTERS[letter[0].lower()], text))


def typed_bids(text: str) -> list[int]:
    """Such as "p/2", or "pass, bid 2"."""
    words = [word for word in re.findall(r"\d+|[^\d\s,;/]+", text.lower()) if word != "bid"]
    if not all(word in PASSES or (word.isdecimal() and len(word) < 3) for word in words):
        raise ValueError(f"write the bids as in 'p/2', from the starter, not {reprlib.repr(text)}")
    return [0 if word in PASSES else int(word) for word in words]


def _read_phrases(text: str) -> tuple[list[_Phrase], bool | None]:
    """And whether sand went beneath. A verb holds until the next one, and so does a suit."""
    words = [str(standard(word)) for word in re.findall(r"\d{1,9}|[^\W\d]+", text)]
    if len(words) > _MOST_WORDS:
        raise ValueError(f"a build has at most {_MOST_WORDS} words")
    words = [word for word in words if word not in _FILLERS]
    phrases: list[_Phrase] = []
    phrase, ways = _Phrase("place"), set()
    for word, following in zip(words, [*words[1:], ""], strict=False):
        if word in _VERBS:
            phrase = _Phrase(_VERBS[word])
            if phrase.kind != "place" and following in ("", *_VERBS):
                phrases.append(phrase)
        elif word == "beneath" or (word == "top" and list(phrase.suits) == ["sand"]):
            ways.add(word == "beneath")
        elif word.isdecimal():
            phrases.append(phrase._replace(value=int(word)))
        elif word != "top":
            phrase = _Phrase(phrase.kind, _read_suits(word))
            if not following.isdecimal():
                phrases.append(phrase)
    if len(ways) > 1:
        raise IllegalAction("in one round, sand cards go all on top or all beneath")
    return phrases, next(iter(ways), None)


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


def _account(state: State, phrases: Sequence[_Phrase], beneath: bool | None) -> Account:
    reach, bid = _within_reach(state, phrases), max(state.bids)
    mentions = [Mention(p.kind, _cards_of(p, reach)) for p in phrases if p.value is not None]
    recovers = any(phrase.kind == "recover" for phrase in phrases)
    may_recover = [] if recovers else reach["recover"]  # a recovery is easily left unsaid
    for phrase in sorted((p for p in phrases if p.value is None), key=lambda p: p.kind == "pay"):
        kind, cards = phrase.kind, _cards_of(phrase, reach)
        if kind == "place":
            taken = [m.cards[0] for m in mentions if m.kind == kind and len(m.cards) == 1]
            mentions += [Mention(kind, (c,)) for c in (Counter(cards) - Counter(taken)).elements()]
        else:
            times = max(bid - _worth(mentions), 1) if kind == "pay" else 1
            mentions += [Mention(kind, cards)] * times
            may_recover += cards if kind == "recover" else ()
    if (count := _worth(mentions)) != bid:
        raise IllegalAction(f"the bid was {bid}, but that is {counted(count, 'card')}")
    if beneath and not any(card.startswith("sand") for m in mentions for card in m.cards):
        raise IllegalAction("only sand cards can go beneath their tower")
    return Account(mentions, may_recover, beneath)


def _worth(mentions: Sequence[Mention]) -> int:
    """How much of a bid they meet."""
    return sum(mention.kind in ("place", "pay") for mention in mentions)


def _within_reach(state: State, phrases: Sequence[_Phrase]) -> dict[StepKind, list[str]]:
    """The cards that each kind of step could name."""
    assert state.to_move is not None
    towers, kinds = state.towers(state.to_move), {phrase.kind for phrase in phrases}
    tree = [f"tree{value}" for value in reversed(towers["tree"])]
    tops = [f"{suit}{values[-1]}" for suit, values in towers.items() if values]
    tops += tree[1:] if "pay" in kinds else []
    rubble = state.rubble(state.to_move) + (tops if "tear" in kinds else [])
    return {"place": state.display[::-1], "pay": tree, "tear": tops, "recover": rubble}


def _cards_of(phrase: _Phrase, reach: dict[StepKind, list[str]]) -> tuple[str, ...]:
    kind, suits, value = phrase
    cards = tuple(
        card
        for card in reach[kind]
        if split_card(card)[0] in suits and value in (None, split_card(card)[1])
    )
    if cards:
        return cards
    if value is None:
        which = "" if suits == SUITS else f"{' or '.join(suits)} "
        raise IllegalAction(f"no {which}card is {_PLACES[kind]}")
    name = f"{suits[0]} {value}" if len(suits) == 1 else value
    raise IllegalAction(f"there is no {name} {_PLACES[kind]}")
