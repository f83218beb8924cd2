"""A game's main line, the variations tried from it, and a place in one of them."""

from dataclasses import dataclass, field

from .._analysis.history import Transition, copy_game, moves_of, must_pass, round_number, take_back
from .._rules.actions import Action, Bid
from .._rules.game import Game
from .._rules.state import State


@dataclass(eq=False)
class Line:
    game: Game
    fork: int | None = None  # the index of the action where a variation left its line
    _moves: list[Transition] = field(default_factory=list)

    @property
    def moves(self) -> list[Transition]:
        self._moves = moves_of(self.game, known=self._moves)
        return self._moves


class Lines:
    """The main line never changes, unless it `grows`: then a move at its end extends it."""

    def __init__(self, game: Game, grows: bool = False) -> None:
        self.main = self.line = Line(copy_game(game))
        self.all = [self.main]
        self._grows = grows
        self.stops: list[int] = []  # of stepping: before each real choice, and at the end
        self._switch(self.main)
        self.index = self.stops[-1 if grows else 0]  # how many actions have been made

    @property
    def state(self) -> State:
        return self.line.moves[self.index - 1].after if self.index else self.line.game.start

    @property
    def next_action(self) -> Action | None:
        history = self.line.game.history
        return history[self.index] if self.index < len(history) else None

    @property
    def round(self) -> int:
        return round_number(self.line.game, self.index)

    def go(self, index: int, line: Line | None = None) -> None:
        """To the first stop at or after `index`."""
        if line is not None:
            self._switch(line)
        self.index = next((stop for stop in self.stops if stop >= index), self.stops[-1])

    def step(self, by: int) -> None:
        place = self.stops.index(self.index) + by
        self.index = self.stops[min(max(place, 0), len(self.stops) - 1)]

    def play(self, action: Action) -> None:
        """Follow a line that has this move here, or else extend this one, or else fork it."""
        self.state.apply(action)
        history = (*self.line.game.history[: self.index], action)
        lines = (self.line, *self.all)
        line = next((each for each in lines if each.game.history[: len(history)] == history), None)
        if line is None:
            line = self.line
            if self.next_action is not None or (line is self.main and not self._grows):
                deals = "manual" if self._grows else "auto"
                line = Line(copy_game(line.game, self.index, deals), self.index)
                self.all.append(line)
            line.game.play(action)
            while must_pass(line.game.state):
                line.game.play(Bid(0))
        self.go(len(history), line)

    def take_back(self) -> None:
        """Drop the last real choice or deal of a line whose deals are manual."""
        line = self.line
        take_back(line.game)
        if line.fork is not None and len(line.game.history) <= line.fork:
            self.all.remove(line)
            self.go(len(line.game.history), self.main)
        else:
            self.go(len(line.game.history), line)

    def _switch(self, line: Line) -> None:
        choices = [
            index
            for index, (state, _, _) in enumerate(line.moves)
            if state.to_move is not None and not must_pass(state)
        ]
        self.line, self.stops = line, [*choices, len(line.moves)]
