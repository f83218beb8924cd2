"""The one runner of matches, tournaments, sweeps and the suite."""

import contextlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Protocol

from ..._progress import progress_bar
from ..._storage.locks import locked
from ..entrants.entrant import Entrant, playing_here
from ..entrants.generators import global_generators_kept
from ..entrants.observing import observing
from ..entrants.reading import note_as_tried
from .conditions import Conditions
from .desks import Desks, open_desks
from .dispatch import Dispatcher
from .matches import Match
from .referee import Outcome, Setup
from .resuming import Sheet, resume
from .roll import Roll


class Steward(Protocol):
    """Decides which games are played, and which count."""

    def note_stored(self, sheet: Sheet) -> None: ...
    def walkover(self, sheet: Sheet, numbers: Iterator[int]) -> Outcome | None: ...
    def admits(self, sheet: Sheet, outcome: Outcome) -> bool: ...


@dataclass
class Runner:
    conditions: Conditions
    desks: Desks
    progress: bool
    roll: Roll = field(default_factory=Roll)

    def complete(
        self, sheets: Sequence[Sheet], steward: Steward | None = None, in_turns: bool = False
    ) -> None:
        """Play the games that their files lack. The sheets share the workers."""
        resume(sheets, self.roll, may_replace=self.conditions.out_is_folder)
        self.conditions.announce_seed()
        if not (unfinished := {sheet for sheet in sheets if not sheet.is_complete}):
            return
        if steward:
            for sheet in sheets:
                steward.note_stored(sheet)
        total, done = sum(each.total for each in sheets), sum(each.done for each in sheets)
        walkover = steward.walkover if steward else None
        dispatcher = Dispatcher(sheets, self.desks, walkover, in_turns)
        with progress_bar(
            total=total, initial=done, unit="game", leave=False, disable=not self.progress
        ) as bar:
            for sheet, outcome in dispatcher.outcomes():
                self.roll.learn(outcome)
                bar.update(len(outcome.records))
                if outcome.records and (steward is None or steward.admits(sheet, outcome)):
                    sheet.add(outcome.records, self.roll)
                if len(sheets) == 1 and isinstance(sheet, Match) and sheet.scoreboard.deals:
                    wins = sheet.scoreboard.tallies[0].wins
                    bar.set_postfix_str(f"wins {wins.mean:.1%}", refresh=False)
                if sheet.is_complete:
                    unfinished.discard(sheet)
                    if not unfinished:
                        break


@contextlib.contextmanager
def running(
    entrants: Sequence[Entrant],
    conditions: Conditions,
    jobs: int | None,
    scheduler: object,
    progress: bool,
) -> Iterator[Runner]:
    note_as_tried(entrants)
    out = conditions.out
    with contextlib.ExitStack() as stack:
        desks = open_desks(Setup(out), jobs, scheduler, conditions.start.players)
        stack.callback(desks.close)
        if out:
            stack.enter_context(locked(out, conditions.out_is_folder))
        if desks.is_here and any(entrant.is_object for entrant in entrants):
            stack.enter_context(playing_here(entrants))
            stack.enter_context(global_generators_kept())
            if out:
                stack.enter_context(observing())
        yield Runner(conditions, desks, progress)
