"""What has been entered of a game with real cards. No correction loses any of it."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import NamedTuple, Self

from ..._analysis.history import copy_game, moves_of, must_pass, round_number, round_numbers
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
    earlier: tuple[Game, ...] = ()  # the game before each edit of its position
    waiting: Mapping[Turn, str] = field(default_factory=dict)  # entries that a correction cut off

    @property
    def rounds_before(self) -> list[int]:
        """How many rounds came before each of the earlier games, and before the present one."""
        counts = [0]
        for game, following in zip(self.earlier, (*self.earlier[1:], self.game), strict=False):
            is_same_round = bool(game.state.display and following.start.display)
            counts.append(counts[-1] + round_number(game) - is_same_round)
        return counts

    @property
    def turn(self) -> Turn:
        """That of the next entry."""
        return self._turn_of(self.game)

    def entered(self, index: int, action: Action) -> Self:
        """With this as its action number `index`. Later entries follow as far as they apply."""
        game = copy_game(self.game, index)
        game.play(action)
        return self.continued(game, self._entries(index + 1))

    def edited(self, state: State) -> Self:
        """With this position in place of its last one."""
        if state == self.game.state:
            return self
        if replayed := self._under_rules_of(state):
            return replayed
        earlier = (*self.earlier, self.game) if self.game.history else self.earlier
        game = Game(start=state, seed=0, deals="manual")
        return replace(self, game=game, earlier=earlier).continued(copy_game(game), {})

    def shortened(self) -> Self:
        """Without its last entry, and the passes that followed by themselves."""
        if not self.game.history:
            return replace(self, game=self.earlier[-1], earlier=self.earlier[:-1])
        game = copy_game(self.game)
        game.undo()
        while game.history and nobody_can_bid(game.state):
            game.undo()
        return replace(self, game=game)

    def _turn_of(self, game: Game) -> Turn:
        state = game.state
        return Turn(self.rounds_before[-1] + round_number(game), state.phase, state.to_move)

    def _entries(self, start: int) -> dict[Turn, str]:
        before = self.rounds_before[-1]
        moves = list(zip(round_numbers(self.game), moves_of(self.game), strict=False))[start:]
        return {
            Turn(before + round_, state.phase, state.to_move): str(action)
            for round_, (state, action, _) in moves
        }

    def continued(self, game: Game, later: Mapping[Turn, str]) -> Self:
        """With `game`, which is played on by the entries that wait, for as long as they apply."""
        waiting = {**self.waiting, **later}
        while action := _next_action(game.state, waiting.get(self._turn_of(game))):
            game.play(action)
        now, state = self._turn_of(game), game.state
        have_bid = {(state.starter + place) % state.players for place in range(len(state.bids))}
        waiting = {
            turn: text
            for turn, text in waiting.items()
            if turn.time > now.time
            or turn == now
            or (turn.time == now.time and now.phase == "bid" and turn.seat not in have_bid)
        }
        return replace(self, game=game, waiting=waiting)

    def _under_rules_of(self, state: State) -> Self | None:
        """If only the rules were wrong, the same entries lead to `state`."""
        rules = {"powers": list(state.powers), "house": list(state.house)}
        with suppress(ValueError):
            start = State.from_dict(self.game.start.to_dict() | rules)
            game = Game(start=start, seed=0, deals="manual")
            for action in self.game.history:
                game.play(game.state.parse(str(action)))
            if game.state == state:
                return replace(self, game=game)
        return None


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
