"""The turns at which a player was given advice, so that their track record can leave those out."""

import json
import reprlib
import zlib
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from ..._analysis.history import moves_of, played_parts, round_numbers
from ..._rules.actions import Action
from ..._rules.game import Game
from ..._rules.state import State
from .ledger import Ledger, Turn


class OwnMove(NamedTuple):
    """What a player chose before the coach's warning named a better move."""

    move: str
    position: int  # its checksum, since after Undo the same turn may come in another position


class Advice:
    """It is filed by turn, and so outlives Undo: the same cards are dealt again."""

    def __init__(self, turns: Mapping[Turn, OwnMove | None] | None = None) -> None:
        self.turns = dict(turns or {})

    @classmethod
    def from_records(cls, records: list[object]) -> "Advice":
        return cls(dict(map(_read_record, records)))

    def to_records(self) -> list[dict[str, object]]:
        return [turn._asdict() | (own._asdict() if own else {}) for turn, own in self.turns.items()]

    def note(self, game: Game, own: Action | None = None) -> None:
        """The player to move is being advised, after they chose `own` if they did."""
        chosen = None if own is None else OwnMove(str(own), _checksum(game.state))
        self.turns.setdefault(Ledger(game).turn, chosen)

    def check(self, game: Game) -> None:
        """Raise ValueError unless each own move that counts in `game` is legal."""
        for seat in {turn.seat for turn, own in self.turns.items() if own}:
            for state, action in self.own_moves(game, seat):
                if action is not None:
                    state.apply(action)

    def own_moves(self, game: Game, seat: int | None) -> Iterator[tuple[State, Action | None]]:
        """Each of the seat's turns, and what they chose unaided, or None if advice came first."""
        for part in played_parts(game):
            for number, (state, action, _) in zip(
                round_numbers(part), moves_of(part), strict=False
            ):
                if state.to_move == seat:
                    yield state, self._own_move(Turn(number, state.phase, seat), state, action)

    def _own_move(self, turn: Turn, state: State, played: Action) -> Action | None:
        if turn.phase == "build" and turn._replace(phase="bid") in self.turns:
            return None  # advice on a bid also names the cards to build
        if turn not in self.turns:
            return played
        own = self.turns[turn]
        return state.parse(own.move) if own and own.position == _checksum(state) else None


def _checksum(state: State) -> int:
    return zlib.crc32(json.dumps(state.to_dict(), sort_keys=True).encode())


def _read_record(record: object) -> tuple[Turn, OwnMove | None]:
    match record:
        case {"round": int(number), "phase": "bid" | "build" as phase, "seat": int(seat), **own}:
            match own:
                case {"move": str(move), "position": int(position)}:
                    return Turn(number, phase, seat), OwnMove(move, position)
                case _ if not own:
                    return Turn(number, phase, seat), None
    raise ValueError(
        "each of table.advised has a round, a phase and a seat, and may have a move with its "
        f"position, not {reprlib.repr(record)}"
    )
