"""A build as a person makes it: out of order, and with second thoughts."""

from contextlib import suppress
from typing import cast

from ..._rules.actions import Step, StepKind
from ..._rules.errors import IllegalAction
from ..._rules.state import PartialBuild, partial_build_from_steps
from ..common.presenter import Event

_PREPARATIONS = ("pay", "tear")


def after_click(partial: PartialBuild, event: Event) -> PartialBuild:
    """The build once a card's option is taken: see `build_view.py`."""
    match event:
        case {"do": "step", "kind": kind, "card": str(card), "beneath": bool(beneath)}:
            return with_step(partial, Step(cast(StepKind, kind), card, beneath))
        case {"do": "take_back", "index": int(index)} if index >= 0:
            return without_step(partial, index)
    raise ValueError("that cannot be done now")


def with_step(partial: PartialBuild, step: Step) -> PartialBuild:
    """Add `step`, or raise IllegalAction. A late payment or tear-down goes where it belongs."""
    if step.kind not in _PREPARATIONS:
        return partial.apply(step)
    earlier = _PREPARATIONS[: _PREPARATIONS.index(step.kind) + 1]
    index = sum(made.kind in earlier for made in partial.steps)
    steps = (*partial.steps[:index], step, *partial.steps[index:])
    return partial_build_from_steps(partial.state, steps)


def without_step(partial: PartialBuild, index: int) -> PartialBuild:
    """Take back one step, and any later ones that needed it."""
    kept = partial_build_from_steps(partial.state, partial.steps[:index])
    for step in partial.steps[index + 1 :]:
        with suppress(IllegalAction):
            kept = kept.apply(step)
    return kept
