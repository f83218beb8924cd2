"""How a training run has gone, and its learning curve."""

import io
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True, repr=False)
class Training:
    """`curve` has a point for each checkpoint: `games`, `error`, and `wins` and `margin`.

    The error is the forecasts', in points. The last two are against `greedy`.
    """

    path: Path
    players: int
    played: int
    games: int
    curve: Sequence[Mapping[str, float]]

    def to_frame(self) -> "pd.DataFrame":
        import pandas as pd  # slow to import

        return pd.DataFrame(self.curve)

    def __repr__(self) -> str:
        return f"<Training of {self.path.name}: {self.played:,} of {self.games:,} games>"

    def _repr_svg_(self) -> str:
        from matplotlib.figure import Figure  # slow to import

        figure = Figure(figsize=(8, 3), layout="constrained")
        figure.suptitle(f"Learning by self-play, {self.players} players")
        games = [point["games"] / 1000 for point in self.curve]
        panels = {"margin": "Lead over greedy", "error": "Error of the forecasts"}
        for axes, (key, title) in zip(figure.subplots(1, 2), panels.items(), strict=True):
            axes.plot(games, [point[key] for point in self.curve], marker=".", linewidth=1)
            axes.set(title=title, xlabel="thousands of games", ylabel="points", xlim=(0, None))
            axes.grid(alpha=0.3)
            axes.spines[["top", "right"]].set_visible(False)
        figure.savefig(picture := io.StringIO(), format="svg", metadata={"Date": None})
        return picture.getvalue()


Training.__module__ = "fivetowers"
