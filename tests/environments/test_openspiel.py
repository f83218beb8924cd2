"""The game in OpenSpiel, and the bots of each library in the other's loop."""

import copy
import hashlib
import pickle
import random

import numpy as np
import pytest

import fivetowers as ft

pyspiel = pytest.importorskip("pyspiel")
from fivetowers.openspiel import MCTS, from_openspiel, openspiel_bot, to_openspiel  # noqa: E402

# Digests of every observation in one game, as the first release wrote them.
RELEASED_OBSERVATIONS = {2: "4ae366a93fc0", 5: "cc1f06f2a557"}


@pytest.mark.parametrize(
    "parameters",
    [
        "players=2",
        "players=3,tree=False,observation=compact",
        "players=4,full_last_display=True",
        "players=5",
    ],
)
def test_openspiels_own_checks(parameters):
    game = pyspiel.load_game(f"five_towers({parameters})")
    pyspiel.random_sim_test(game, num_sims=1, serialize=True, verbose=False)
    assert str(pickle.loads(pickle.dumps(game))) == str(game)


def endings(state):
    """Every position that step-wise play can end a build in."""
    if state.is_chance_node():
        return {from_openspiel(state)}
    return {each for action in state.legal_actions() for each in endings(state.child(action))}


def test_the_steps_reach_exactly_the_legal_builds():
    mine = {"towers": {"candy": [14, 10], "tree": [9], "sand": [7]}, "rubble": ["sand3"]}
    display = ["candy11", "scrap15", "sand12", "sand2", "tree2"]
    position = {"players": [mine, {}], "display": display, "bids": [2, 0]}
    start = ft.State.from_dict(position | {"powers": ["tree", "scrap", "sand"]})
    assert endings(to_openspiel(start)) == {start.apply(b) for b in start.legal_actions()}


def test_twin_cards_are_twice_as_likely_until_one_is_dealt():
    state = pyspiel.load_game("five_towers(players=4)").new_initial_state()
    assert dict(state.chance_outcomes())[0] == 2 * dict(state.chance_outcomes())[1] == 2 / 110
    assert dict(state.child(0).chance_outcomes())[0] == 1 / 109
    with pytest.raises(ft.IllegalAction):
        state.child(1).apply_action(1)


def test_the_observation_is_from_the_observers_seat():
    one, other = {"towers": {"candy": [14, 10]}}, {"rubble": ["sand3"]}
    states = [
        to_openspiel(ft.State.from_dict({"powers": [], "players": players, "starter": starter}))
        for players, starter in [([one, other], 0), ([other, one], 1)]
    ]
    assert states[0].observation_tensor(0) == states[1].observation_tensor(1)
    assert states[0].observation_tensor(0) != states[0].observation_tensor(1)
    assert np.sum(states[0].observation_tensor(0)) == 80 + 2  # the cards, starter and phase


def test_our_bots_play_in_its_loop():
    game = pyspiel.load_game("five_towers")
    bots = [pyspiel.make_uniform_random_bot(0, 1), openspiel_bot("strong")]
    assert pyspiel.evaluate_bots(game.new_initial_state(), bots, 1) == [0, 1]


def test_its_search_plays_in_our_arena():
    result = ft.match(MCTS(simulations=2), "strong", deals=1, jobs=1, seed=1, progress=False)
    assert [(bot.failures, bot.win_share) for bot in result.bots] == [(0, 0), (0, 1)]


@pytest.mark.parametrize("name", ["five_towers", "tic_tac_toe"])
def test_its_search_can_be_asked_for_a_step(name):
    game = pyspiel.load_game(name)
    state = game.new_initial_state()
    while state.is_chance_node():
        state.apply_action(state.legal_actions()[0])
    bot = pyspiel.MCTSBot(game, pyspiel.RandomRolloutEvaluator(1, 0), 1, 3, 10, False, 0, False)
    assert bot.step(state) in state.legal_actions()


def test_games_states_and_bots_outlive_pickling():
    game = pyspiel.load_game("five_towers(players=3,sand=False)")
    game = pickle.loads(pickle.dumps(copy.deepcopy(game)))
    bots = pickle.loads(pickle.dumps([openspiel_bot("greedy"), *[openspiel_bot("random")] * 2]))
    state = pickle.loads(pickle.dumps(game.new_initial_state().child(0)))
    assert (state.dealt, "sand" in from_openspiel(state).powers) == (("candy0",), False)
    assert sum(pyspiel.evaluate_bots(game.new_initial_state(), bots, 1)) == pytest.approx(1)


def test_an_information_state_has_the_position_and_the_way_to_it():
    states = [to_openspiel(ft.Game(seed=seed).state) for seed in (1, 2)]
    start = pyspiel.load_game("five_towers").new_initial_state()
    states += [start, start.child(3).child(4), start.child(4).child(3)]
    assert len({state.information_state_string(0) for state in states} - {""}) == 5
    assert str(states[0]) in states[0].observation_string(0)


@pytest.mark.parametrize("players", [2, 5])
def test_the_quick_answers_are_those_that_openspiel_would_give(players):
    game = pyspiel.load_game(f"five_towers(players={players},full_last_display=True)")
    state, rng, tensors = game.new_initial_state(), random.Random(0), hashlib.sha256()
    while True:
        for question in ("is_chance_node", "legal_actions"):
            assert getattr(state, question)() == getattr(pyspiel.State, question)(state)
        for player in range(players):
            assert state.legal_actions(player) == pyspiel.State.legal_actions(state, player)
        tensor = state.observation_tensor(1)
        assert tensor == pyspiel.State.observation_tensor(state, 1)
        tensors.update(bytes(map(int, tensor)))
        if state.is_terminal():
            break
        legal = state.legal_actions()
        state.apply_action(legal[int(rng.random() * len(legal))])
    assert state.rewards() == pyspiel.State.rewards(state)
    assert tensors.hexdigest()[:12] == RELEASED_OBSERVATIONS[players]
