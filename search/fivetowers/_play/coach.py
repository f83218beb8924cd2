"""The coach at the table: a hint, a win-chance bar, and a warning before a costly move stands."""

from collections.abc import Sequence
from dataclasses import dataclass

from .._analysis.explain import Explainer
from .._analysis.grades import Verdict, quick_analysis, quick_verdict
from .._bots.registry import analyse
from .._planning.evaluator import evaluator
from .._rules.actions import Action
from .._rules.state import State
from .controls import Control, Prompt
from .log import Words, action_words
from .presenter import Event

_BAR_BOT = "mcts:simulations=100,seconds=0.03"  # it runs at every move
WARNING_CONTROLS = (
    Control("Take it back", {"do": "reconsider"}, key="U", look="primary"),
    Control("Play on", {"do": "play_on"}),
)


@dataclass
class Hint:
    words: Words
    chance: str
    why: str


class Coach:
    def __init__(self, is_on: bool) -> None:
        self.switches = {"bar": is_on, "warns": is_on}
        self.held: Verdict | None = None  # a move that waits for its player to stand by it
        self.hints: dict[State, Hint] = {}  # the latest
        self._chances: dict[State, list[float]] = {}  # the latest

    def switch(self, event: Event) -> None:
        name = next((name for name in self.switches if isinstance(event.get(name), bool)), None)
        if name is None:
            raise ValueError("the coach has no such switch")
        self.switches[name] = bool(event[name])

    def objects_to(self, state: State, action: Action) -> bool:
        """If so, the move is held: nobody answers it, and no card is shown, until it stands."""
        state.apply(action)
        verdict = quick_verdict(state, action, evaluator()) if self.switches["warns"] else None
        self.held = verdict if verdict and verdict.is_costly else None
        return self.held is not None

    def give_hint(self, state: State, names: Sequence[str]) -> None:
        network = evaluator()
        analysis = quick_analysis(state, network)
        best = analysis.moves[0]
        why = Explainer(state, names, network).explain(best, analysis)
        chance = f"wins {best.win:.0%}{', proven' if analysis.proven else ''}"
        self.hints = {state: Hint(action_words(best.action), chance, why.text)}

    def chances(self, state: State) -> list[float] | None:
        if not self.switches["bar"]:
            return None
        if state.to_move is None:
            winners = state.winners()
            return [(seat in winners) / len(winners) for seat in range(state.players)]
        if state not in self._chances:
            self._chances = {state: list(analyse(state, _BAR_BOT).moves[0].wins)}
        return self._chances[state]


def warning_prompt(held: Verdict) -> Prompt:
    move = "That build" if held.state.phase == "build" else f"“{str(held.action).capitalize()}”"
    detail = f"It costs {held.cost}{', and that is proven' if held.analysis.proven else ''}."
    return Prompt(f"{move} is a {held.grade}", detail, yours=True)
