"""What has been entered of a game with real cards. No correction loses any of it."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import NamedTuple, Self

from ..._analysis.history import (
    copy_game,
    edited_game,
    moves_of,
    must_pass,
    round_number,
    round_numbers,
)
from ..._rules.actions import Action, Bid
from ..._rules.game import Game
from ..._rules.state import State

PHASES = ("bid", "build", "deal", "over")  # a deal counts with the round before it


class Turn(NamedTuple):
    """What an entry was for. It stays the same when earlier entries change."""

    round: int
    phase: str
    seat: int | None

    @property
    def time(self) -> tuple[int, int]:
        return self.round, PHASES.index(self.phase)


@dataclass(frozen=True)
class Ledger:
    """Every change gives a new one, so that any can be undone."""

    game: Game  # with manual deals
    waiting: Mapping[Turn, str] = field(default_factory=dict)  # entries that a correction cut off

    @property
    def turn(self) -> Turn:
        """That of the next entry."""
        return _next_turn(self.game)

    @property
    def entries(self) -> dict[Turn, str]:
        """All since the last edit, played or waiting. A pass that was made unasked is none."""
        moves = zip(round_numbers(self.game), moves_of(self.game), strict=False)
        played = {
            Turn(round_, state.phase, state.to_move): str(action)
            for round_, (state, action, _) in moves
            if not nobody_can_bid(state)
        }
        return {**self.waiting, **played}

    @property
    def can_shorten(self) -> bool:
        """The names of another number of players are not known."""
        game, earlier = self.game, self.game.earlier
        return bool(game.history or (earlier and earlier[-1].state.players == game.state.players))

    def corrected(self, beginning: Game) -> Self:
        """With this beginning. The entries that come after it follow as far as they apply."""
        return self._played_on(beginning, self.entries)

    def edited(self, state: State) -> Self:
        """With this position in place of its last one."""
        if state == self.game.state:
            return self
        return self._under_rules_of(state) or self._played_on(
            edited_game(self.game, state), self.waiting
        )

    def shortened(self) -> Self:
        """Without its last entry or edit, and the passes that followed by themselves."""
        if not self.game.history:
            return replace(self, game=self.game.earlier[-1])
        game = copy_game(self.game)
        game.undo()
        while game.history and nobody_can_bid(game.state):
            game.undo()
        return replace(self, game=game)

    def _played_on(self, beginning: Game, entries: Mapping[Turn, str]) -> Self:
        game = copy_game(beginning)
        while action := _next_action(game.state, entries.get(_next_turn(game))):
            game.play(action)
        now, state = _next_turn(game), game.state
        have_bid = {(state.starter + place) % state.players for place in range(len(state.bids))}
        waiting = {
            turn: text
            for turn, text in entries.items()
            if turn.time > now.time
            or turn == now
            or (turn.time == now.time and now.phase == "bid" and turn.seat not in have_bid)
        }
        return replace(self, game=game, waiting=waiting)

    def _under_rules_of(self, state: State) -> Self | None:
        """If only the rules were wrong, the same entries lead to `state`."""
        saved = self.game.to_dict()
        saved["start"] |= {"powers": list(state.powers), "house": list(state.house)}
        with suppress(ValueError):
            if (game := Game.from_dict(saved)).state == state:
                return replace(self, game=game)
        return None


def _next_turn(game: Game) -> Turn:
    return Turn(round_number(game), game.state.phase, game.state.to_move)


def nobody_can_bid(state: State) -> bool:
    """Whether the bidding is still open, but all who are left must pass.

    Only these passes are made unasked. Were one made before a player who has a choice, a pass that
    was keyed for the first would be booked to the second.
    """
    if not must_pass(state):
        return False
    after = state.apply(Bid(0))
    return after.phase != "bid" or nobody_can_bid(after)


def _next_action(state: State, entry: str | None) -> Action | None:
    if entry is not None:
        with suppress(ValueError):
            action = state.parse(entry)
            state.apply(action)
            return action
    return Bid(0) if nobody_can_bid(state) else None
