"""Asking which build was made, when the typed words allow several."""

from collections.abc import Sequence
from typing import NamedTuple

from ..._names import SUITS
from ..._rules.actions import Action
from ..._rules.state import State
from .card_fields import cards_text

FEW_CHOICES = 6


class Choice(NamedTuple):
    words: str  # such as "candy 14 9 5, sand 3"
    builds: list[Action]  # that end so. Several need another question.


def choices_among(state: State, builds: Sequence[Action]) -> list[Choice]:
    """By the towers that differ, since these are what a player sees on the table.

    If that would make many choices, only the first of those towers are asked about.
    """
    endings = [_ending(state, build) for build in builds]
    differing = [place for place in zip(*endings, strict=True) if len(set(place)) > 1]
    for count in range(len(differing), 0, -1):
        groups: dict[str, list[Action]] = {}
        for build, *words in zip(builds, *differing[:count], strict=True):
            groups.setdefault(", ".join(words), []).append(build)
        if len(groups) <= FEW_CHOICES:
            break
    return [Choice(*group) for group in groups.items()]


def _ending(state: State, build: Action) -> list[str]:
    """The builder's towers and rubble, in words."""
    assert state.to_move is not None
    after = state.apply(build)
    towers, rubble = after.towers(state.to_move), after.rubble(state.to_move)
    words = [cards_text(f"{suit}{v}" for v in towers[suit]) or f"no {suit}" for suit in SUITS]
    return [*words, f"{cards_text(rubble)} in the rubble" if rubble else "no rubble"]
