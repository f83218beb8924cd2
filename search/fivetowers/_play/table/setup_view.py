"""The new-game panel: what it offers, and the game that its form asks for."""

import reprlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from ..._bots.ladder import RUNGS
from ..._names import unknown
from ..._rules.game import Game
from ..common.presenter import Event
from ..common.seats import BOT_CHOICES, DEFAULT_BOT, HUMAN, LEVELS, SEAT_COUNTS, Seat


@dataclass
class SeatRow:
    player: str
    name: str


@dataclass
class Setup:
    choices: dict[str, tuple[str, str]]  # each player's label and blurb
    seats: list[SeatRow]
    powers: tuple[str, ...]
    house: tuple[str, ...]
    seed: str  # JavaScript would round a large number
    seat_counts: tuple[int, ...] = tuple(SEAT_COUNTS)
    default_bot: str = DEFAULT_BOT
    levels: tuple[str, ...] = tuple(RUNGS)


def setup_view(game: Game, seats: Sequence[Seat]) -> Setup:
    """The panel's choices, set to the present game's."""
    choices = {HUMAN: ("Person", "Plays by clicking, at this screen.")}
    for spec, label, blurb in BOT_CHOICES:
        choices[spec] = (label if spec in RUNGS else f"{label} bot", blurb)
    for index, seat in enumerate(seats):
        label = seat.player if isinstance(seat.player, str) else seat.kind
        choices.setdefault(_player_key(seat, index), (label, "The bot that you seated."))
    rows = [SeatRow(_player_key(seat, index), seat.name) for index, seat in enumerate(seats)]
    return Setup(choices, rows, game.state.powers, game.state.house, str(game.seed))


def read_form(form: Event, present: Sequence[Seat]) -> tuple[Game, list[Seat]]:
    """The game and seats that the panel asks for, or a ValueError to show in it."""
    offered = {spec: Seat(spec) for spec in (HUMAN, *(choice.spec for choice in BOT_CHOICES))}
    offered |= {_player_key(seat, index): seat for index, seat in enumerate(present)}
    match {"house": [], **form}:
        case {"seats": list(rows), "seed": str(seed), "powers": list(powers), "house": list(house)}:
            seats, seed = [_read_row(row, offered) for row in rows], seed.strip()
        case _:
            raise ValueError("a new game needs its seats, its powers and a seed")
    if seed and not (seed.isdecimal() and len(seed) < 100):
        raise ValueError(f"the seed is a whole number from 0, or empty, not {reprlib.repr(seed)}")
    return Game(len(seats), int(seed) if seed else None, powers, house=house), seats


def _read_row(row: Mapping[str, str], offered: Mapping[str, Seat]) -> Seat:
    if row["player"] not in offered:
        raise ValueError(unknown("player", row["player"], offered))
    seat, name = offered[row["player"]], row["name"]
    return Seat(seat.player, name) if isinstance(seat.player, str) else replace(seat, name=name)


def _player_key(seat: Seat, index: int) -> str:
    """A level with two names is offered under one."""
    if not isinstance(seat.player, str):
        return f"the object in seat {index}"
    return LEVELS[RUNGS[seat.player]].spec if seat.player in RUNGS else seat.player
