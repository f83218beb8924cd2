"""What the study board does when it is clicked. The table and the companion use it too."""

import threading
from collections.abc import Sequence

from .._analysis.compare import Comparison
from .._analysis.explain import Explainer
from .._analysis.history import copy_game
from .._analysis.pictures import analysis_picture, review_picture
from .._analysis.report import review_page
from .._analysis.review import GameReview, ReviewedMove
from .._analysis.reviewer import review_game
from .._analysis.search_tree import PonderedTree
from .._analysis.typed import read_move
from .._bots.base import Bot
from .._bots.pondering import Pondering, search_bot
from .._bots.registry import BOTS
from .._bots.searchers import ExpectimaxSearcher
from .._drawing.position import state_picture
from .._rules.actions import Action, Bid
from .._rules.game import Game
from .._rules.state import PartialBuild
from . import live_search
from .board_view import View
from .candidates_view import candidates_view, comparison_view
from .controls import control
from .draft import after_click
from .explorer import SIMULATE, TreeBrowser
from .lines import Lines
from .review_view import Puzzle, review_view
from .screen import Screen
from .study_view import place_view

ANALYST = "mcts:seconds=3"
TABS = ("moves", "compare", "tree", "review")
_REVIEW_JOB = "review"


class StudySession:
    """Hold the screen's lock to use it. `learners` are the seats whose moves become puzzles."""

    def __init__(
        self,
        screen: Screen,
        game: Game,
        names: Sequence[str],
        spec: str | Bot = ANALYST,
        learners: Sequence[int] = (),
        grows: bool = False,
    ) -> None:
        self._screen, self.names, self._learners = screen, names, learners
        self._bot = search_bot(spec)
        self._compared = [self._bot, search_bot("uct:seconds=1")]
        self.lines = Lines(game, grows)
        self.tab = "moves"
        self.review: GameReview | None = None
        self._reviewed_share = 0.0
        self._forget_place()

    def _forget_place(self) -> None:
        self._screen._background.stop(live_search.JOB)
        self.pondering: Pondering | None = None
        self.explainer: Explainer | None = None
        self.browser: TreeBrowser | None = None
        self.puzzle: Puzzle | None = None
        self._rivals: list[Pondering] = []
        self._drafts: list[PartialBuild] = []

    def open_tab(self, tab: str) -> None:
        self.tab = tab
        if tab == "review":
            self._screen._background.stop(live_search.JOB)
            self._start_review()
        else:
            self.puzzle = None
            self._think()

    def handle(self, message: View) -> None:
        lines, draft = self.lines, self.draft
        match message:
            case {"do": "tab", "tab": tab} if tab in TABS:
                self.open_tab(tab)
            case {"do": "by", "steps": int(steps)}:
                lines.step(steps)
                self.arrive()
            case {"do": "go", "index": int(index), "line": int(line)} if 0 <= line < len(lines.all):
                lines.go(index, lines.all[line])
                self.arrive()
            case {"do": "bid", "amount": amount}:
                self.play(Bid(amount))
            case {"do": "try", "move": str(text)}:
                self.play(read_move(lines.state, text))
            case {"do": "step" | "take_back"} if draft:
                self._drafts.append(after_click(draft, message))
            case {"do": "undo"} if self._drafts:
                self._drafts.pop()
            case {"do": "confirm"} if draft:
                self.play(draft.finish())
            case {"do": "stop"}:
                self._screen._background.stop()
            case {"do": "longer"}:
                self._think(longer=True)
            case {"do": "compare", "specs": [str(), str()] as specs}:
                known = {repr(bot): bot for bot in self._compared}
                self._compared = [known.get(spec) or search_bot(spec) for spec in specs]
                self._rivals = []
                self._think()
            case {"do": "puzzle", "number": int(number)} if 0 <= number < len(self._puzzles):
                self._set_puzzle(number)
            case {"do": "export"} if self.review:
                self._screen._download("5-towers-review.html", review_page(self.review))
            case {"do": "open" | "simulate" as click} if self.browser:
                if click == "simulate":
                    self._screen._background.stop(live_search.JOB)
                self.browser.handle(message)
            case _:
                raise ValueError("that cannot be done now")

    def play(self, action: Action) -> None:
        if self.puzzle:
            self.puzzle.answer(action)
        else:
            self.lines.play(action)
            self.arrive()

    def arrive(self) -> None:
        """Begin afresh on the place where `lines` stands."""
        self._forget_place()
        if self.review and self.review.game.history != self.lines.main.game.history:
            self.review = None
        self.open_tab("moves" if self.tab == "review" else self.tab)

    @property
    def draft(self) -> PartialBuild | None:
        if self.lines.state.phase != "build":
            return None
        return self._drafts[-1] if self._drafts else self.lines.state.start_build()

    @property
    def comparison(self) -> Comparison | None:
        specs, analyses = map(repr, self._compared), [each.analysis() for each in self._rivals]
        return Comparison(tuple(specs), tuple(analyses)) if analyses else None

    def view(self) -> View:
        grades = {move.index: move.grade for move in self.review.moves} if self.review else {}
        view = place_view(self.lines, self.names, self.draft, grades)
        view |= {"kind": "study", "tab": self.tab, "tabs": self._tabs()}
        return view | {"panel": self._review_panel() if self.tab == "review" else self._panel()}

    def picture(self) -> str:
        if self.tab == "review" and self.review:
            return review_picture(self.review).svg("A game's review")
        if self.tab == "tree" and self.browser:
            return self.browser.picture()
        picture = state_picture(self.lines.state, self.names)
        if self.tab == "compare" and (comparison := self.comparison):
            for spec, analysis in zip(comparison.specs, comparison.analyses, strict=True):
                picture = picture.beside(analysis_picture(analysis, spec))
        elif self.pondering and self.explainer:
            analysis = self.pondering.analysis()
            why = self.explainer.explain(analysis.moves[0], analysis).text
            picture = picture.beside(analysis_picture(analysis, repr(self._bot), why))
        return picture.svg("A position and its analysis")

    def _think(self, longer: bool = False) -> None:
        """Start or resume the searches that the open tab shows."""
        state, played = self.lines.state, self.lines.next_action
        if state.to_move is None:
            return
        if self.pondering is None:
            self.pondering = Pondering(state, self._bot, played)
            self.explainer = Explainer(state, self.names, self.pondering.evaluator)
            if not issubclass(BOTS[self._bot.name], ExpectimaxSearcher):
                tree = PonderedTree(self.pondering, self._screen._lock)
                self.browser = TreeBrowser(tree, self.names)
        if self.tab == "compare" and not self._rivals:
            self._rivals = [Pondering(state, bot, played) for bot in self._compared]
        searches = self._rivals if self.tab == "compare" else [self.pondering]
        for search in searches if longer else ():
            search.allow_more()
        if self.browser:
            self.browser.simulation = None
        live_search.think_live(self._screen, searches)

    def _tabs(self) -> list[View]:
        has_moves = len(self.lines.main.game.history) > 1
        usable = {
            "tree": not issubclass(BOTS[self._bot.name], ExpectimaxSearcher),
            "review": has_moves,
        }
        return [
            control(tab.capitalize(), usable.get(tab, True), {"do": "tab", "tab": tab})
            | {"chosen": tab == self.tab}
            for tab in TABS
        ]

    def _panel(self) -> View | None:
        if self.puzzle:
            return {"puzzle": self.puzzle.view(self.names)}
        if self.pondering is None or self.explainer is None:
            return None
        state, running = self.lines.state, self._screen._background.is_running(live_search.JOB)
        analysis = self.pondering.analysis()
        controls = [
            control("Stop", running, {"do": "stop"}),
            control("Think longer", not analysis.proven, {"do": "longer"}, key="T"),
        ]
        if self.tab == "tree" and self.browser:
            panel, controls = self.browser.view(), [SIMULATE, *controls]
        elif self.tab == "compare" and (comparison := self.comparison):
            panel = comparison_view(state, comparison, self.names) | {"specs": comparison.specs}
        else:
            played = self.lines.next_action
            panel = candidates_view(state, analysis, played, self.explainer, self.names)
        return panel | {"running": running, "controls": controls}

    # The review.

    @property
    def _puzzles(self) -> list[ReviewedMove]:
        return self.review.costliest(*self._learners) if self.review else []

    def _set_puzzle(self, number: int) -> None:
        move = self._puzzles[number]
        self.lines.go(move.index, self.lines.main)
        self._forget_place()
        self.tab, self.puzzle = "moves", Puzzle(number, len(self._puzzles), move)

    def _start_review(self) -> None:
        screen, game = self._screen, copy_game(self.lines.main.game)
        if self.review or screen._background.is_running(_REVIEW_JOB):
            return

        def show_progress(share: float) -> None:
            with screen._lock:
                self._reviewed_share = share
                screen._publish(revised=False)

        def job(halt: threading.Event) -> None:
            review = review_game(game, names=self.names, on_progress=show_progress, stop=halt)
            with screen._lock:
                if game.history == self.lines.main.game.history:
                    self.review = review

        self._reviewed_share = 0
        screen._background.start(_REVIEW_JOB, job)

    def _review_panel(self) -> View:
        if self.review:
            export = control("Export as HTML", True, {"do": "export"})
            return review_view(self.review, self._puzzles) | {"controls": [export]}
        running = self._screen._background.is_running(_REVIEW_JOB)
        again = control("Review again", True, {"do": "tab", "tab": "review"})
        stop = control("Stop", True, {"do": "stop"})
        return {
            "progress": self._reviewed_share,
            "running": running,
            "controls": [stop if running else again],
        }
