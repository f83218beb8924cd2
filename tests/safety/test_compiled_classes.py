"""Python may call the compiled classes in any order and with anything. They never crash."""

import contextlib
import functools
import importlib
import inspect
import math
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import fivetowers as ft
from fivetowers._bots.kinds import BOTS
from fivetowers._environments.model import Model
from fivetowers._evaluation.heuristic import Heuristic
from fivetowers._evaluation.leaf import LeafEvaluator
from fivetowers._evaluation.network.architecture import SHAPE
from fivetowers._evaluation.network.network import Network
from fivetowers._evaluation.network.quantised import quantised
from fivetowers._evaluation.rollouts import Rollouts
from fivetowers._evaluation.users import UsersEvaluator
from fivetowers._learning.examples import play_games
from fivetowers._learning.learner import learn
from fivetowers._planning.lookahead import Lookahead
from fivetowers._planning.planner import Planner
from fivetowers._planning.playouts import play_samples
from fivetowers._reinforcement.side_by_side import SelfPlayGame, ask_about, training_data
from fivetowers._reinforcement.tables import Tables
from fivetowers._search.inspector import children_at, simulate_once
from fivetowers._search.mcts import Search
from fivetowers._search.puct import Puct
from fivetowers._search.steps import StepSearch
from fivetowers._settings import PuctSettings

BIDDING = ft.Game(3, seed=1).state
BUILDING = BIDDING.apply(ft.Bid(2)).apply(ft.Bid(0)).apply(ft.Bid(0))
STATES = [BIDDING, BIDDING.apply(ft.Bid(2)), BUILDING, ft.Game(5, seed=2).state, ft.State()]
ACTIONS = [ft.Bid(0), ft.Bid(3), ft.Bid(20), *list(BUILDING.legal_actions())[::4], None]
REFUSALS = (ValueError, TypeError, LookupError, OverflowError, NotImplementedError)


def compiled_classes():
    package = Path(ft.__file__).parent
    for stub in package.rglob("[a-z]*.pyi"):
        name = ".".join(stub.relative_to(package.parent).with_suffix("").parts)
        classes = inspect.getmembers(importlib.import_module(name), inspect.isclass)
        yield from (each for _, each in classes if each.__module__ == name)


def test_no_class_can_be_made_with_its_arguments_left_out():
    """`__new__` skips `__init__`, which is why the classes are set up in `__cinit__`."""
    made = set()
    for each in compiled_classes():
        for arguments in ((), (None,), (None, None), (None, None, None)):
            with contextlib.suppress(TypeError, ValueError):
                made.add((type(each.__new__(each, *arguments)).__name__, len(arguments)))
    need_nothing = {"LeafEvaluator", "Heuristic", "Rollouts", "State"}
    assert {name for name, count in made if not count} == need_nothing
    assert {name for name, _ in made} - need_nothing == {"UsersEvaluator"}  # fails when called


@pytest.mark.parametrize("part", ["integers", "heads"])
@pytest.mark.parametrize("spoil", [lambda _: None, np.float64, np.transpose, np.asfortranarray])
def test_a_network_refuses_weights_that_it_cannot_read(part, spoil):
    weights = quantised(np.zeros(SHAPE, "f"))
    with pytest.raises(ValueError, match=r"shape|dtype|contiguous"):
        Network(weights._replace(**{part: spoil(getattr(weights, part))}))


leaves = st.sampled_from(
    [
        Heuristic,
        LeafEvaluator,
        lambda: Rollouts(-1),
        lambda: UsersEvaluator(None),
        lambda: Network(quantised(np.full(SHAPE, 31, "f"))._replace(scale=math.nan)),
    ]
)
states, actions = st.sampled_from(STATES), st.sampled_from(ACTIONS)
calls = st.one_of(
    st.tuples(st.just("begin"), states | st.none(), st.sampled_from([0, -1])),
    st.tuples(st.just("begin"), states, st.just(1)),
    st.tuples(st.just("run"), st.integers(-1, 30), st.sampled_from([-1, math.nan, math.inf])),
    st.tuples(st.just("focus_on"), actions),
    st.tuples(st.just("stand_at"), states),
    st.tuples(st.sampled_from(["moves", "best_move"])),
    st.tuples(st.just(simulate_once)),
    st.tuples(st.just(children_at), st.lists(st.integers(-1, 3), max_size=5), st.integers(-1, 3)),
    st.tuples(st.just("lines"), actions),
)
KINDS = {name: (BOTS[name].search, BOTS[name].defaults) for name in ("uct", "expectimax", "mcts")}
KINDS["Search"] = Search, BOTS["mcts"].defaults


