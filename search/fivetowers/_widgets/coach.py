"""The coach at the table: a hint, a win-chance bar, and a warning before a costly move stands."""

from .._analysis.explain import Explainer
from .._analysis.grades import Verdict, quick_analysis, quick_verdict
from .._bots.registry import analyse
from .._planning.evaluator import Evaluator
from .._rules.actions import Action
from .._rules.state import State
from .board_view import View
from .controls import control
from .log import action_words
from .referee import Referee
from .seats import seat_names

_BAR_BOT = "mcts:simulations=100,seconds=0.03"  # it runs at every move


class Coach:
    def __init__(self, bar: bool, warns: bool) -> None:
        self.bar, self.warns = bar, warns
        self.held: Verdict | None = None  # a move that waits for its player to stand by it
        self._hint: tuple[State, View] | None = None
        self._chances: tuple[State, list[float]] | None = None

    def switch(self, message: View) -> None:
        match message:
            case {"bar": bool(on)}:
                self.bar = on
            case {"warns": bool(on)}:
                self.warns = on
            case _:
                raise ValueError("the coach has no such switch")

    def objects_to(self, state: State, action: Action) -> bool:
        """If so, the move is held: nobody answers it, and no card is shown, until it stands."""
        state.apply(action)
        verdict = quick_verdict(state, action, Evaluator()) if self.warns else None
        self.held = verdict if verdict and verdict.is_costly else None
        return self.held is not None

    def give_hint(self, referee: Referee) -> None:
        state = referee.game.state
        analysis = quick_analysis(state, Evaluator())
        best = analysis.moves[0]
        why = Explainer(state, seat_names(referee.seats), Evaluator()).explain(best, analysis)
        chance = f"wins {best.win:.0%}{', proven' if analysis.proven else ''}"
        self._hint = state, {"words": action_words(best.action), "chance": chance, "why": why.text}

    def add_to(self, view: View, referee: Referee) -> View:
        state = referee.game.state
        if self.held is not None and self.held.state != state:
            self.held = None
        if self.held is not None:
            view |= _warning(self.held)
        return view | {
            "coach": {"bar": self.bar, "warns": self.warns},
            "chances": self._chances_at(state) if self.bar else None,
            "hint": self._hint[1] if self._hint and self._hint[0] == state else None,
        }

    def _chances_at(self, state: State) -> list[float]:
        if state.to_move is None:
            winners = state.winners()
            return [(seat in winners) / len(winners) for seat in range(state.players)]
        if self._chances is None or self._chances[0] != state:
            self._chances = state, list(analyse(state, _BAR_BOT).moves[0].wins)
        return self._chances[1]


def _warning(held: Verdict) -> View:
    move = "That build" if held.state.phase == "build" else f"“{str(held.action).capitalize()}”"
    detail = f"It costs {held.cost}{', and that is proven' if held.analysis.proven else ''}."
    return {
        "prompt": {"title": f"{move} is a {held.grade}", "detail": detail, "yours": True},
        "warning": True,
        "tally": [],
        "controls": [
            control("Take it back", True, {"do": "reconsider"}, key="U", look="primary"),
            control("Play on", True, {"do": "play_on"}),
        ],
    }
