"""Entrants that are code on disk. Only a process of their own ever runs them."""

import copy
import functools
import importlib
import importlib.machinery
import importlib.util
import io
import os
import sys
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, NamedTuple, Self

from ..._classwork.copies import Copies
from ..._classwork.finding import SUFFIXES, HandIn, is_environment, is_ordinary
from ..._classwork.report import Ran
from ..._classwork.running import run, run_script
from ..._own_work import require_own_work
from .choosing import choose_bot, last_tried
from .code_digest import code_digest
from .generators import GENERATORS
from .observing import present_digest

NO_BOT = "has no bot"
MOST_NOTES = 20
MOST_PRINTED_BYTES = 10_000
# A script that waits for a person, or ends itself, has done its work. Other errors leave it undone.
_ENDINGS = ("EOFError", "SystemExit")


class Fault(Exception):
    """What a bot did wrong, in words that can follow its name."""


class Loaded(NamedTuple):
    bot: Any  # a class, a factory, an object or a spec
    plays_as: str | None = None
    notes: tuple[str, ...] = ()
    generators: Mapping[str, object] = {}  # those that outlast a game, by name


@dataclass(frozen=True)
class Program:
    arguments: Mapping[str, Any] = field(default_factory=dict, kw_only=True)  # a sweep's setting

    def load(self) -> Loaded:
        raise NotImplementedError

    @property
    def digest(self) -> str:
        """Of what is known to matter before it runs. The rest is observed."""
        raise NotImplementedError

    def _with_arguments(self, bot: Any) -> Any:
        if self.arguments and not callable(bot):
            raise Fault("has a bot that is already made, and a sweep needs its class")
        return functools.partial(bot, **self.arguments) if self.arguments else bot


@dataclass(frozen=True)
class Importable(Program):
    """What `module:name` stands for."""

    module: str
    name: str
    path: Path  # of its top module or package

    @classmethod
    def find(cls, module: str, name: str) -> Self:
        top = module.partition(".")[0]
        spec = importlib.machinery.PathFinder.find_spec(top, [*sys.path, os.getcwd()])
        if not (spec := spec or importlib.util.find_spec(top)):
            raise ValueError(f"cannot load {module}:{name}: No module named {top!r}")
        place = next(iter(spec.submodule_search_locations or [spec.origin or top]))
        return cls(module, name, Path(place).absolute())

    def load(self) -> Loaded:
        sys.path.append(os.getcwd())
        return Loaded(
            self._with_arguments(getattr(importlib.import_module(self.module), self.name))
        )

    @property
    def digest(self) -> str:
        """It may be an installed package, whose files are not observed."""
        files = sorted(self.path.rglob("*.py")) or [self.path]
        digests = [present_digest(file.name, file.parent) for file in files]
        return code_digest([self.module, self.name, digests, dict(self.arguments)])


