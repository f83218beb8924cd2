"""Links that carry a deck to play, or a position to study. `docs/formats.md` describes them."""

import base64
import difflib
import json
import reprlib
import zlib
from contextlib import suppress
from typing import NamedTuple
from urllib.parse import parse_qsl, urlencode

from .._bots.ladder import RUNGS
from .._names import unknown
from .._play.common.seats import DEFAULT_BOT
from .._rules.actions import Deal
from .._rules.game import Game
from .._rules.state import State

LONGEST_LINK = 2000  # characters after the "?"; a position for five takes about 600
_LONGEST_POSITION = 20_000  # bytes of JSON
_KEYS = ("seed", "players", "powers", "house", "level", "position")


class Invitation(NamedTuple):
    """To a new game against bots."""

    game: Game
    level: str = DEFAULT_BOT


def read_link(query: str) -> Invitation | State | None:
    """Keys that other sites add to a link are ignored. A ValueError names what is wrong."""
    if len(query) > LONGEST_LINK:
        raise ValueError(f"it has {len(query):,} characters, and the limit is {LONGEST_LINK:,}")
    given: dict[str, str] = {}
    for key, value in parse_qsl(query.removeprefix("?"), keep_blank_values=True):
        if key in given:
            raise ValueError(f"it gives {key} twice")
        if key in _KEYS:
            given[key] = value
        elif difflib.get_close_matches(key.lower(), _KEYS, cutoff=0.8):
            raise ValueError(unknown("key", key, _KEYS))
    if "position" not in given:
        return _invitation(given) if given else None
    if others := given.keys() - {"position"}:
        raise ValueError(f"a position has its own rules and no seed, so leave out {min(others)}")
    return _position(given["position"])


def deck_link(game: Game, level: str | None = None) -> str | None:
    """The query that deals this game's cards again, if its seed does that."""
    start = game.start
    again = Game(start.players, game.seed, start.powers, house=start.house)
    with suppress(ValueError):
        for action in game.history:
            if not isinstance(action, Deal):
                again.play(action)
    if (again.start, again.history) != (start, game.history) or game.earlier:
        return None
    usual, keys = State(2), {"seed": game.seed}
    rules = {
        "players": start.players if start.players != usual.players else None,
        "powers": ",".join(start.powers) if start.powers != usual.powers else None,
        "house": ",".join(start.house) or None,
        "level": level if level != DEFAULT_BOT else None,
    }
    unusual = {key: value for key, value in rules.items() if value is not None}
    return f"?{urlencode(keys | unusual, safe=',')}"


def position_link(state: State) -> str:
    packed = zlib.compress(json.dumps(state.to_dict(), separators=(",", ":")).encode(), 9)
    return f"?position={base64.urlsafe_b64encode(packed).decode().rstrip('=')}"


def _invitation(given: dict[str, str]) -> Invitation:
    def number(key: str) -> int | None:
        if key in given and not (given[key].isascii() and given[key].isdecimal()):
            raise ValueError(f"{key} is a whole number, not {reprlib.repr(given[key])}")
        return int(given[key]) if key in given else None

    def names(key: str) -> list[str] | None:
        return given[key].replace(",", " ").split() if key in given else None

    if (level := given.get("level", DEFAULT_BOT)) not in RUNGS:
        raise ValueError(unknown("level", level, RUNGS))
    game = Game(number("players"), number("seed"), names("powers"), house=names("house"))
    return Invitation(game, level)


def _position(text: str) -> State:
    stream, content = zlib.decompressobj(), None
    with suppress(ValueError, zlib.error, RecursionError):
        packed = base64.urlsafe_b64decode(text + "==")
        # `json.loads` has a ready-made decoder, which `browser.adapt` cannot reach.
        content = json.JSONDecoder().decode(stream.decompress(packed, _LONGEST_POSITION).decode())
    if content is None or not stream.eof:  # its checksum is at the end
        raise ValueError("its position is cut off or damaged, so ask for the link again")
    return State.from_dict(content)
