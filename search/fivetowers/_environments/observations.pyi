BOUNDS: dict[str, tuple[int, int]]

def observation_shapes(
    players: int = 2, observation: str = "full"
) -> dict[str, tuple[int, ...]]: ...
