"""The programs in `examples/`, and the Cython interface that one of them uses."""

import runpy
from pathlib import Path

import numpy as np
import pytest
from IPython.core.interactiveshell import InteractiveShell

import fivetowers as ft

EXAMPLES = Path(__file__).parents[2] / "examples"
PROBE = """
from fivetowers cimport native

cdef class Passer:
    def __init__(self):
        pass

    def choose(self, state):
        return ft.Bid(0)

def random_game(state, seed):
    cdef native.Position position = native.position_of(state)
    cdef native.Random random = native.Random(seed)
    cdef native.Evaluator judge = native.Evaluator("network", native.players(&position))
    cdef native.Value value
    cdef native.Move move
    steps = []
    while native.phase(&position) != native.OVER:
        move = native.random_move(&position, &random)
        action = native.action_of(&position, &move)
        native.play(&position, &move)
        judge.evaluate(&position, &value)
        phase = ("deal", "bid", "build", "over")[<int>native.phase(&position)]
        facts = phase, native.to_move(&position), native.score(&position, 1), value.margins[2]
        steps.append((action, native.state_of(&position), facts))
    return steps
"""


def manuals_cell():
    page = (EXAMPLES.parent / "docs" / "native.md").read_text("utf-8")
    return page.partition("```cython\n%%cython")[2].partition("```")[0]


@pytest.fixture(scope="module")
def compiled(tmp_path_factory):
    """The example and the probe, as a notebook's `%%cython` cell compiles them."""
    folder = tmp_path_factory.mktemp("ipython")
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("Cython.Build.IpythonMagic.get_ipython_cache_dir", lambda: str(folder))
        shell = InteractiveShell(ipython_dir=str(folder))
        shell.run_line_magic("load_ext", "cython")
        shell.run_cell_magic(
            "cython", "", (EXAMPLES / "flat_monte_carlo.pyx").read_text() + PROBE + manuals_cell()
        )
    return shell.user_ns


def mean_margin(bot, rival, games):
    total = 0
    for seed in range(games):
        game, seat = ft.Game(2, 900 + seed // 2), seed % 2
        while (state := game.state).to_move is not None:
            game.play((bot if state.to_move == seat else ft.bot(rival)).choose(state))
        total += state.scores()[seat] - state.scores()[1 - seat]
    return total / games


@pytest.mark.release
def test_the_scikit_learn_model_learns_to_guide_mcts():
    model = runpy.run_path(str(EXAMPLES / "learned_evaluator.py"))["LearnedEvaluator"](games=150)
    assert mean_margin(ft.bot("mcts:simulations=3", evaluator=model), "beginner", 6) > 10


def test_the_search_in_python_ranks_moves_and_beats_greedy():
    bot = runpy.run_path(str(EXAMPLES / "sequential_halving.py"))["SequentialHalving"](samples=2)
    state = ft.Game(3, seed=1).state
    assert {move.action for move in ft.analyse(state, bot).moves} == set(ft.shortlist(state, 4))
    assert mean_margin(bot, "greedy", 4) > 10


def test_flat_monte_carlo_agrees_with_the_rollouts_and_beats_random(compiled):
    bot, state = compiled["FlatMonteCarlo"], ft.Game(seed=1).state
    wins, _ = ft.evaluator("rollouts").evaluate_many([state.apply(ft.Bid(5))] * 20_000)
    rate = compiled["win_rate"](state, ft.Bid(5), 20_000, 1)
    assert rate == pytest.approx(np.mean(wins[:, 0]), abs=0.02)
    assert mean_margin(bot(playouts=100), "random", 4) > 10
    with pytest.raises(ft.IllegalAction):
        compiled["win_rate"](state, ft.Bid(9), 1, 1)
    with pytest.raises(TypeError, match="a State is needed"):
        compiled["win_rate"](None, ft.Bid(0), 1, 1)


@pytest.mark.parametrize("jobs", [1, 2])
def test_a_cells_bots_play_a_match(compiled, jobs):
    bots = compiled["FlatMonteCarlo"], compiled["Passer"]
    result = ft.match(*bots, deals=1, jobs=jobs, progress=False)
    assert [(bot.win_share, bot.failures) for bot in result.bots] == [(1, 0), (0, 0)]


def test_the_cython_interface_plays_the_same_game_as_python(compiled):
    state, judge = ft.Game(3, seed=1).state, ft.evaluator()
    for action, after, facts in compiled["random_game"](state, 5):
        state = state.apply(action)
        seat = -1 if state.to_move is None else state.to_move
        assert state == after
        assert facts == (state.phase, seat, state.scores()[1], judge.evaluate(state).margins[2])
    assert state.phase == "over"


def test_the_manuals_cell_plays_a_game(compiled):
    state = ft.Game(3, seed=1).state
    wins, _ = ft.evaluator().evaluate_many(step[1] for step in compiled["random_game"](state, 5))
    assert compiled["chances_in_a_random_game"](state, 5) == wins[:, 0].tolist()


def test_the_include_folder_has_the_interface():
    assert Path(ft.get_include(), "native.pxd").is_file()
