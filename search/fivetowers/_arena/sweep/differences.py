"""Two settings compared deal by deal, so that the luck which they share cancels out."""

import math
from typing import NamedTuple, Self

from ..results.match_result import MatchResult, tallies_by_deal
from ..results.statistics import Samples


class ByDeal(NamedTuple):
    """A setting's wins and margins, luck-adjusted if luck was measured."""

    wins: list[float]
    margins: list[float]  # NaN where no game of the deal was finished

    @classmethod
    def of(cls, match: MatchResult) -> Self:
        tallies = list(tallies_by_deal(match))
        wins = [tally.adjusted_wins.mean for tally in tallies]
        return cls(wins, [tally.adjusted_margins.mean for tally in tallies])

    def less(self, other: "ByDeal") -> dict[str, float]:
        """With 95% intervals."""
        wins, margins = Samples(), Samples()
        for ours, theirs in zip(self.wins, other.wins, strict=True):
            wins.add((ours - theirs + 1) / 2)  # as a share, whose interval holds for few deals too
        for ours, theirs in zip(self.margins, other.margins, strict=True):
            if not math.isnan(ours - theirs):
                margins.add(ours - theirs)
        mean = min(max(wins.mean, 0), 1)  # an adjustment for luck can overshoot
        win = [2 * share - 1 for share in (mean, *wins.share_interval())]
        return with_ends("win", *win) | with_ends("margin", margins.mean, *margins.mean_interval())


def with_ends(measure: str, figure: float, low: float, high: float) -> dict[str, float]:
    name = f"{measure}_difference"
    return {name: figure, f"{name}_low": low, f"{name}_high": high}
