"""What every screen has in common: an event goes in, and a view comes out."""

import json
import math
import traceback
from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Generic, NamedTuple, TypeAlias, TypeVar

from .jobs import Jobs

Event: TypeAlias = Mapping[str, object]  # such as {"do": "bid", "amount": 2}

# Other events count only on the view where they were made: a stale one would be a second move.
_GOOD_ON_ANY_VIEW = (
    *("new", "resume", "shelf", "progress", "level", "coach", "by", "go", "tab", "stop"),
    *("type", "pick", "enter", "undo"),
)


@dataclass(kw_only=True)
class View:
    """All that a screen shows. The browser stamps each event with `game` and `revision`."""

    kind: str
    game: int = 0
    revision: int = 0
    notices: list[str] = field(default_factory=list)

    def to_json(self) -> str:
        """Fields that are None are left out."""
        return json.dumps(self, default=_given_fields, allow_nan=False)


class Download(NamedTuple):
    """A file for the browser to save."""

    name: str
    text: str


ViewT = TypeVar("ViewT", bound=View, covariant=True)


class Presenter(ABC, Generic[ViewT]):
    """A screen's state. It starts no thread, and only `save` writes a file."""

    def __init__(self, jobs: Jobs | None = None) -> None:
        self.jobs = jobs or Jobs(self._report)
        self._games = self._revision = 0
        self._error: str | None = None

    def handle(self, event: Event) -> Download | None:
        """Act on an event, unless it is stale. One that is refused becomes a notice."""
        kind = event.get("do")
        is_stale = event.get("revision", self._revision) != self._revision
        if event.get("game", self._games) != self._games:
            return None
        if kind == "unseen":
            self.rest()
        elif kind in _GOOD_ON_ANY_VIEW or not is_stale:
            if kind != "type":  # a refusal stays while its text is being mended
                self._error, self._revision = None, self._revision + 1
            try:
                return self.act(event)
            except (ValueError, OSError) as error:
                self._error = sentence(str(error))
            except Exception as error:  # a user's evaluator can raise anything
                self._report(error)
        return None

    def view(self) -> ViewT:
        view = self.compose()
        view.game, view.revision = self._games, self._revision
        view.notices += filter(None, [self._error])
        return view

    def rest(self) -> None:
        """Stop searching and reviewing. Bots at a table play on."""
        self.jobs.cancel("search", "review")

    def save(self) -> None:
        """Write the autosave, if this screen has one and the game has changed."""

    @property
    def is_worth_a_picture(self) -> bool:
        return not self.jobs.are_pending()

    @abstractmethod
    def act(self, event: Event) -> Download | None:
        """Do what the event asks, or raise ValueError and change nothing."""

    @abstractmethod
    def compose(self) -> ViewT:
        """The view, before it is stamped."""

    @abstractmethod
    def picture(self) -> str:
        """An SVG of the view, for a notebook that is read with no kernel."""

    def _report(self, error: Exception) -> None:
        self._error = failure("That", error)


def sentence(message: str) -> str:
    """An error's message as a screen shows it."""
    return f"{message[:1].upper()}{message[1:].rstrip('.')}{'' if message[-1:] == '?' else '.'}"


def failure(who: str, error: BaseException) -> str:
    """What went wrong and, if it was in a user's code, where."""
    where = ""
    for frame, line in traceback.walk_tb(error.__traceback__):
        if not frame.f_globals.get("__name__", "").startswith("fivetowers."):
            where = f" in {frame.f_code.co_name}, line {line},"
    what = "".join(traceback.format_exception_only(error)).strip()[:1000]
    return f"{who} failed{where} with {what}".encode(errors="replace").decode()


def finite(figure: float) -> float | None:
    """A view has no NaN or infinity, since JSON has none."""
    return float(figure) if math.isfinite(figure) else None


def _given_fields(part: object) -> dict[str, object]:
    return {name: value for name, value in vars(part).items() if value is not None}
