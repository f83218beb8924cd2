"""All the builds that fit what a player has said of one, which need not give the steps' order."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from .._rules.actions import STEP_KINDS, Build, Step, StepKind
from .._rules.errors import IllegalAction
from .._rules.state import PartialBuild, State

_MOST_TRIES = 20_000  # of builds under way


class Mention(NamedTuple):
    """One step, which moved one of `cards`."""

    kind: StepKind
    cards: tuple[str, ...]


Mentions = tuple[Mention, ...]


@dataclass(frozen=True)
class Account:
    """What was said of a build."""

    mentions: Sequence[Mention]
    may_recover: Sequence[str]  # cards that may have been recovered too
    beneath: bool | None  # where the sand cards went, if that was said

    def builds(self, state: State) -> list[Build]:
        """One for each way of ending. If there is none, IllegalAction says why."""
        mentions = tuple(sorted(self.mentions, key=lambda each: STEP_KINDS.index(each.kind)))
        reached = list(self._reachable(state.start_build(), mentions))
        if builds := {partial.finish() for partial, left in reached if not left}:
            return sorted(builds)
        furthest, left = min(reached, key=lambda each: (len(each[1]), not each[0].may_recover))
        step = Step(left[0].kind, left[0].cards[0])
        furthest.apply(Step(step.kind, step.card, bool(self.beneath) and _is_sand_coming_in(step)))
        raise IllegalAction("no legal build has these steps")

    def _reachable(
        self, start: PartialBuild, mentions: Mentions
    ) -> Iterator[tuple[PartialBuild, Mentions]]:
        """Each build under way that agrees with the account, and the mentions that it lacks."""
        seen, pending = set(), [(start, mentions)]
        while pending:
            partial, left = pending.pop()
            key = (*sorted(partial.steps), str(partial.towers()), partial.may_recover, left)
            if key not in seen:
                seen.add(key)
                yield partial, left
                pending += self._continuations(partial, left)
            if len(seen) > _MOST_TRIES:
                raise ValueError("too many builds fit those words: name each recovered card")

    def _continuations(
        self, partial: PartialBuild, left: Mentions
    ) -> Iterator[tuple[PartialBuild, Mentions]]:
        # Payments and the tear-down cannot be made up for later.
        due = left[0].kind if left and left[0].kind in ("pay", "tear") else None
        for step in partial.legal_steps():
            if due not in (None, step.kind) or self._goes_the_wrong_way(partial, step):
                continue
            if step.kind == "recover" and step.card in self.may_recover:
                yield partial.apply(step), left
            for index, (kind, cards) in enumerate(left):
                if kind == step.kind and step.card in cards:
                    yield partial.apply(step), left[:index] + left[index + 1 :]

    def _goes_the_wrong_way(self, partial: PartialBuild, step: Step) -> bool:
        """The card that starts a sand tower goes neither way."""
        has_way = _is_sand_coming_in(step) and bool(partial.towers()["sand"])
        return has_way and self.beneath not in (None, step.beneath)


def _is_sand_coming_in(step: Step) -> bool:
    return step.kind in ("place", "recover") and step.card.startswith("sand")