KINDS |= {
    "puct": (Puct, PuctSettings()),
    "gumbel": (Puct, PuctSettings(root="gumbel", simulations=2, afterstates=True, rounds=1)),
    "StepSearch": (StepSearch, PuctSettings()),
}


def uniform(observations, masks):
    players = (observations.shape[1] - 113) // 126  # in the compact layout
    return masks * 1.0, np.full((len(masks), players), 1 / players)


def findings(search):
    """Or why there are none: some searches and evaluators here are abstract."""
    try:
        search.begin(BIDDING, 1)
        search.run(3, math.inf)
    except (TypeError, NotImplementedError) as error:
        return repr(error)
    return repr(search.moves())


@pytest.mark.parametrize("kind", KINDS)
@given(leaf=leaves, memory_mb=st.sampled_from([1, -1, math.nan]), calls=st.lists(calls, max_size=8))
def test_after_any_calls_a_search_is_as_good_as_new(kind, leaf, memory_mb, calls):
    search_type, settings = KINDS[kind]
    if issubclass(search_type, StepSearch):
        leaf = functools.partial(Model, uniform, "compact")
    search, fresh = (search_type(leaf(), memory_mb, settings) for _ in range(2))
    for method, *arguments in calls:
        if call := method if callable(method) else getattr(search_type, method, None):
            with contextlib.suppress(*REFUSALS):
                call(search, *arguments)
    assert findings(search) == findings(fresh)


@given(leaves, states, st.sampled_from([-(2**31), -1, 0, 1, 17, 2**31 - 1]))
def test_a_lookahead_of_any_width_gives_legal_moves_or_refuses(leaf, state, width):
    evaluator = leaf()
    lookahead = Lookahead(evaluator)
    if state.to_move is None or type(evaluator) in (LeafEvaluator, UsersEvaluator):
        with pytest.raises(REFUSALS, match=r"no player is to move|has no `evaluate`|not callable"):
            lookahead.ranked_actions(state, width, 0)
    else:
        ranked = lookahead.ranked_actions(state, width, 0)
        assert set() < set(ranked) <= set(state.legal_actions())


@given(states, st.sampled_from([-1, 0, 1, 2**31 - 1]), st.sampled_from([0, 1e-30, 1, math.nan]))
def test_samples_of_any_length_give_a_figure_for_each_seat(state, rounds, temperature):
    planner = Planner(Heuristic(), 0.002, temperature)
    figures, played = play_samples(planner, state, rounds, 1, [0, 2**31 - 1])
    assert figures.shape == (2, 2, state.players)
    assert (played > 0) == (rounds > 0)


def test_the_learner_refuses_examples_that_are_cut_or_for_other_seats():
    weights = np.zeros(SHAPE, "f")
    examples = play_games(quantised(weights), 3, 1, 0, 0.5, 1)
    for batch, seats in ((b"", 3), (examples[:-1], 3), (examples[4:], 3), (examples, 2)):
        with pytest.raises(ValueError, match="not examples for so many seats"):
            learn(weights, batch, seats, 0.001, 0)


@given(states, st.lists(st.lists(st.integers(-1, 6) | st.just(2**40), max_size=3), max_size=8))
def test_tables_take_any_actions_or_refuse_them(state, steps):
    tables = Tables(2, state, 1, "compact")
    for actions in steps:
        with contextlib.suppress(ValueError):
            tables.step(np.array(actions, np.int64))
        assert tables.masks.any(1).all()


def test_self_play_refuses_games_that_do_not_belong_together():
    def meddler(*batch):
        ask_about(meddling, [own])

    model, meddling = Model(uniform, "compact"), Model(meddler, "compact")
    three, five = (SelfPlayGame(model, PuctSettings(), ft.State(n), 1) for n in (3, 5))
    own = SelfPlayGame(meddling, PuctSettings(), BIDDING, 1)
    for games in ([], [None], [three, three], [three, five], [three, own]):
        for call in (ask_about, training_data):
            with pytest.raises((ValueError, TypeError)):
                call(model, games)
    with pytest.raises(RuntimeError, match="the search that is calling it"):
        ask_about(meddling, [own])
