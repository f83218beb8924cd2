"""The check that a student runs before handing in a bot."""

import secrets
from pathlib import Path

from .._arena.tournament.result import TournamentResult
from .._arena.tournament.tournament import tournament
from .._classwork.running import depth
from .._storage.files import FilePath
from .checks import WrongAnswer


def check_hand_in(
    path: FilePath, move_limit: float = 1, deals: int = 10, against: str = "greedy"
) -> TournamentResult | None:
    """Play a script, a notebook, a folder or a zip as a tournament will, on fresh deals.

    Raise `WrongAnswer` if it fails. Inside a hand-in that is being run, do nothing.
    """
    if depth():
        return None
    seed = secrets.randbits(63)
    result = tournament(Path(path), against=against, deals=deals, move_limit=move_limit, seed=seed)
    mine = result.standings[:-1]
    for each in mine:
        if each.trouble:
            raise WrongAnswer("\n".join([f"{each.name} {each.trouble}", *each.notes]))
    for each in mine:
        finding = f"It plays as {each.plays_as}, and finished all {each.games} games."
        if any(note.startswith("failed") for note in each.notes):
            print(f"{each.name} plays, but part of it failed. {finding}")
        else:
            print(f"✓ {each.name} is ready to hand in. {finding}")
        for note in each.notes:
            print(f"  {note}")
    return result
