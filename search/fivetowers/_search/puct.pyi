from typing import final

from .steps import StepSearch

@final
class Puct(StepSearch):
    @property
    def has_gumbel_root(self) -> bool: ...
