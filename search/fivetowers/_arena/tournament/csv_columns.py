"""The columns of a tournament's CSV file."""

from collections.abc import Iterator

from .played import Played, crosstable_axes
from .standings import Board


def csv_rows(board: Board) -> Iterator[dict[str, object]]:
    """The standings, with the crosstable to their right."""
    played, (_, rivals) = Played(board), crosstable_axes(board)
    for bot, standing in enumerate(board.standings):
        row: dict[str, object] = {}
        for key, value in standing._asdict().items():
            row[key] = " | ".join(value) if isinstance(value, tuple | list) else value
            if key == "forfeits":
                row["rivals_forfeits"] = played.rivals_forfeits[bot] if played.forfeited else None
        row["elo_is"] = "luck-adjusted" if board.adjusted else None
        for rival in sorted(rivals):
            row[f"against {board.standings[rival].name}"] = board.crosstable[bot][rival]
        yield row
