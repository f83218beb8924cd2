from .heuristic import Heuristic

class UsersEvaluator(Heuristic):
    def __init__(self, model: object) -> None: ...
