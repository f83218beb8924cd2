from .results import RankedMove
from .rounds import RoundSearch

def against_softmax_rivals(
    search: RoundSearch, moves: list[RankedMove], temperature: float
) -> list[RankedMove]: ...
