"""The columns of a tournament's CSV file."""

from collections.abc import Iterator

from .standings import Board


def csv_rows(board: Board) -> Iterator[dict[str, object]]:
    """The standings, with the crosstable to their right."""
    heads = [f"against {standing.name}" for standing in board.standings]
    for standing, shares in zip(board.standings, board.crosstable, strict=True):
        yield {"spec": standing.name} | standing._asdict() | dict(zip(heads, shares, strict=True))
