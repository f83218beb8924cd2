"""What all the matches of one call have in common."""

import contextlib
import secrets
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

from ..._checks import real_number
from ..._classwork.running import depth
from ..._planning.evaluator import Evaluator
from ..._rules.deck import checked_seed
from ..._rules.state import State
from ..._storage.files import FilePath, users_path
from ..entrants.entrant import Entrant
from ..results.records import Settings
from ..results.results_file import ResultsFile
from .games import Lineup, library_version
from .luck import fingerprint
from .resuming import stem_for

MOVE_LIMIT = 60.0
START_LIMIT = 120.0  # a hand-in runs whole, with its training and its test matches


@dataclass
class Conditions:
    start: State
    seed: int
    luck: Evaluator | None
    luck_fingerprint: str
    move_limit: float
    start_limit: float
    out: Path | None
    out_is_folder: bool
    is_seed_untold: bool  # it was chosen here, and the caller has not been told of it

    @classmethod
    def read(
        cls,
        entrants: Sequence[Entrant],
        start: State,
        seed: int | None,
        luck: Any,
        move_limit: float,
        start_limit: float | None,
        out: FilePath | None,
        out_is_folder: bool = True,
    ) -> Self:
        """A mistake fails here, before any file or worker is made."""
        try:
            evaluator = None if luck is False else Evaluator("network" if luck is True else luck)
        except ValueError as error:
            raise ValueError(f"luck must be True, False or an evaluator: {error}") from None
        move_limit = real_number("the move limit", move_limit, 1e-6, 1_000_000)
        if start_limit is None:
            start_limit = max(move_limit, START_LIMIT)
        start_limit = real_number("the start limit", start_limit, 1e-6, 1_000_000)
        known_by = fingerprint(evaluator, start) if evaluator else ""
        for entrant in entrants:
            entrant.check(start.players)
        path = None if out is None else users_path(out).absolute()
        # A hand-in's own test matches get no secret seed, so that it loads alike each time.
        is_secret = seed is None and any(each.is_hand_in for each in entrants) and not depth()
        seed = _secret_seed(path) if is_secret else checked_seed(0 if seed is None else seed)
        limits = move_limit, start_limit
        return cls(start, seed, evaluator, known_by, *limits, path, out_is_folder, is_secret)

    def announce_seed(self) -> None:
        if self.is_seed_untold:
            self.is_seed_untold = False
            words = "It deals these cards again, so keep it from the bots' authors."
            print(f"The seed is {self.seed}. {words}", file=sys.stderr)

    def path_for(self, *names: str) -> Path | None:
        """Of the match between these bots, in the folder."""
        return self.out and self.out / f"{'-against-'.join(map(stem_for, names))}.jsonl"

    def lineup(self, entrants: tuple[Entrant, ...], seed: int | None = None) -> Lineup:
        """`seed` is given where each match has one of its own."""
        start = self.start
        if len(entrants) > start.players:
            raise ValueError(f"there are {len(entrants)} bots for {start.players} players")
        settings = Settings(
            library=library_version(),
            bots=tuple(entrant.label for entrant in entrants),
            code=tuple(entrant.code_digest for entrant in entrants),
            players=start.players,
            weights=tuple(entrant.weights_digest(start.players) for entrant in entrants),
            powers=start.powers,
            house=start.house,
            seed=self.seed if seed is None else seed,
            luck=self.luck is not None,
            luck_evaluator=self.luck_fingerprint,
            move_limit=self.move_limit,
            start_limit=self.start_limit,
            run_seed=None if seed is None else self.seed,
        )
        limits = tuple(self.move_limit + entrant.budget_seconds for entrant in entrants)
        return Lineup(settings, entrants, limits, self.start_limit, self.luck)


def _secret_seed(out: Path | None) -> int:
    """That of the games in `out`, or else a new one.

    A bot sees hashes of it, in its own seed and in the cards. 63 bits are too many to try out.
    """
    for path in () if out is None else sorted(out.glob("*.jsonl")) if out.is_dir() else [out]:
        with contextlib.suppress(ValueError, OSError):  # resuming will name a fault that matters
            settings = ResultsFile(path).settings
            return settings.seed if settings.run_seed is None else settings.run_seed
    return secrets.randbits(63)
