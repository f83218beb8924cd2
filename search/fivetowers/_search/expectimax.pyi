from typing import final

from .mcts import Search

@final
class Expectimax(Search): ...
