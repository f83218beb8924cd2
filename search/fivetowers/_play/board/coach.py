"""The coach at the table: a hint, a win-chance bar, and a warning before a costly move stands."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from ..._analysis.explain import Explainer
from ..._analysis.grades import Verdict, quick_analysis, ranking_of, verdict_on
from ..._analysis.reasons.futures import LEGEND, Future
from ..._analysis.reasons.reasoner import Promises, Reason
from ..._bots.registry import analyse
from ..._planning.evaluator import evaluator
from ..._rules.actions import Action
from ..._rules.state import State
from ..._search.results import Analysis, RankedMove
from ..common.controls import Control, Prompt
from ..common.presenter import Event

_BAR_BOT = "mcts:simulations=100,seconds=0.03"  # it runs at every move
_REMEMBERED = 8  # analyses
WARNING_CONTROLS = (
    Control("Take it back", {"do": "undo"}, key="U", look="primary"),
    Control("Play on", {"do": "play_on"}),
)


@dataclass
class Why:
    """A reason, as a screen shows it."""

    text: str
    cards: Sequence[str] = ()
    noted: Sequence[str] = ()
    sentences: Sequence[str] = ()  # of `text`, if it is advice
    futures: Sequence[Future] = ()
    legend: str | None = None
    alternative: str | None = None  # the move that the advice is set against
    label: str | None = None  # of that move
    others: Sequence["Why"] = ()  # the same advice, set against other moves

    @classmethod
    def of(cls, reason: Reason, *others: Reason) -> "Why":
        return cls(
            *(reason.text, reason.cards, reason.noted, reason.sentences, reason.futures, LEGEND),
            alternative=str(reason.alternative) if reason.alternative else None,
            label=reason.label,
            others=[cls.of(other) for other in others],
        )


class Coach:
    """It analyses a position once, so that its hints and warnings agree with one another."""

    def __init__(self, is_on: bool) -> None:
        self.switches = {"bar": is_on, "warns": is_on}
        self.held: Verdict | None = None  # a move that waits for its player to stand by it
        self.objection: Why | None = None  # to the held move
        self.hints: dict[State, Why] = {}  # the latest
        self._analyses: dict[State, Analysis] = {}
        self._promises: Promises = {}
        self._chances: dict[State, list[float]] = {}  # the latest

    def switch(self, event: Event) -> None:
        name = next((name for name in self.switches if isinstance(event.get(name), bool)), None)
        if name is None:
            raise ValueError("the coach has no such switch")
        self.switches[name] = bool(event[name])

    def restore(self, switches: Mapping[str, bool]) -> None:
        self.switches = {name: switches.get(name, is_on) for name, is_on in self.switches.items()}

    def objects_to(self, state: State, action: Action, names: Sequence[str]) -> bool:
        """If so, the move is held: nobody answers it, and no card is shown, until it stands."""
        state.apply(action)
        self.held = None
        if self.switches["warns"]:
            action = state.parse(str(action))  # of builds that end alike, the one searches name
            verdict = verdict_on(state, action, self._analysis(state, action), evaluator())
            if verdict.is_costly:
                self.held, self.objection = verdict, self._why(state, verdict.played, names)
        return self.held is not None

    def give_hint(self, state: State, names: Sequence[str]) -> None:
        self.hints = {state: self._why(state, self._analysis(state).moves[0], names)}

    def keep_objection(self, held: Verdict) -> None:
        """A move that is taken back leaves its warning as a hint, for the next try."""
        self.hints = {held.state: self.objection} if self.objection else {}

    def advised(self, state: State) -> Action | None:
        """The best move, if it has been named already."""
        return self._analyses[state].moves[0].action if state in self._analyses else None

    def chances(self, state: State) -> list[float] | None:
        if not self.switches["bar"]:
            return None
        if state.to_move is None:
            winners = state.winners()
            return [(seat in winners) / len(winners) for seat in range(state.players)]
        if state not in self._chances:
            self._chances = {state: list(analyse(state, _BAR_BOT).moves[0].wins)}
        return self._chances[state]

    def _analysis(self, state: State, played: Action | None = None) -> Analysis:
        known = self._analyses.get(state)
        if known is None or (played and not ranking_of(played, known)):
            self._analyses = dict(list(self._analyses.items())[-_REMEMBERED:])
            self._analyses[state] = quick_analysis(state, evaluator(), played)
        return self._analyses[state]

    def _why(self, state: State, move: RankedMove, names: Sequence[str]) -> Why:
        reasoner = Explainer(state, names, evaluator(), promises=self._promises).reasoner
        return Why.of(*reasoner.reasons(move, self._analysis(state), None, self._best_move))

    def _best_move(self, state: State) -> Action:
        return self._analysis(state).moves[0].action


def warning_prompt(held: Verdict) -> Prompt:
    move = "That build" if held.state.phase == "build" else f"“{str(held.action).capitalize()}”"
    return Prompt(f"{move} is a {held.grade}", "Nothing has been played yet.", yours=True)
