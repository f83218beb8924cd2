from .._evaluation.network.weights import Matrix

TEMPERATURE: float

def play_games(
    weights: Matrix,
    seats: int,
    games: int,
    key: int,
    decay: float,
    most_deals: int,
    powers: int | None = None,
    house: int | None = None,
) -> bytes: ...
