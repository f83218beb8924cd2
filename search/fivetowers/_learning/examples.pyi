from .._evaluation.network.quantised import Quantised

TEMPERATURE: float

def play_games(
    weights: Quantised,
    seats: int,
    games: int,
    key: int,
    decay: float,
    most_deals: int,
    powers: int | None = None,
    house: int | None = None,
) -> bytes: ...
