from typing import Self, final

@final
class Tree:
    def __new__(cls, megabytes: float) -> Self: ...
    @property
    def nodes(self) -> int: ...
