from typing import final

from .rounds import RoundSearch

@final
class Expectimax(RoundSearch): ...
