from .rounds import RoundSearch

class Expectimax(RoundSearch):
    @property
    def ending_count(self) -> int: ...
