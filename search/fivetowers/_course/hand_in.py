"""The check that a student runs before handing in a bot."""

from pathlib import Path

from .._arena.tournament.result import TournamentResult
from .._arena.tournament.tournament import tournament
from .._storage.files import FilePath
from .checks import WrongAnswer


def check_hand_in(
    path: FilePath, move_limit: float = 1, deals: int = 10, against: str = "greedy"
) -> TournamentResult:
    """Play a script or a notebook as a tournament will. Raise `WrongAnswer` if it fails."""
    name = Path(path).stem
    result = tournament({name: Path(path)}, against=against, deals=deals, move_limit=move_limit)
    mine = result.standings[0]
    if mine.trouble:
        raise WrongAnswer(f"{name} {mine.trouble}")
    print(f"✓ {name} is ready to hand in. Its {mine.plays_as} finished all {mine.games} games.")
    return result
