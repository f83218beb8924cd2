"""A tournament: a match for each pair of bots, and one Elo scale."""

import itertools
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from tqdm.auto import tqdm

from .._checks import whole_number
from .._names import DEFAULT_POWERS
from .._planning.evaluator import EvaluatorLike
from .._rules.deck import checked_seed, derived_seed
from .._rules.state import State
from .._storage.files import FilePath
from .._workers import open_workers
from .match import MOVE_LIMIT, make_lineup, play_match, read_entrants
from .match_result import MOST_DEALS, MatchResult
from .ratings import Pairing, Rating, fit_ratings
from .tables import aligned, with_interval, write_csv

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.figure import Figure


@dataclass(frozen=True, repr=False)
class TournamentResult:
    """`ratings` are in the order given. `matches` are by the places of their bots in that order."""

    __module__ = "fivetowers"
    ratings: tuple[Rating, ...]
    matches: dict[tuple[int, int], MatchResult]

    def to_frame(self) -> "pd.DataFrame":
        """A row for each bot."""
        import pandas as pd  # slow to import

        return pd.DataFrame(self.ratings)

    def to_csv(self, path: FilePath) -> None:
        write_csv(path, (rating._asdict() for rating in self.ratings))

    def plot(self) -> "Figure":
        from .plots import ratings_figure  # slow to import

        return ratings_figure(self.ratings)

    def __repr__(self) -> str:
        games = sum(match.games for match in self.matches.values())
        ranked = sorted(self.ratings, key=lambda rating: -rating.elo)
        rows = [[spec, with_interval(elo, low, high, "+.0f")] for spec, elo, low, high in ranked]
        return f"{games:,} games, with 95% intervals\n{aligned([['bot', 'Elo'], *rows])}"


def tournament(
    *bots: Any,
    deals: int = 100,
    players: int = 2,
    powers: Iterable[str] = DEFAULT_POWERS,
    house: Iterable[str] = (),
    seed: int = 0,
    luck: bool | EvaluatorLike = False,
    move_limit: float = MOVE_LIMIT,
    out: FilePath | None = None,
    jobs: int | None = None,
    scheduler: Any = None,
    progress: bool = True,
) -> TournamentResult:
    """Play a `match` between each pair of bots, and rate them with the first at 0.

    With more than two players, each of a pair plays once alone against a table of the other.
    `out` is a folder, with a file for each match. Bots that are added at the end resume it too.
    """
    entrants, start = read_entrants(bots), State(players, powers, house)
    deals, seed = whole_number("deals", deals, 1, MOST_DEALS), checked_seed(seed)
    pairs = itertools.combinations if start.players == 2 else itertools.permutations
    lineups = {}
    for one, other in pairs(range(len(entrants)), 2):
        pair, own_seed = (entrants[one], entrants[other]), derived_seed(seed, one, other)
        lineups[one, other] = make_lineup(pair, start, own_seed, luck, move_limit)
    folder = None if out is None else Path(out).expanduser()
    matches, pairings = {}, []
    with open_workers(jobs, scheduler) as workers:
        if folder is not None:
            folder.mkdir(parents=True, exist_ok=True)
        for one, other in tqdm(lineups, unit="match", leave=False, disable=not progress):
            file = folder and folder / f"{one}-against-{other}.jsonl"
            result, tally = play_match(lineups[one, other], deals, None, file, workers, progress)
            matches[one, other] = result
            pairings.append(Pairing(one, other, start.players, result.games, *tally.best_share()))
    return TournamentResult(tuple(fit_ratings([e.label for e in entrants], pairings)), matches)
