"""The study board: a place in a game, what bots make of it, and the game's review."""

from collections.abc import Callable, Sequence

from ..._analysis.compare import Comparison
from ..._analysis.history import copy_game, has_begun
from ..._analysis.pictures import analysis_picture
from ..._analysis.reading import read_game, read_names
from ..._analysis.review.figures import ReviewedMove
from ..._analysis.review.graph import review_svg
from ..._analysis.review.review import Review
from ..._analysis.review.reviewer import REVIEWER, review_game
from ..._analysis.search_tree import SharedTree
from ..._bots.base import Bot
from ..._bots.registry import bot, can_search
from ..._drawing.position import state_picture
from ..._drawing.svg import Picture, clipped, text
from ..._planning.evaluator import weights_digest
from ..._rules.actions import Action, Bid
from ..._rules.game import Game
from ..._rules.state import PartialBuild, State
from ..._storage.files import FilePath
from ..board.draft import after_click
from ..common.controls import Control
from ..common.jobs import Jobs, Steps, aside
from ..common.presenter import Download, Event, Presenter
from ..saves.autosave import saved_names
from .candidates_view import comparison_panel, ranking_panel
from .explorer import TreeBrowser
from .lines import Line, Lines
from .opinion import Consultant, Opinion, comparison_of, is_ranked
from .played_out import PlayedOut
from .review_view import Puzzle, progress_panel, review_panel
from .study_view import Panel, StudyView, place_view

ANALYST = "mcts:seconds=3"
RIVAL = "uct:seconds=1"
TABS = ("moves", "compare", "rollout", "tree", "review")


