"""A game's main line, the variations tried from it, and a place in one of them."""

from dataclasses import dataclass

from .._analysis.history import copy_game, has_choice, moves_of, must_pass, take_back
from .._rules.actions import Action, Bid
from .._rules.game import Game
from .._rules.state import State


@dataclass(eq=False)
class Line:
    game: Game
    fork: int | None = None  # the index of the action where a variation left its line


class Lines:
    """The main line never changes, unless it `grows`: then a move at its end extends it."""

    def __init__(self, game: Game, grows: bool = False) -> None:
        self.main = Line(copy_game(game))
        self.all = [self.main]
        self._grows = grows
        self._switch(self.main)
        self.index = self.stops[-1 if grows else 0]  # how many actions have been made

    @property
    def state(self) -> State:
        return self.moves[self.index - 1].after if self.index else self.line.game.start

    @property
    def next_action(self) -> Action | None:
        return self.moves[self.index].action if self.index < len(self.moves) else None

    def go(self, index: int, line: Line) -> None:
        """To the first stop of `line` at or after `index`."""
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
        self.go(len(line.game.history), line if line in self.all else self.main)

    def _switch(self, line: Line) -> None:
        self.line, self.moves = line, moves_of(line.game)
        choices = [index for index, move in enumerate(self.moves) if has_choice(move.before)]
        self.stops = [*choices, len(self.moves)]  # where stepping pauses
