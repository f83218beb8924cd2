"""A game's history, told in words and cards."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import TypeAlias

from ..._analysis.history import Transition
from ..._analysis.reasons.sentences import ORDERS
from ..._rules.actions import Bid, Build, Deal, Step
from .board_view import Card, card_view

_VERBS = {"pay": "paid", "tear": "tore down", "place": "built", "recover": "recovered"}

Words: TypeAlias = list[str | Card]


@dataclass
class LogEntry:
    words: Words
    seat: int | None = None
    name: str | None = None


def log_view(moves: Sequence[Transition], names: Sequence[str]) -> list[LogEntry]:
    """An entry for each move, oldest first, and one for each turn of events."""
    entries = []
    rounds = int(bool(moves and moves[0].before.display))
    for before, action, after in moves:
        seat = before.to_move
        if isinstance(action, Deal):
            rounds += 1
            if after.cycle != before.cycle:
                entries.append(LogEntry(["The discards were shuffled into the last deck"]))
            entries.append(LogEntry([f"Round {rounds} ", *map(card_view, action.cards)]))
        elif seat is not None:
            entries.append(LogEntry(_words(action, _VERBS), seat, names[seat]))
            if isinstance(action, Bid) and not after.display:
                entries.append(LogEntry(["Nobody bid: the cards were discarded"]))
    return entries


def action_words(action: object) -> Words:
    """A move that could be made, as opposed to one that was."""
    if isinstance(action, Deal):
        return [*map(card_view, action.cards)]
    if isinstance(action, Step):
        action = Build([action])
    return _words(action, ORDERS) if isinstance(action, Build) else [str(action)]


def _words(action: Bid | Build, verbs: dict[str, str]) -> Words:
    if isinstance(action, Bid):
        return [f"bid {action.amount}" if action.amount else "passed"]
    words: Words = []
    for (kind, beneath), steps in groupby(action.steps, lambda step: (step.kind, step.beneath)):
        words.append(f"{', ' if words else ''}{verbs[kind]} ")
        words += [card_view(step.card) for step in steps]
        if beneath:
            words.append(" beneath")
    return words
