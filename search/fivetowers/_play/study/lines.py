"""A game's main line, the variations tried from it, and a place in one of them."""

from bisect import bisect_left, bisect_right
from dataclasses import dataclass
from itertools import takewhile

from ..._analysis.history import actions_before, copy_game, has_choice, moves_of, must_pass
from ..._rules.actions import Action, Bid
from ..._rules.game import Game
from ..._rules.state import State


@dataclass(eq=False)
class Line:
    game: Game
    fork: int | None = None  # the index of the action where a variation left its line

    @property
    def edits(self) -> int:
        """How often the position was edited before its start."""
        return len(self.game.earlier)

    def shared_with(self, other: "Line") -> int:
        """How many actions both begin with."""
        if self.edits != other.edits:
            return 0
        pairs = zip(self.game.history, other.game.history, strict=False)
        return len(list(takewhile(lambda pair: pair[0] == pair[1], pairs)))


class Lines:
    """The main line never changes. `earlier` are the game before each edit of its position."""

    def __init__(self, main: Line) -> None:
        self.main, self.earlier = main, [Line(part) for part in main.game.earlier]
        self.all = [*self.earlier, main]
        self.go(0, main)

    @property
    def state(self) -> State:
        return self.moves[self.index - 1].after if self.index else self.line.game.start

    @property
    def next_action(self) -> Action | None:
        return self.moves[self.index].action if self.index < len(self.moves) else None

    def go(self, index: int, line: Line) -> None:
        """To the first stop of `line` at or after `index`."""
        self.line, self.moves = line, moves_of(line.game)
        choices = [place for place, move in enumerate(self.moves) if has_choice(move.before)]
        self.stops = [*choices, len(self.moves)]  # where stepping pauses
        # How many actions have been made.
        self.index = next((stop for stop in self.stops if stop >= index), self.stops[-1])

    def go_to_move(self, index: int) -> None:
        """To a move of the game itself. `index` counts on through its edits, as a review's does."""
        parts = reversed([*self.earlier, self.main])
        line = next((each for each in parts if actions_before(each.game) <= index), self.main)
        self.go(index - actions_before(line.game), line)

    def step(self, by: int) -> None:
        """It may start between two stops."""
        place = bisect_right(self.stops, self.index) - 1
        place = by + (place if by > 0 else bisect_left(self.stops, self.index))
        self.index = self.stops[min(max(place, 0), len(self.stops) - 1)]

    def play(self, action: Action) -> None:
        """Follow a line that has this move here, or else extend this variation, or else fork."""
        self.state.apply(action)
        history = (*self.line.game.history[: self.index], action)
        lines = (each for each in (self.line, *self.all) if each.edits == self.line.edits)
        line = next((each for each in lines if each.game.history[: len(history)] == history), None)
        if line is None:
            line = self.line
            if self.next_action is not None or line.fork is None:
                line = Line(copy_game(line.game, self.index, "auto"), self.index)
                self.all.append(line)
            line.game.play(action)
            while must_pass(line.game.state):
                line.game.play(Bid(0))
        self.go(len(history), line)
