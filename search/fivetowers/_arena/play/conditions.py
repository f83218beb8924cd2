"""What all the matches of one call have in common."""

from dataclasses import dataclass
from typing import Any, Self

from ..._checks import real_number
from ..._planning.evaluator import Evaluator
from ..._rules.deck import checked_seed
from ..._rules.state import State
from ..entrants.entrant import Entrant
from ..results.records import Settings
from .games import Lineup, library_version
from .luck import fingerprint

MOVE_LIMIT = 60.0
LEAST_START_LIMIT = 10.0  # importing a large library takes some seconds


@dataclass(frozen=True)
class Conditions:
    start: State
    seed: int
    luck: Evaluator | None
    luck_fingerprint: str
    move_limit: float
    start_limit: float

    @classmethod
    def read(
        cls, start: State, seed: int, luck: Any, move_limit: float, start_limit: float | None
    ) -> Self:
        """A mistake fails here, before any file or worker is made."""
        try:
            evaluator = None if luck is False else Evaluator("network" if luck is True else luck)
        except ValueError as error:
            raise ValueError(f"luck must be True, False or an evaluator: {error}") from None
        move_limit = real_number("the move limit", move_limit, 1e-6, 1_000_000)
        if start_limit is None:
            start_limit = max(move_limit, LEAST_START_LIMIT)
        start_limit = real_number("the start limit", start_limit, 1e-6, 1_000_000)
        known_by = fingerprint(evaluator, start) if evaluator else ""
        return cls(start, checked_seed(seed), evaluator, known_by, move_limit, start_limit)

    def lineup(self, entrants: tuple[Entrant, ...], seed: int) -> Lineup:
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
            seed=seed,
            luck=self.luck is not None,
            luck_evaluator=self.luck_fingerprint,
            move_limit=self.move_limit,
            start_limit=self.start_limit,
        )
        limits = tuple(self.move_limit + entrant.budget_seconds for entrant in entrants)
        return Lineup(settings, entrants, limits, self.start_limit, self.luck)
