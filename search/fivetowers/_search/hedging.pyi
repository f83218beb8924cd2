from .results import RankedMove
from .rounds import RoundSearch

def hedged(search: RoundSearch, moves: list[RankedMove], doubt: float) -> list[RankedMove]: ...
