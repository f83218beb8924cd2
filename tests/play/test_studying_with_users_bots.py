"""Users' bots and evaluators on the study board and the companion."""

import math
import sys

import numpy as np
import pytest
from play_driver import SCRAP, Driver, Simple, short_game

import fivetowers as ft
from fivetowers._play.companion.companion import Companion
from fivetowers._play.study.study import Study

START = ft.Game(seed=3).state
BUILDING = ft.State.from_dict(SCRAP)


class Ranker(Simple):
    """Ranks the shortlist by the heuristic."""

    def __init__(self, margins=None):
        self.evaluator, self.margins = ft.evaluator("heuristic"), margins

    def analyse(self, state):
        moves = []
        for action in ft.shortlist(state, 3):
            wins, margins = self.evaluator.evaluate(state.apply(action))
            moves.append(ft.RankedMove.of(state, action, ft.Value(wins, self.margins or margins)))
        return ft.Analysis(tuple(sorted(moves, key=lambda move: -move.win)))


class Scores:
    """A batch evaluator that favours the leader, until it is `broken`."""

    broken = False

    def evaluate_many(self, states):
        if self.broken:
            raise KeyError("my bug")
        strengths = np.exp(np.array([state.scores() for state in states]) / 10)
        return strengths / strengths.sum(axis=1, keepdims=True), None


def settled(presenter):
    board = Driver(presenter)
    board.work()
    return board


def shows_nan(board):
    return "nan" in (board.view.to_json() + board.presenter.picture()).lower()


@pytest.mark.parametrize("screen", [Study, Companion])
@pytest.mark.parametrize("state", [START, BUILDING], ids=["bid", "build"])
def test_a_bot_with_analyse_is_ranked_and_explained_by_its_own_evaluator(screen, state):
    board, expected = settled(screen(state, Ranker())), Ranker().analyse(state).moves
    rows = board.view.panel.rows
    assert [(row.move, row.cells[0].win) for row in rows] == [
        (str(move.action), move.win) for move in expected
    ]
    assert rows[0].why.text == ft.explain(state, spec=Ranker()).text


def test_a_bot_without_an_evaluator_is_explained_by_the_network():
    by_network = Ranker()
    by_network.analyse, by_network.evaluator = Ranker().analyse, None
    opinions = [settled(Study(START, bot)).presenter.opinion for bot in (Ranker(), by_network)]
    own, other = (each.explain(each.analysis.moves[0], each.analysis) for each in opinions)
    assert own.action == other.action
    assert own.display_worth != other.display_worth


@pytest.mark.parametrize("screen", [Study, Companion])
@pytest.mark.parametrize("state", [START, BUILDING], ids=["bid", "build"])
def test_a_bot_that_only_chooses_shows_its_move(screen, state):
    board = Driver(screen(state, Simple()))
    assert (board.view.panel.effort, board.view.panel.rows) == ("Simple: thinking…", [])
    board.work()
    [row] = board.view.panel.rows
    assert (row.move, row.cells[0].win) == (str(Simple().choose(state)), None)
    assert not shows_nan(board)
    assert "Think longer" not in board.controls
    assert [tab.label for tab in board.view.tabs if not tab.usable][:1] == ["Tree"]
    board.send(row.message)
    assert board.moves[0] == row.move


def test_a_played_move_gets_no_grade_from_a_bot_without_figures():
    game = ft.Game(seed=3)
    game.play(ft.Bid(0))
    assert settled(Study(game, Simple())).view.panel.rows[0].played == "played"


def test_a_line_that_stops_within_the_round_leaves_the_display_as_it_is():
    [bid], [build] = (settled(Study(at, Simple())).view.panel.rows for at in (START, BUILDING))
    assert (bid.preview.bids, bid.preview.taken) == ([0, None], None)
    assert build.preview.taken.count(True) == 2


def test_figures_that_a_bot_leaves_out_are_not_shown():
    board = settled(Study(START, Ranker(margins=(math.nan, math.nan))))
    assert [row.cells[0].margin for row in board.view.panel.rows] == [None] * 3
    assert not shows_nan(board)


@pytest.mark.parametrize("bot", [Simple(), Ranker()], ids=["choose", "analyse"])
def test_a_users_bot_is_compared_with_a_search(bot):
    board, name = Driver(Study(START, bot)), type(bot).__name__
    board.send({"do": "tab", "tab": "compare"})
    assert (board.view.panel.agree, board.presenter.comparison) == (None, None)
    board.send({"do": "compare", "specs": ["greedy", "random"]})
    board.send({"do": "compare", "specs": ["greedy", name]})
    board.work()
    expected = ft.compare(START, "greedy", bot)
    assert board.presenter.comparison.to_frame().equals(expected.to_frame())
    assert board.view.panel.agree is expected.agree
    [favourite] = [row for row in board.view.panel.rows if row.cells[1] and row.cells[1].best]
    assert favourite.move == str(expected.analyses[1].moves[0].action)
    assert not shows_nan(board)


