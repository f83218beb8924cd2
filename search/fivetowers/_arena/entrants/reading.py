"""From the bots as a caller gives them to entrants."""

import functools
import os
import reprlib
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from ..._classwork.finding import find_hand_ins, names_a_hand_in
from ..._classwork.running import depth
from ..results.records import told_apart
from .choosing import LAST_TRIED, kind_of
from .entrant import Entrant
from .programs import Submission


class Reader:
    """A bot may also be a list of bots, a dict of them by name, or a path to hand-ins."""

    def __init__(self) -> None:
        self.unread: list[str] = []  # a line for whatever a folder or a zip held besides code

    def read(self, bots: Iterable[Any]) -> Iterator[Entrant]:
        for each in bots:
            if hasattr(each, "choose"):
                yield Entrant.of(each)
            elif isinstance(each, Mapping):
                yield from (self._named(name, source) for name, source in each.items())
            elif isinstance(each, list | tuple):
                yield from self.read(each)
            elif names_a_hand_in(each):
                yield from self._hand_ins(each)
            else:
                yield Entrant.of(each)

    def _named(self, name: object, source: Any) -> Entrant:
        if not isinstance(name, str) or not name.strip():
            raise ValueError(f"a bot's name is some text, not {reprlib.repr(name)}")
        if names_a_hand_in(source):
            if len(found := self._hand_ins(source)) > 1:
                raise ValueError(
                    f"{name} names one bot, but {os.fspath(source)} holds {len(found)} files of "
                    "code: name the one that has the bot"
                )
            source = found[0].source
        return Entrant.of(source, name)

    def _hand_ins(self, path: Any) -> list[Entrant]:
        if depth() > 1:  # as when a file ends with a match of itself
            raise SystemExit("a hand-in that another has started cannot start a third")
        found = find_hand_ins(path)
        self.unread += found.unread
        return [Entrant.of(Submission.read(each), each.name) for each in found.hand_ins]


def read_entrants(bots: Sequence[Any]) -> tuple[Entrant, ...]:
    """For a match. A spec that is given twice is one bot, and stays a spec."""
    entrants = list(Reader().read(bots))
    return tuple(
        given if given.is_plain_spec else distinct
        for given, distinct in zip(entrants, with_distinct_labels(entrants), strict=True)
    )


def with_distinct_labels(entrants: Sequence[Entrant]) -> list[Entrant]:
    labels = told_apart([entrant.label for entrant in entrants])
    return [
        entrant if label == entrant.label else Entrant(entrant.source, label, entrant.is_named)
        for entrant, label in zip(entrants, labels, strict=True)
    ]


def note_as_tried(entrants: Iterable[Entrant]) -> None:
    """A hand-in's own test match shows which of its bots it means."""
    sources = (each.source for each in entrants)
    LAST_TRIED.append([_identity(source) for source in sources])


def _identity(source: object) -> type | Path:
    if isinstance(source, Submission):
        return source.path
    return kind_of(source.func if isinstance(source, functools.partial) else source)
