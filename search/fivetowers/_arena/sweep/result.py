"""What a sweep measured at each setting."""

import functools
import reprlib
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from ..._names import counted
from ..._storage.files import FilePath
from ..._storage.kinds import SETTINGS
from ..results.csv_file import write_csv
from ..results.match_result import MatchResult
from ..results.ratings import Table, fit_ratings
from ..results.tables import aligned, as_json, html_table, milliseconds, with_interval
from ..suite.loss import SuiteLoss

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.figure import Figure


@dataclass(frozen=True, repr=False)
class SweepResult:
    """`matches` and `losses` each have an entry for each of the `settings`, or are empty."""

    __module__ = "fivetowers"
    name: str
    settings: tuple[dict[str, Any], ...]
    matches: tuple[MatchResult, ...]
    losses: tuple[SuiteLoss, ...]

    def to_frame(self) -> "pd.DataFrame":
        """A row for each setting, in order: its options, and then its figures."""
        import pandas as pd  # slow to import

        return pd.DataFrame(self._records())

    def to_dict(self) -> dict[str, Any]:
        """What `fivetowers sweep --json` prints."""
        rows = [{key: _plain(value) for key, value in row.items()} for row in self._records()]
        games = sum(match.games for match in self.matches)
        return as_json({"bot": self.name, "games": games, "settings": rows})

    def to_csv(self, path: FilePath) -> None:
        write_csv(path, SETTINGS, self._records(), exact=self._options()[0])

    def plot(self, x: str | None = None) -> "Figure":
        """`x` is an option, or "time" for the measured time a move. Others make a line each."""
        from .plot import sweep_figure  # slow to import

        return sweep_figure(self.name, self._rival, self._options(), self._figures, x)

    def __repr__(self) -> str:
        return f"{self._title()}\n{aligned(self._rows())}"

    def _repr_html_(self) -> str:
        return html_table(self._title(), self._rows(), [])

    @property
    def _rival(self) -> str | None:
        return self.matches[0].bots[1].spec if self.matches else None

    @functools.cached_property
    def _figures(self) -> list[dict[str, Any]]:
        rows: list[dict[str, Any]] = [{} for _ in self.settings]
        for row, match in zip(rows, self.matches, strict=False):
            bot, (_, elo, low, high) = (
                match.bots[0],
                fit_ratings("ab", [Table.of((0, 1), match)], 1)[0],
            )
            row |= {"elo": elo, "low": low, "high": high, "win_share": bot.win_share}
            row |= {"mean_margin": bot.mean_margin, "games": match.games, "forfeits": bot.failures}
            row |= {"seconds_per_move": bot.seconds_per_move}
            row |= {"simulations_per_move": bot.simulations_per_move}
        for row, loss in zip(rows, self.losses, strict=False):
            row |= {"loss": loss.points, "loss_low": loss.low, "loss_high": loss.high}
            row.setdefault("seconds_per_move", loss.seconds_per_move)
        return rows

    def _options(self) -> list[dict[str, Any]]:
        """The settings, each with every option."""
        names = dict.fromkeys(option for setting in self.settings for option in setting)
        return [names | setting for setting in self.settings]

    def _records(self) -> list[dict[str, Any]]:
        return [
            {f"option_{key}" if key in figures else key: value for key, value in options.items()}
            | figures
            for options, figures in zip(self._options(), self._figures, strict=True)
        ]

    def _title(self) -> str:
        where = ["on the suite"] * bool(self.losses)
        if self.matches:
            where.insert(0, f"in {counted(self.matches[0].games, 'game')} against {self._rival}")
        return f"Each setting of {self.name} {' and '.join(where)}, with 95% intervals"

    def _rows(self) -> list[list[str]]:
        has_forfeits, rows = any(row.get("forfeits") for row in self._figures), []
        for options, row in zip(self._options(), self._figures, strict=True):
            cells = [(key, "" if x is None else str(_plain(x))) for key, x in options.items()]
            if self.matches:
                elo = with_interval(row["elo"], row["low"], row["high"], "+z.0f")
                cells += [("Elo", elo), ("wins", f"{row['win_share']:.1%}")]
                cells += [("forfeits", f"{row['forfeits']:,}")] * has_forfeits
            if self.losses:
                loss = with_interval(row["loss"], row["loss_low"], row["loss_high"], "z.2f")
                cells.append(("points lost a game", loss))
            rows.append([*cells, ("ms a move", milliseconds(row["seconds_per_move"]))])
        return [[head for head, _ in rows[0]], *([cell for _, cell in row] for row in rows)]


def _plain(value: object) -> object:
    return value if isinstance(value, str | int | float | None) else reprlib.repr(value)