class Once(Simple):
    def __init__(self, fault):
        self.faults = [fault]

    def choose(self, state):
        return self.faults.pop()() if self.faults else ft.Bid(1)


@pytest.mark.parametrize("tab", ["moves", "compare"])
@pytest.mark.parametrize(
    ("fault", "notice"),
    [
        (lambda: 1 / 0, "Once failed in <lambda>, line"),
        (sys.exit, "SystemExit"),
        (lambda: ft.Bid(9), "Once gave a move that cannot be played: a bid of 9 cannot be met"),
        (lambda: None, "Once gave a move that cannot be played"),
    ],
)
def test_a_failing_bot_is_shown_and_can_be_asked_again(tab, fault, notice):
    board = Driver(Study(START, Once(fault)))
    board.send({"do": "tab", "tab": tab})
    board.work()
    [shown] = board.view.notices
    assert notice in shown
    assert "Bid 2" in board.controls
    board.press("Ask again")
    board.work()
    assert board.view.notices == []
    assert [r.move for r in board.view.panel.rows if r.cells[0]] == ["bid 1"]


def test_an_analysis_with_an_illegal_line_is_refused():
    class Dreamer(Simple):
        def analyse(self, state):
            line = (ft.Bid(2), ft.Bid(1))
            return ft.Analysis((ft.RankedMove(line[0], 1, 0, 0, 0, line, (1, 0), (0, 0)),))

    assert "Dreamer expects an illegal move" in settled(Study(START, Dreamer())).view.notices[0]


def test_an_answer_about_the_last_position_is_not_shown_at_the_next():
    board = Driver(Study(START, Simple(lambda: board.press("Bid 1"))))
    [job] = board.presenter.jobs.take()
    while job.step():
        pass
    assert (board.moves, board.presenter.view().panel.rows) == (["bid 1"], [])


def test_a_bot_that_was_stopped_can_be_asked_again():
    board = Driver(Study(START, Simple()))
    board.press("Stop")
    assert board.view.panel.effort == "Simple: stopped"
    board.press("Ask again")
    board.work()
    assert board.view.panel.rows[0].move == "pass"


@pytest.mark.parametrize("screen", [Study, Companion])
def test_a_users_evaluator_guides_the_search_and_its_explanation(screen):
    bot = ft.bot("mcts:simulations=20", evaluator=Scores())
    best = settled(screen(START, bot)).view.panel.rows[0]
    assert best.cells[0].win == ft.analyse(START, bot).moves[0].win
    assert best.cells[0].margin is None
    assert best.why.text == ft.explain(START, spec=bot).text


def test_a_slow_evaluator_explains_in_a_job_and_not_as_the_view_is_drawn():
    model = Scores()
    study = Study(START, ft.bot("mcts:simulations=20", evaluator=model))
    model.broken = True
    board = Driver(study)
    assert (board.view.notices, board.view.panel.rows[0].why.text) == ([], "…")
    model.broken = False
    board.work()
    assert board.view.panel.rows[0].why.text.startswith("Bid 5, for candy 15")


def test_the_review_uses_the_bots_evaluator():
    board = Driver(Study(short_game(), "mcts:evaluator=heuristic"))
    board.send({"do": "tab", "tab": "review"})
    board.work()
    assert board.presenter.review.evaluator.source == "heuristic"


@pytest.mark.parametrize("when", ["at once", "in the search", "in the explanation"])
def test_a_failing_evaluator_is_shown_and_the_board_goes_on(when):
    model = Scores()
    model.broken = when == "at once"
    budget = {"seconds": 1000} if when == "in the search" else {"simulations": 20}
    study = Study(START, ft.bot("mcts", evaluator=model, **budget))
    if when == "in the explanation":
        study.jobs.run_all()
    model.broken = True
    study.jobs.run_all()
    if when == "in the explanation":
        study.opinion.explain(study.opinion.analysis.moves[0], study.opinion.analysis)
    board = Driver(study)
    assert "KeyError: 'my bug'" in board.view.notices[0]
    model.broken = False
    board.press("Bid 1")
    assert (board.view.notices, board.moves) == ([], ["bid 1"])
    assert board.view.panel.rows[0].why.text
