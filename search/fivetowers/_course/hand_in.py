"""The check that a student runs before handing in a bot."""

import secrets
from collections.abc import Iterator, Sequence
from pathlib import Path

from .._arena.entrants.programs import NO_BOT
from .._arena.tournament.result import TournamentResult, files_read_by
from .._arena.tournament.standings import Standing
from .._arena.tournament.tournament import tournament
from .._classwork.running import depth
from .._storage.files import FilePath
from .checks import WrongAnswer


def check_hand_in(
    path: FilePath,
    move_limit: float = 1,
    deals: int = 10,
    against: str = "greedy",
    *,
    own_work: bool = False,
) -> TournamentResult | None:
    """Play a script, a notebook, a folder or a zip as a tournament will, on fresh deals.

    Raise `WrongAnswer` if it fails. With `own_work`, using the library's bots or its network is a
    failure. Inside a hand-in that is being run, do nothing.
    """
    if depth():
        return None
    seed = secrets.randbits(63)
    result = tournament(
        Path(path),
        against=against,
        deals=deals,
        move_limit=move_limit,
        seed=seed,
        own_work=own_work,
    )
    entrants = result.standings[:-1]
    # Of a folder's files, one with a bot is enough.
    bots = {row: each for row, each in enumerate(entrants) if not _has_no_bot(each)}
    for each in bots.values() or entrants:
        if each.trouble:
            raise WrongAnswer("\n".join([f"{each.name} {each.trouble}", *each.notes]))
    for row, each in bots.items():
        finding = f"It plays as {each.plays_as}, and finished all {each.games} games."
        if any(note.startswith("failed") for note in each.notes):
            print(f"{each.name} plays, but part of it failed. {finding}")
        else:
            print(f"✓ {each.name} is ready to hand in. {finding}")
        for line in (*each.notes, *_advice_on_files(files_read_by(result, row))):
            print(f"  {line}")
    return result


def _has_no_bot(standing: Standing) -> bool:
    return (standing.error or "").startswith(f"{NO_BOT}:")


def _advice_on_files(files: Sequence[str]) -> Iterator[str]:
    beside = [name for name in files if not Path(name).is_absolute()]
    if len(beside) > 1:
        yield f"It opened these files, so hand in all that it needs: {', '.join(beside)}"
    for name in files:
        if name not in beside:
            yield f"It reads {name}, which is outside its folder. Your teacher may not have that."
