"""The companion in a terminal: it is told each deal and move, and advises on the next."""

import os
from collections.abc import Callable, Sequence
from pathlib import Path

from .._analysis.history import has_choice
from .._names import counted, numbered_seats, with_names
from .._play.common.seats import seat_names
from .._play.companion.scribe import Scribe
from .._play.saves.autosave import is_autosave, read_saved, table_of_people
from .._play.saves.ledger import Ledger
from .._play.saves.named_file import NamedFile
from .._rules.game import Game
from .._rules.state import State
from .._storage.files import FilePath, read_json, users_path

Adviser = Callable[[State, Sequence[str]], str]

_HELP = """\
Type what happens at the table, with a / between entries:
  a deal    candy 11 3, tree 0, scrap 15, sand 7, or c11 3 t0 r15 n7
  a bid     2, or p for a pass
  a build   tear candy 10, build candy 11, scrap 15, recover candy 10
Or: undo, show, save FILE, help, quit."""


def follow(game: Game, origin: str | None, advise: Adviser, save: Path | None) -> None:
    """`origin` is the file that `game` was read from. `save` is written after every move."""
    follower = _Follower(game, origin, save)
    scribe, advised = follower.scribe, None
    print(_HELP)
    while True:
        state = scribe.state
        if state != advised and state.phase != "deal":
            print(f"\n{with_names(str(state), scribe.names)}")
            if has_choice(state):
                print(f"\n{advise(state, scribe.names)}")
        advised = state
        try:
            line = input(_question(scribe)).strip()
        except EOFError:
            return
        if line.lower() in ("quit", "exit"):
            return
        follower.obey(line)


class _Follower:
    """A scribe, and the files that its game is saved in."""

    def __init__(self, game: Game, origin: str | None, save: Path | None) -> None:
        if origin is not None and is_autosave(origin):
            saved = read_saved(origin)
            self.scribe = Scribe(saved.ledger, seat_names(saved.seats))
            self._table = read_json(origin)["table"]
        else:
            self.scribe = Scribe(Ledger(game), numbered_seats(game.state.players))
            self._table = table_of_people(self.scribe.names)
        self._origin = origin and _whole_path(origin)
        self._origin_content = origin and read_json(origin)
        self._files: dict[str, NamedFile] = {}
        self._kept = save and self._file(save)
        if save and _whole_path(save) != self._origin:
            self._file(save).write(self.scribe.ledger)

    def obey(self, line: str) -> None:
        word, _, rest = line.partition(" ")
        match word.lower():
            case "" | "help":
                print(_HELP)
            case "show":
                print(with_names(str(self.scribe.state), self.scribe.names))
            case "save" if rest.strip():
                self._save(rest.strip())
            case "save":
                print("Not saved: name a file, as in 'save game.json'")
            case _:
                self._enter(line)

    def _enter(self, line: str) -> None:
        scribe, before = self.scribe, self.scribe.ledger
        try:
            scribe.enter(line)
        except ValueError as refusal:
            print(f"Not done: {refusal}")
        if (unplayed := scribe.take_unplayed()) not in ("", line):
            print(f"Not entered: {unplayed}")
        if scribe.ledger is not before:
            passes = [f"{scribe.names[seat]} must pass." for seat in scribe.passed_for]
            for sentence in filter(None, [*passes, scribe.news]):
                print(sentence)
            if self._kept:
                self._save(self._kept.path)

    def _save(self, path: FilePath) -> None:
        try:
            self._file(path).write(self.scribe.ledger)
        except (ValueError, OSError) as error:
            print(f"Not saved: {error}")

    def _file(self, path: FilePath) -> NamedFile:
        if (whole := _whole_path(path)) not in self._files:
            ours = self._origin_content if whole == self._origin else None
            self._files[whole] = NamedFile(path, self._table, ours)
        return self._files[whole]


def _whole_path(path: FilePath) -> str:
    return os.path.realpath(users_path(path))


def _question(scribe: Scribe) -> str:
    state, note = scribe.state, f"{scribe.note}\n".lstrip()
    if state.phase == "deal":
        return f"{note}Deal {counted(state.deal_size, 'card')}> "
    if state.to_move is None:
        return "Game over> "
    name = scribe.names[state.to_move]
    if not scribe.choices:
        return f"{note}{name} {state.phase}s> "
    choices = "".join(f"  {n}: {choice.words}\n" for n, choice in enumerate(scribe.choices, 1))
    return f"Which build did {name} make? Towers are from the bottom up.\n{choices}Its number> "
