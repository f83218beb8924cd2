"""The new-game panel: what it offers, and the game that its form asks for."""

import reprlib
from collections.abc import Sequence
from dataclasses import replace

from .._names import unknown
from .._rules.game import Game
from .board_view import View
from .seats import BOT_CHOICES, DEFAULT_BOT, HUMAN, LEVELS, SEAT_COUNTS, Seat


def setup_view(game: Game, seats: Sequence[Seat]) -> View:
    """The panel's choices, set to the present game's."""
    choices = {HUMAN: ("Person", "Plays by clicking, at this screen.")}
    choices |= {choice.spec: (f"{choice.label} bot", choice.blurb) for choice in BOT_CHOICES}
    for index, seat in enumerate(seats):
        label = seat.player if isinstance(seat.player, str) else seat.kind
        choices.setdefault(_player_key(seat, index), (label, "The bot that you seated."))
    return {
        "choices": [
            {"player": player, "label": label, "blurb": blurb, "bot": player != HUMAN}
            for player, (label, blurb) in choices.items()
        ],
        "seats": [
            {"player": _player_key(seat, index), "name": seat.name}
            for index, seat in enumerate(seats)
        ],
        "seat_counts": list(SEAT_COUNTS),
        "default_bot": DEFAULT_BOT,
        "levels": [level.spec for level in LEVELS],
        "powers": list(game.state.powers),
        "house": list(game.state.house),
        "seed": str(game.seed),  # JavaScript would round a large number
    }


def read_form(form: View, present: Sequence[Seat]) -> tuple[Game, list[Seat]]:
    """The game and seats that the panel asks for, or a ValueError to show in it."""
    offered = {spec: Seat(spec) for spec in (HUMAN, *(choice.spec for choice in BOT_CHOICES))}
    offered |= {_player_key(seat, index): seat for index, seat in enumerate(present)}
    seats = []
    for row in form["seats"]:
        if row["player"] not in offered:
            raise ValueError(unknown("player", row["player"], offered))
        seat = offered[row["player"]]
        is_spec = isinstance(seat.player, str)
        seats.append(Seat(seat.player, row["name"]) if is_spec else replace(seat, name=row["name"]))
    seed = form["seed"].strip()
    if seed and not (seed.isdecimal() and len(seed) < 100):
        raise ValueError(f"the seed is a whole number from 0, or empty, not {reprlib.repr(seed)}")
    game = Game(len(seats), int(seed) if seed else None, form["powers"], house=form.get("house"))
    return game, seats


def _player_key(seat: Seat, index: int) -> str:
    return seat.player if isinstance(seat.player, str) else f"the object in seat {index}"
