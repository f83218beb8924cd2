"""Which of the files that were handed in are no entrants after all."""

from collections.abc import Sequence

from ..entrants.entrant import Entrant
from ..entrants.programs import NO_BOT
from ..play.roll import Roll


def files_without_rows(entrants: Sequence[Entrant], roll: Roll) -> tuple[set[int], list[str]]:
    """Their places, and a line for each that is not simply a helper.

    A helper has no bot, and another hand-in used it. In a shared folder it must also have run well,
    or it may be a student's broken bot. A file that ran well and has no bot needs no row either, if
    its student's bot is in another file.
    """
    hand_ins = {bot: each for bot, each in enumerate(entrants) if each.is_hand_in}
    used, playing = set(), set()
    for entrant in hand_ins.values():
        paths = {entrant.folder / name for name, _ in roll[entrant].uses}
        used |= paths - {entrant.source.path}
        if roll[entrant].plays_as:
            playing.add(entrant.source.hand_in.student)
    rowless, lines = set(), []
    for bot, entrant in hand_ins.items():
        entry, hand_in = roll[entrant], entrant.source.hand_in
        if not entry.error or entry.plays_as:
            continue
        if hand_in.path in used and (not hand_in.shared or entry.error.startswith(NO_BOT)):
            rowless.add(bot)
        elif entry.error.startswith(f"{NO_BOT}:") and hand_in.student in playing:
            rowless.add(bot)
            lines.append(f"{hand_in.shown} has no bot, and did not play")
    return rowless, lines
