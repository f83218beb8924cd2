from typing import final

from .mcts import Search

@final
class Uct(Search): ...