@dataclass(frozen=True)
class Submission(Program):
    """A hand-in, with its script or notebook as that was when the run began."""

    hand_in: HandIn
    content: bytes | None = field(repr=False)
    own_work: bool = False  # whether the library's bots and its network are barred

    @classmethod
    def read(cls, hand_in: HandIn) -> Self:
        try:
            return cls(hand_in, hand_in.path.read_bytes())
        except OSError:  # its row will say so
            return cls(hand_in, None)

    @property
    def path(self) -> Path:
        return self.hand_in.path

    @property
    def digest(self) -> str:
        """In a folder of its own all data counts, since compiled code opens files unobserved."""
        folder = self.hand_in.folder
        names = () if self.hand_in.shared else sorted(_data_files(folder))
        data = [(name, present_digest(name, folder)) for name in names]
        return code_digest([self.content, data, dict(self.arguments), self.own_work])

    def in_a_copy(self, copies: Copies) -> Self:
        """The file may have been edited since, or be on another machine."""
        lent = copies.lend(self.hand_in)
        if self.content is not None:
            lent.path.parent.mkdir(parents=True, exist_ok=True)
            lent.path.unlink(missing_ok=True)
            lent.path.write_bytes(self.content)
        return replace(self, hand_in=lent, content=None)

    def load(self) -> Loaded:
        sys.stdout = sys.stderr = io.TextIOWrapper(
            _FirstBytes(2, "w", closefd=False), errors="backslashreplace", write_through=True
        )
        if self.own_work:
            require_own_work()
        whole = run(self.hand_in)
        for ran in self._runs(whole):
            is_script = ran is not whole or self.path.suffix.lower() == ".py"
            if is_script and ran.failures and not ran.failures[-1].startswith(_ENDINGS):
                raise Fault(f"failed with {ran.failures[-1]}")
            if choice := choose_bot(ran.names, must_be_class=bool(self.arguments)):
                break
        else:
            if whole.failures:
                raise Fault(f"{NO_BOT}, and failed with {whole.failures[0]}")
            raise Fault(f"{NO_BOT}: it needs a class with a method choose(self, state)")
        notes = whole.notes + (ran.notes if ran is not whole else [])
        if len(notes) > MOST_NOTES:
            notes[MOST_NOTES:] = [f"and {len(notes) - MOST_NOTES} more such notes"]
        scripts = whole.scripts if ran is whole and choice.name != "BOT" else []
        unused = [path.name for path in dict.fromkeys(scripts) if path.stem not in sys.modules]
        if others := choice.others + unused:
            notes.append(f"also has {', '.join(others)}: write BOT = ... to choose")
        bot = self._with_arguments(choice.bot)
        if not callable(bot) or (hasattr(bot, "choose") and not isinstance(bot, type)):
            try:
                copy.deepcopy(bot)
            except Exception as error:  # as for one that holds an open file
                notes.append(f"plays all games with one object, which cannot be copied ({error})")
                bot = _always(bot)
        return Loaded(
            bot, choice.name, tuple(notes), _generators_in(ran.names, self.hand_in.folder)
        )

    def _runs(self, whole: Ran) -> Iterator[Ran]:
        """A notebook may keep its bot in a `%%writefile` cell, as the final project's does."""
        tried = last_tried()
        if "BOT" not in whole.names and isinstance(tried, Path) and tried in whole.scripts:
            yield run_script(tried)
        yield whole
        yield from map(run_script, dict.fromkeys(reversed(whole.scripts)))


class _FirstBytes(io.FileIO):
    """A print in `choose` would otherwise bury the teacher's terminal."""

    _room = MOST_PRINTED_BYTES

    def write(self, content: Any, /) -> int:
        if self._room > 0:
            self._room -= len(content)
            cut = b"\n[The rest of this hand-in's output is not shown.]\n" * (self._room <= 0)
            super().write(bytes(content[:MOST_PRINTED_BYTES]) + cut)
        return len(content)


def _always(bot: object) -> Any:
    return lambda: bot


def _generators_in(names: Mapping[str, Any], folder: Path) -> dict[str, object]:
    """Such as `rng = np.random.default_rng()`, at the top of the file, a helper or a class."""
    found = dict(names)
    for name, module in sorted(sys.modules.items()):
        if str(getattr(module, "__dict__", {}).get("__file__")).startswith(str(folder)):
            found |= {f"{name}.{key}": each for key, each in vars(module).items()}
    for name, value in list(found.items()):
        if isinstance(value, type):
            found |= {f"{name}.{key}": each for key, each in vars(value).items()}
    return {name: value for name, value in found.items() if issubclass(type(value), GENERATORS)}


def _data_files(folder: Path) -> Iterator[str]:
    for place, folders, files in os.walk(folder):
        folders[:] = [f for f in folders if is_ordinary(f) and not is_environment(Path(place, f))]
        for name in filter(is_ordinary, files):
            if not name.lower().endswith(SUFFIXES):
                yield Path(place, name).relative_to(folder).as_posix()
