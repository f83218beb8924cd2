"""The PettingZoo environment."""

import copy
import pickle

import numpy as np
import pytest

import fivetowers as ft

checks = pytest.importorskip("pettingzoo.test")
from fivetowers.pettingzoo import ACTIONS, env  # noqa: E402


def play_out(table, rng, watch=lambda agent, observation, action: None):
    """Returns each agent's last reward."""
    rewards = {}
    for agent in table.agent_iter():
        observation, rewards[agent], ended, _, _ = table.last()
        action = None if ended else rng.choice(np.flatnonzero(observation["action_mask"]))
        watch(agent, observation, action)
        table.step(action)
    return rewards


@pytest.mark.filterwarnings("ignore:Observation")  # it would rather have no dict
@pytest.mark.parametrize(
    "options",
    [
        {},
        {"players": 3, "powers": [], "observation": "compact"},
        {"players": 5},
        {"players": 4, "bots": {0: "random"}},
    ],
)
def test_pettingzoos_own_checks(options):
    checks.api_test(env(**options), num_cycles=1000)
    checks.seed_test(lambda: env(**options), num_cycles=500)


def test_it_is_the_game_of_that_seed_and_the_winner_is_rewarded():
    table = env(players=3)
    table.reset(seed=7)
    assert table.game.state == ft.Game(3, 7).state
    assert not table.observe("player_1")["action_mask"].any()
    rewards = play_out(table, np.random.default_rng(0))
    [winner] = table.game.state.winners()
    assert rewards == {f"player_{seat}": seat == winner for seat in range(3)}
    table.reset()
    assert table.game.seed != 7


def test_bots_play_the_other_seats():
    table = env(players=3, bots={0: "strong", 2: "strong"})
    table.reset(seed=1)
    assert (table.agents, len(table.game.state.bids)) == (["player_1"], 1)
    assert play_out(table, np.random.default_rng(0)) == {"player_1": 0}


@pytest.mark.parametrize("layout", ["full", "compact"])
def test_the_encoding_is_that_of_the_openspiel_game(layout):
    pytest.importorskip("pyspiel")
    from fivetowers.openspiel import to_openspiel

    table, mirror = env(players=4, observation=layout), []

    def compare(agent, observation, action):
        if not mirror or mirror[-1].is_chance_node():
            mirror.append(to_openspiel(table.game.state, observation=layout))
        assert observation["observation"].tolist() == mirror[-1].observation_tensor(int(agent[-1]))
        assert np.flatnonzero(observation["action_mask"]).tolist() == mirror[-1].legal_actions()
        if action is not None:
            mirror[-1].apply_action(action)

    table.reset(seed=2)
    play_out(table, np.random.default_rng(2), compare)
    assert len(mirror) > 20


def test_the_mask_allows_exactly_the_actions_that_are_taken():
    table, rng, kinds = env(), np.random.default_rng(3), set()

    def try_all(_agent, observation, action):
        if action is None or rng.random() > 0.2:
            return
        for number in np.flatnonzero(observation["action_mask"] == 0):
            with pytest.raises(ft.IllegalAction):
                table.step(number)
        for number in np.flatnonzero(observation["action_mask"]):
            copy.deepcopy(table).step(number)
            kinds.add(getattr(ACTIONS[number], "kind", None))

    for seed in range(3):
        table.reset(seed=seed)
        play_out(table, rng, try_all)
    assert kinds == {None, "pay", "tear", "place", "recover"}


def test_it_renders_pickles_and_names_mistakes():
    table = env(render_mode="ansi", bots={1: "greedy"})
    table.reset(seed=1)
    table.step(5)
    assert pickle.loads(pickle.dumps(table)).render() == table.render() == str(table.game.state)
    for action in (None, -1, 315, 1.0, "pass"):
        with pytest.raises(ft.IllegalAction, match="a whole number from 0 to 314"):
            table.step(action)
    for bots, cause in [(["greedy"], "by seat"), ({2: "greedy"}, "from 0 to 1")]:
        with pytest.raises(ValueError, match=cause):
            env(bots=bots)
