"""What a sweep measured at each setting."""

import functools
import reprlib
from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from ..._checks import whole_number
from ..._names import counted
from ..._storage.files import FilePath
from ..._storage.kinds import SETTINGS
from ..results.csv_file import write_csv
from ..results.match_result import MatchResult
from ..results.ratings import Table, fit_ratings
from ..results.tables import (
    EFFORT_HEADS,
    aligned,
    as_json,
    effort_cells,
    html_table,
    milliseconds,
    with_interval,
)
from ..suite.loss import SuiteLoss
from .differences import ByDeal, with_ends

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

        return pd.DataFrame(self._with_options(self._figures))

    def differences(self, baseline: int = 0) -> "pd.DataFrame":
        """A row for each setting: its paired difference from `settings[baseline]`."""
        import pandas as pd

        baseline = whole_number("the baseline", baseline, 0, len(self.settings) - 1)
        return pd.DataFrame(self._with_options(self._differences(baseline)))

    def to_dict(self) -> dict[str, Any]:
        """What `fivetowers sweep --json` prints."""
        rows = [
            {key: _plain(value) for key, value in row.items()}
            for row in self._with_options(self._figures)
        ]
        games = sum(match.games for match in self.matches)
        return as_json({"bot": self.name, "games": games, "settings": rows})

    def to_csv(self, path: FilePath) -> None:
        write_csv(path, SETTINGS, self._with_options(self._figures), exact=self._options()[0])

    def plot(self, x: str | None = None) -> "Figure":
        """`x` is an option, or "time" or "mean_rounds" as measured. Others make a line each."""
        from .plot import sweep_figure  # slow to import

        return sweep_figure(self.name, self._rival, self._options(), self._figures, x)

    def __repr__(self) -> str:
        return "\n".join([self._title(), aligned(self._rows()), *self._notes()])

    def _repr_html_(self) -> str:
        return html_table(self._title(), self._rows(), self._notes())

    @property
    def _rival(self) -> str | None:
        return self.matches[0].bots[1].spec if self.matches else None

    @functools.cached_property
    def _figures(self) -> list[dict[str, Any]]:
        rows: list[dict[str, Any]] = [{} for _ in self.settings]
        for row, match in zip(rows, self.matches, strict=False):
            bot, table = match.bots[0], Table.of((0, 1), match)
            _, elo, low, high = fit_ratings("ab", [table], 1)[0]
            row |= {"elo": elo, "low": low, "high": high, "win_share": bot.win_share}
            if bot.adjusted:
                row["is_elo_adjusted"] = table.is_adjusted
                row["adjusted_win_share"] = bot.adjusted.win_share
            row |= {"mean_margin": bot.mean_margin, "games": match.games, "forfeits": bot.failures}
            row |= {"seconds_per_move": bot.seconds_per_move}
            row |= {"simulations_per_move": bot.simulations_per_move}
            row |= {"mean_rounds": bot.mean_rounds}
            row |= {"evaluations_per_move": bot.evaluations_per_move}
        for row, loss in zip(rows, self.losses, strict=False):
            row |= {"loss": loss.points, "loss_low": loss.low, "loss_high": loss.high}
            row.setdefault("seconds_per_move", loss.seconds_per_move)
            row.setdefault("mean_rounds", loss.mean_rounds)
            row.setdefault("evaluations_per_move", loss.evaluations_per_move)
        return [row | more for row, more in zip(rows, self._differences(0), strict=True)]

    def _differences(self, baseline: int) -> list[dict[str, Any]]:
        rows: list[dict[str, Any]] = [{} for _ in self.settings]
        if self.matches:
            base = ByDeal.of(self.matches[baseline])
            rows = [ByDeal.of(match).less(base) for match in self.matches]
        for row, loss in zip(rows, self.losses, strict=False):
            more = loss - self.losses[baseline]
            row |= with_ends("loss", more.points, more.low, more.high)
        rows[baseline] = dict.fromkeys(rows[baseline], 0.0)
        return rows

    def _options(self) -> list[dict[str, Any]]:
        """The settings, each with every option."""
        names = dict.fromkeys(option for setting in self.settings for option in setting)
        return [names | setting for setting in self.settings]

    def _with_options(self, rows: list[dict[str, Any]]) -> list[dict[str, Any]]:
        return [
            {f"option_{key}" if key in figures else key: value for key, value in options.items()}
            | figures
            for options, figures in zip(self._options(), rows, strict=True)
        ]

    def _title(self) -> str:
        where = ["on the suite"] * bool(self.losses)
        if self.matches:
            where.insert(0, f"in {counted(self.matches[0].games, 'game')} against {self._rival}")
        return f"Each setting of {self.name} {' and '.join(where)}, with 95% intervals"

    @property
    def _has_luck(self) -> bool:
        return "is_elo_adjusted" in self._figures[0]

    def _rows(self) -> list[list[str]]:
        has_forfeits, rows = any(row.get("forfeits") for row in self._figures), []
        for options, row in zip(self._options(), self._figures, strict=True):
            cells = [(key, "" if x is None else str(_plain(x))) for key, x in options.items()]
            if self.matches:
                cells += self._match_cells(row)
                cells += [("forfeits", f"{row['forfeits']:,}")] * has_forfeits
            if self.losses:
                loss = with_interval(row["loss"], row["loss_low"], row["loss_high"], "z.2f")
                cells.append(("points lost a game", loss))
                cells += self._difference_cells(row, "loss", "+z.2f")
            cells.append(("ms a move", milliseconds(row["seconds_per_move"])))
            effort = effort_cells(row["mean_rounds"], row["evaluations_per_move"])
            rows.append([*cells, *zip(EFFORT_HEADS, effort, strict=True)])
        return [[head for head, _ in rows[0]], *([cell for _, cell in row] for row in rows)]

    def _match_cells(self, row: dict[str, Any]) -> list[tuple[str, str]]:
        elo = with_interval(row["elo"], row["low"], row["high"], "+z.0f")
        cells = [("Elo", elo), ("wins", f"{row['win_share']:.1%}")]
        if self._has_luck:
            cells = [
                ("adjusted Elo", elo if row["is_elo_adjusted"] else f"raw: {elo}"),
                ("adjusted wins", f"{row['adjusted_win_share']:.1%}"),
                ("raw wins", f"{row['win_share']:.1%}"),
            ]
        return cells + self._difference_cells(row, "win", "+z.1%")

    def _difference_cells(
        self, row: dict[str, Any], measure: str, form: str
    ) -> list[tuple[str, str]]:
        figure, low, high = (row[f"{measure}_difference{end}"] for end in ("", "_low", "_high"))
        words = "" if row is self._figures[0] else with_interval(figure, low, high, form)
        return [(f"{measure} difference", words)] * (len(self.settings) > 1)

    def _notes(self) -> Iterator[str]:
        if len(self.settings) > 1:
            yield "Each difference is from the first setting, on the same cards."
        if self._has_luck:
            yield "Adjusted figures, and the win difference, have the luck of the deals taken out."
        if self._has_luck and not all(row["is_elo_adjusted"] for row in self._figures):
            yield "Elo is raw where a match was too one-sided or too short to adjust."


def _plain(value: object) -> object:
    return value if isinstance(value, str | int | float | None) else reprlib.repr(value)