class Study(Presenter[StudyView]):
    """It takes the arguments of `fivetowers.study`.

    A screen that shows it passes its own `jobs`. With `on_move`, a move that is made on the board
    goes there, and starts no variation.
    """

    def __init__(
        self,
        game: Game | State | Review | FilePath,
        spec: str | Bot = ANALYST,
        *,
        names: Sequence[str] | None = None,
        jobs: Jobs | None = None,
        on_move: Callable[[Action], None] | None = None,
    ) -> None:
        super().__init__(jobs)
        self.review = game if isinstance(game, Review) else None
        if isinstance(game, Review):
            names, game = names or game.names, game.game
        source = read_game(game, deals="auto")
        self.learners: Sequence[int] = ()  # the seats whose moves become puzzles, or else all
        self._consultant = Consultant(spec)
        self._compared = [self._consultant, Consultant(RIVAL)]
        self._on_move = on_move or self._try
        self._reviewed_share = 0.0
        self.check_players(source.state.players)
        self.names: Sequence[str] = read_names(names or saved_names(game), source.state.players)
        self.lines = Lines(Line(copy_game(source)))
        self._forget_place()
        self.open_tab("review" if self.review else "moves")

    def check_players(self, players: int) -> None:
        """Refuse weights that are for another number of players."""
        weights_digest(self._consultant.evaluator, players)

    def _forget_place(self) -> None:
        self.jobs.cancel("search")
        if self.review and self.review.game.to_dict() != self.lines.main.game.to_dict():
            self.review = None
        self.opinion: Opinion | None = None
        self.browser: TreeBrowser | None = None
        self.played_out: PlayedOut | None = None
        self.puzzle: Puzzle | None = None
        self._rivals: list[Opinion] = []
        self._drafts: list[PartialBuild] = []

    def __repr__(self) -> str:
        return f"<{type(self).__name__} of {self.lines.line.game!r}>"

    @property
    def has_clicks(self) -> bool:
        """Whether a build is under way, with a click that Undo would take back."""
        return bool(self._drafts)

    @property
    def comparison(self) -> Comparison | None:
        """None until both bots have answered."""
        answers = {rival: analysis for rival in self._rivals if (analysis := rival.analysis)}
        return comparison_of(answers) if len(answers) == len(self._compared) else None

    def act(self, event: Event) -> Download | None:
        lines, draft = self.lines, self._draft
        match event:
            case {"do": "tab", "tab": str(tab)} if tab in TABS:
                self.open_tab(tab)
            case {"do": "by", "steps": int(steps)}:
                lines.step(steps)
                self.arrive()
            case {"do": "go", "index": int(index), "line": int(line)} if 0 <= line < len(lines.all):
                lines.go(index, lines.all[line])
                self.arrive()
            case {"do": "go", "move": int(index)}:
                lines.go_to_move(index)
                self.arrive()
            case {"do": "bid", "amount": int(amount)}:
                self.play(Bid(amount))
            case {"do": "try", "move": str(written)}:
                self.play(lines.state.parse(written))
            case {"do": "step" | "take_back"} if draft:
                self._drafts.append(after_click(draft, event))
            case {"do": "undo"}:
                del self._drafts[-1:]
            case {"do": "confirm"} if draft:
                self.play(draft.finish())
            case {"do": "stop"}:
                self.rest()
            case {"do": "longer"}:
                self._think(longer=True)
            case {"do": "compare", "specs": [str(first), str(second)]}:
                known = {each.label: each for each in (self._consultant, *self._compared)}
                self._compared = [known.get(spec) or Consultant(spec) for spec in (first, second)]
                self._rivals = []
                self._think()
            case {"do": "puzzle", "number": int(number)} if 0 <= number < len(self._puzzles):
                move = self._puzzles[number]
                lines.go_to_move(move.index)
                assert self.review is not None
                self.pose(Puzzle(number, len(self._puzzles), move, self.review.evaluator))
            case {"do": "reveal"} if self.puzzle:
                self.puzzle.reveal(self.names)
            case {"do": "export"} if self.review:
                return Download("5-towers-review.html", self.review.to_html())
            case {"do": "open" | "simulate" as click} if self.browser:
                if click == "simulate":
                    self.jobs.cancel("search")
                self.browser.act(event)
            case _:
                raise ValueError("that cannot be done now")
        return None

    def play(self, action: Action) -> None:
        """Make a move on the board. While there is a puzzle, the move is its answer."""
        if self.puzzle:
            self.puzzle.answer(action)
        else:
            self._on_move(action)

    def arrive(self) -> None:
        """Begin afresh on the place where `lines` stands. Call it after any change to them."""
        self._forget_place()
        self.open_tab("moves" if self.tab == "review" else self.tab)

    def pose(self, puzzle: Puzzle) -> None:
        """Like `arrive`, but with a puzzle in place of the advice."""
        self._forget_place()
        self.tab, self.puzzle = "moves", puzzle

    def open_tab(self, tab: str) -> None:
        self.tab = tab
        if tab != "review":
            self.puzzle = None
            self._think()
            return
        self.jobs.cancel("search")
        if not (self.review or self.jobs.are_pending("review")):
            self._reviewed_share = 0.0
            self.jobs.add("review", self._review(copy_game(self.lines.main.game)))

    def compose(self) -> StudyView:
        grades = {move.index: move.grade for move in self.review.moves} if self.review else {}
        view = place_view(self.lines, self.names, self._draft, grades)
        has_tree = self.browser is not None if self.opinion else can_search(self._consultant.bot)
        usable = {"tree": has_tree, "review": has_begun(self.lines.main.game)}
        view.tabs = [
            Control(t.title(), {"do": "tab", "tab": t}, usable.get(t, True), chosen=t == self.tab)
            for t in TABS
        ]
        if self.puzzle and not self._draft:
            view.prompt.detail = "Choose the better bid."
        view.tab, view.panel = self.tab, self._panel()
        view.notices = list(dict.fromkeys(each.failure for each in self._shown if each.failure))
        return view

    def picture(self) -> str:
        if self.tab == "review" and self.review:
            return review_svg(self.review.moves, self.review.players)
        if self.tab == "tree" and self.browser:
            return self.browser.picture()
        picture = state_picture(self.lines.state, self.names)
        if self.tab == "rollout" and self.played_out and (rolled := self.played_out.analysis):
            picture = picture.beside(analysis_picture(rolled, "Rollout", ""))
        for opinion in self._shown:
            analysis = opinion.analysis
            if analysis and is_ranked(analysis):
                why = opinion.best_reason(analysis) if self.tab == "moves" else ""
                picture = picture.beside(analysis_picture(analysis, opinion.label, why))
            elif analysis:
                words = clipped(f"{opinion.label}: {analysis.moves[0].action}", 48)
                picture = picture.beside(Picture(360, 40, text(8, 28, words, 13, bold=True)))
        return picture.svg("A position and its analysis")

    @property
    def _draft(self) -> PartialBuild | None:
        if self.lines.state.phase != "build":
            return None
        return self._drafts[-1] if self._drafts else self.lines.state.start_build()

    @property
    def _shown(self) -> list[Opinion]:
        """The opinions on the open tab."""
        if self.opinion is None or self.tab in ("review", "rollout"):
            return []
        return self._rivals if self.tab == "compare" else [self.opinion]

    @property
    def _puzzles(self) -> list[ReviewedMove]:
        return self.review.costliest(*self.learners) if self.review else []

    def _try(self, action: Action) -> None:
        self.lines.play(action)
        self.arrive()

    def _think(self, longer: bool = False) -> None:
        """Start or resume the thinking that the open tab shows. A bot that failed starts anew."""
        self.jobs.cancel("search")
        if self.lines.state.to_move is None:
            return
        place = self.lines.state, self.lines.next_action, self.names
        if self.opinion is None or self.opinion.failure:
            self.opinion, self.browser = Opinion(self._consultant, *place), None
            if (driver := self.opinion.driver) and driver.grows_tree:
                self.browser = TreeBrowser(SharedTree(driver, self.jobs.lock), self.names)
        if self.tab == "compare" and (not self._rivals or any(r.failure for r in self._rivals)):
            self._rivals = [Opinion(each, *place) for each in self._compared]
        if self.browser:
            self.browser.simulation = None
        if self.tab == "rollout":
            self.played_out = self.played_out or PlayedOut(self.opinion)
            self.played_out.start(self.jobs, longer)
        for opinion in self._shown:
            if longer and opinion.driver:
                opinion.driver.allow_more()
            opinion.start(self.jobs, explains=self.tab == "moves")

    def _panel(self) -> Panel | None:
        if self.tab == "review" and self.review:
            return review_panel(self.review, self._puzzles)
        if self.tab == "review":
            return progress_panel(self._reviewed_share, self.jobs.are_pending("review"))
        if self.puzzle:
            return self.puzzle.panel(self.names)
        running = self.jobs.are_pending("search")
        if self.tab == "rollout" and self.played_out:
            return self.played_out.panel(running)
        if not self._shown:
            return None
        controls = [Control("Stop", {"do": "stop"}, running), self._go_on_control(running)]
        if self.tab == "tree" and self.browser:
            return self.browser.panel(controls, running)
        if self.tab == "compare":
            return comparison_panel(self._shown, controls, running)
        return ranking_panel(self._shown[0], controls, running)

    def _go_on_control(self, running: bool) -> Control:
        analyses = {opinion: opinion.analysis for opinion in self._shown}
        if not running and any(each.failure or not analyses[each] for each in analyses):
            return Control("Ask again", {"do": "longer"}, key="T")
        usable = any(each.driver and a and not a.proven for each, a in analyses.items())
        return Control("Think longer", {"do": "longer"}, usable, key="T")

    def _review(self, game: Game) -> Steps[None]:
        def show_progress(share: float) -> None:
            self._reviewed_share = share

        reviewer = bot(REVIEWER, evaluator=self._consultant.judge)
        review = yield from aside(self, review_game(game, reviewer, self.names, show_progress))
        if game.to_dict() == self.lines.main.game.to_dict():
            self.review = review
