"""Who sits at the table: people, bots by their spec, and users' own objects."""

import reprlib
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from numbers import Integral
from typing import NamedTuple, TypeAlias

from ..._bots.base import Bot
from ..._bots.ladder import LADDER, NAMED_RUNGS, RUNGS

HUMAN = "human"
DEFAULT_BOT = "casual"
ADVISER = "mcts"
SEAT_COUNTS = range(2, 6)
MAX_NAME_LENGTH = 60


class BotChoice(NamedTuple):
    """A bot as the table offers it."""

    spec: str
    label: str
    blurb: str


_STYLES = {
    "beginner": "slips often, even in clear choices",
    "casual": "slips now and then, as a person does",
    "strong": "seldom slips, but looks at this round only",
    "master": "thinks for a second, several rounds ahead",
}


def _level(rung: int) -> BotChoice:
    """By its name, if it has one."""
    place = f"Level {rung} of {len(LADDER)}"
    below = max((name for name in NAMED_RUNGS if RUNGS[name] <= rung), key=RUNGS.__getitem__)
    if RUNGS[below] == rung:
        return BotChoice(below, below.title(), f"{place}: {_STYLES[below]}.")
    above = min((name for name in NAMED_RUNGS if RUNGS[name] > rung), key=RUNGS.__getitem__)
    between = f"between {below.title()} and {above.title()}"
    return BotChoice(LADDER[rung - 1], f"Level {rung}", f"{place}: {between}.")


LEVELS = {rung: _level(rung) for rung in range(1, len(LADDER) + 1)}
NAMED_LEVELS = tuple(LEVELS[rung] for rung in NAMED_RUNGS.values())
BOT_CHOICES = (
    *LEVELS.values(),
    BotChoice("mcts", "MCTS", "The tree search behind Master and Suggest."),
    BotChoice("greedy", "Greedy", "Takes what looks best this round."),
    BotChoice("uct", "UCT", "Textbook tree search, guided by random games."),
    BotChoice("random", "Random", "Plays any legal move."),
)

Player: TypeAlias = str | Bot


@dataclass(frozen=True)
class Seat:
    """A player, and their name if they gave one."""

    player: Player
    name: str = ""

    def __post_init__(self) -> None:
        if isinstance(self.player, type):
            raise ValueError(f"{self.player.__name__} is a class: seat {self.player.__name__}()")
        if not isinstance(self.player, str) and not callable(getattr(self.player, "choose", None)):
            raise ValueError(
                f"a seat is {HUMAN!r}, a bot's spec such as {DEFAULT_BOT!r}, or an object with "
                f"choose(state), not {reprlib.repr(self.player)}"
            )
        name = self.name
        if not isinstance(name, str) or len(name) > MAX_NAME_LENGTH or not _is_encodable(name):
            raise ValueError(
                f"a name is text of at most {MAX_NAME_LENGTH} characters, not {reprlib.repr(name)}"
            )

    @property
    def is_person(self) -> bool:
        return isinstance(self.player, str) and self.player == HUMAN

    @property
    def bot_name(self) -> str | None:
        """The name in a bot's spec. None for a person or a user's object."""
        if self.is_person or not isinstance(self.player, str):
            return None
        return self.player.partition(":")[0]

    @property
    def rung(self) -> int | None:
        """The level of a bot of the ladder."""
        return RUNGS.get(self.bot_name or HUMAN)

    @property
    def kind(self) -> str:
        """What plays here, in a word."""
        if not isinstance(self.player, str):
            return type(self.player).__name__
        if self.rung:
            return LEVELS[self.rung].label
        labels = {choice.spec: choice.label for choice in BOT_CHOICES}
        name = self.bot_name or HUMAN
        return labels.get(name, name)


Seating: TypeAlias = int | Sequence[Player | Seat] | Mapping[str, Player]


def level_words(rung: int) -> str:
    """Such as "level 4", or "level 5 (Casual)"."""
    level = LEVELS[rung]
    return f"level {rung} ({level.label})" if level in NAMED_LEVELS else f"level {rung}"


def _is_encodable(text: str) -> bool:
    """Half of a surrogate pair could not be sent to the browser."""
    return not any("\ud800" <= character <= "\udfff" for character in text)


def read_seats(seats: Seating) -> tuple[Seat, ...]:
    """Check the `seats` of `play`."""
    if isinstance(seats, Integral) and not isinstance(seats, bool):
        _check_count(int(seats))
        return (Seat(HUMAN), *(Seat(DEFAULT_BOT) for _ in range(int(seats) - 1)))
    if isinstance(seats, Mapping):
        _check_count(len(seats))
        return tuple(Seat(player, name) for name, player in seats.items())
    if isinstance(seats, Sequence) and not isinstance(seats, str | bytes):
        _check_count(len(seats))
        return tuple(each if isinstance(each, Seat) else Seat(each) for each in seats)
    raise ValueError(
        f"seats is a number of players or a list such as [{HUMAN!r}, {DEFAULT_BOT!r}], "
        f"not {reprlib.repr(seats)}; a game or position to play on from goes in start="
    )


def _check_count(count: int) -> None:
    if count not in SEAT_COUNTS:
        raise ValueError(f"a table has {SEAT_COUNTS[0]} to {SEAT_COUNTS[-1]} seats, not {count}")


def seat_names(seats: Sequence[Seat]) -> list[str]:
    """What the table calls each seat. Seats of one name are numbered."""
    person = "You" if sum(seat.is_person for seat in seats) == 1 else "Player"
    names = [seat.name.strip() or (person if seat.is_person else seat.kind) for seat in seats]
    repeats = Counter(names)
    return [
        f"{name} {names[: index + 1].count(name)}" if repeats[name] > 1 else name
        for index, name in enumerate(names)
    ]
