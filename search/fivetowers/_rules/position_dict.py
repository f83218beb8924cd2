"""Checking the shape of a position given as a dict. The rules are checked by `state.pyx`."""

import reprlib
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from .._checks import whole_number
from .._names import HOUSE_RULES, POWERS, SUITS, card_number, standard, standard_keys, unknown
from .errors import InvalidPosition

_KEYS = ("powers", "players", "display", "discard", "cycle", "starter", "bids", "house")
_LONGEST_LIST = 110  # the whole deck


@dataclass(frozen=True)
class PlayerFields:
    towers: list[list[int]]  # by suit: values from the bottom up
    rubble: list[int]


@dataclass(frozen=True)
class PositionFields:
    """A position with every field of the right type and range, and cards as numbers."""

    powers: int
    house: int
    players: list[PlayerFields]
    display: list[int]
    discard: list[int]
    cycle: int
    starter: int
    bids: list[int]


def read_position(position: object) -> PositionFields:
    fields = _mapping(position, "the position", _KEYS)
    for key in ("powers", "players"):
        if key not in fields:
            raise InvalidPosition(f"the position has no {key!r}")
    players = _list(fields["players"], "players")
    read_seats(len(players))
    return PositionFields(
        powers=read_powers(fields["powers"]),
        house=read_house(fields.get("house", [])),
        players=[_player(player, f"seat {seat}") for seat, player in enumerate(players)],
        display=_cards(fields.get("display", []), "the display"),
        discard=_cards(fields.get("discard", []), "the discard pile"),
        cycle=_whole(fields.get("cycle", 1), "cycle", 1, 2),
        starter=_whole(fields.get("starter", 0), "starter", 0, len(players) - 1),
        bids=[_whole(bid, "a bid", 0, 99) for bid in _list(fields.get("bids", []), "bids")],
    )


def read_seats(players: object) -> int:
    return _whole(players, "the number of players", 2, 5)


def read_powers(powers: object) -> int:
    return _switches(powers, "powers", "power", POWERS)


def read_house(house: object) -> int:
    return _switches(house, "house", "house rule", HOUSE_RULES)


def _switches(given: object, place: str, what: str, known: tuple[str, ...]) -> int:
    """A list of names as bits, in the order of `known`."""
    if isinstance(given, Iterable) and not isinstance(given, str | bytes | Mapping | list):
        given = [name for name, _ in zip(given, range(_LONGEST_LIST + 1), strict=False)]
    bits = 0
    for name in map(standard, _list(given, place)):
        if not isinstance(name, str) or name not in known:
            raise InvalidPosition(unknown(what, name, known))
        bits |= 1 << known.index(name)
    return bits


def _player(player: object, place: str) -> PlayerFields:
    fields = _mapping(player, place, ("towers", "rubble"))
    towers = _mapping(fields.get("towers", {}), f"{place}'s towers", SUITS)
    return PlayerFields(
        towers=[_tower(towers.get(suit, []), f"{place}'s {suit} tower") for suit in SUITS],
        rubble=_cards(fields.get("rubble", []), f"{place}'s rubble"),
    )


def _tower(values: object, place: str) -> list[int]:
    return [_whole(value, f"a value in {place}", 0, 15) for value in _list(values, place)]


def _cards(names: object, place: str) -> list[int]:
    listed = _list(names, place)
    try:
        return [card_number(name) for name in listed]
    except ValueError as error:
        raise InvalidPosition(f"{place}: {error}") from None


def _mapping(value: object, place: str, keys: Collection[str]) -> Mapping[str, Any]:
    if not isinstance(value, Mapping):
        raise InvalidPosition(f"{place} must be a dict, not {reprlib.repr(value)}")
    try:
        fields = standard_keys(value)
    except ValueError as error:
        raise InvalidPosition(f"{place}: {error}") from None
    for key in fields:
        if key not in keys:
            raise InvalidPosition(f"{place}: {unknown('key', key, keys)}")
    return fields


def _list(value: object, place: str) -> list[Any]:
    if not isinstance(value, list | tuple):
        raise InvalidPosition(f"{place} must be a list, not {reprlib.repr(value)}")
    if len(value) > _LONGEST_LIST:
        raise InvalidPosition(f"{place} has {len(value)} entries, more than the deck has cards")
    return list(value)


def _whole(value: object, what: str, lowest: int, highest: int) -> int:
    return whole_number(what, value, lowest, highest, InvalidPosition)
