TOWER_FEATURES: dict[str, int]
PLAYER_FEATURES: dict[str, int]
