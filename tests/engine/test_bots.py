"""What every bot promises: legal moves, the same ones for a seed, and clear errors."""

import copy
import itertools
import pickle
from concurrent.futures import ThreadPoolExecutor

import pytest
from situations import HEAVY, POWERS, decisions, first_bid, play_out

import fivetowers as ft
from fivetowers._bots.registry import watch

SPECS = [
    "random",
    "greedy",
    "beginner",
    "strong",
    "master:simulations=5",
    "uct:simulations=60",
    "uct:simulations=30,evaluator=network",
    "expectimax:rounds=3,samples=1",
    "mcts:simulations=20",
    "mcts:simulations=20,evaluator=heuristic",
    "mcts:simulations=10,evaluator=rollouts",
]
EVERY_MIX = [mix for size in range(5) for mix in itertools.combinations(POWERS, size)]


@pytest.mark.parametrize("spec", SPECS)
def test_moves_are_legal_and_in_standard_form_in_every_kind_of_game(spec):
    bot = ft.bot(spec)
    for seed, powers in enumerate(EVERY_MIX):
        for state in itertools.islice(decisions(2 + seed % 4, seed, powers), seed % 3, None, 3):
            action = bot.choose(state)
            assert state.parse(str(action)) == action


@pytest.mark.parametrize("spec", SPECS)
@pytest.mark.parametrize("state", HEAVY)
def test_positions_with_countless_builds_get_a_legal_move(spec, state):
    action = ft.bot(spec).choose(state)
    assert state.parse(str(action)) == action


@pytest.mark.parametrize("spec", ["greedy", "beginner", "mcts:simulations=5"])
def test_a_bid_is_met_even_when_a_tower_has_more_options_than_a_menu_holds(spec):
    rubble = [f"candy{value}" for value in range(1, 14)]
    state = ft.State.from_dict(
        {
            "powers": POWERS,
            "players": [{"towers": {"candy": [14]}, "rubble": rubble}, {}],
            "display": ["scrap15", "scrap12", "scrap7", "scrap2", "candy15"],
            "bids": [5, 0],
        }
    )
    assert state.apply(ft.bot(spec).choose(state)).towers(0)["scrap"] == [15, 12, 7, 2]


@pytest.mark.parametrize("spec", SPECS)
def test_a_new_bot_with_the_same_seed_plays_the_same_game(spec):
    def history(seed):
        return play_out(ft.Game(3, seed=1), ft.bot(spec, seed=seed)).history

    assert history(5) == history(5)


@pytest.mark.parametrize("spec", ["random", "uct:simulations=30", "casual"])
def test_another_seed_plays_another_game(spec):
    games = [play_out(ft.Game(seed=1), ft.bot(spec, seed=seed)).history for seed in (1, 2)]
    assert games[0] != games[1]


@pytest.mark.parametrize("spec", SPECS)
def test_a_pickled_or_copied_bot_plays_like_a_new_one(spec):
    bot, states = ft.bot(spec, seed=9), list(decisions(2, seed=1))[:30]
    expected = list(map(bot.choose, states))
    for twin in (pickle.loads(pickle.dumps(bot)), copy.deepcopy(bot)):
        assert (repr(twin), list(map(twin.choose, states))) == (repr(bot), expected)


@pytest.mark.parametrize("spec", ["uct:simulations=500", "mcts:simulations=30", "casual"])
def test_threads_can_share_a_bot(spec):
    states = [first_bid(players, seed) for players in (2, 3, 5) for seed in range(4)]
    bot = ft.bot(spec)
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(bot.choose, states)) == [ft.bot(spec).choose(s) for s in states]


@pytest.mark.parametrize(
    ("spec", "message"),
    [
        ("mtcs", "unknown bot 'mtcs': did you mean 'mcts'"),
        ("", "unknown bot '': choose from"),
        ("mcts:depth=2", "depth is its option 'rounds'"),
        ("mcts:second=1", "did you mean 'seconds'"),
        ("greedy:seconds=1", "greedy has no option 'seconds': it takes seed"),
        ("mcts:1", "as key=value"),
        ("mcts:seed=1,seed=2", "'seed' is given twice"),
        ("mcts:seconds=-1", "seconds must be a number from"),
        ("mcts:seconds=nan", "seconds must be a number from"),
        ("mcts:seconds=inf", "seconds must be a number from"),
        ("mcts:seconds=1,fast", "not '1,fast'"),
        ("uct:simulations=0", "simulations must be a whole number"),
        ("uct:simulations=2.5", "simulations must be a whole number"),
        ("uct:threads=100000", "threads must be a whole number from 1 to 256"),
        ("uct:memory_mb=0", "memory_mb must be"),
        ("expectimax:rounds=0", "rounds must be"),
        ("uct:evaluator=rollout", "did you mean 'rollouts'"),
        ("mcts:evaluator=heuristic,weights=x", "weights are for evaluator=network"),
    ],
)
def test_a_bad_spec_is_refused_with_its_cause(spec, message):
    with pytest.raises(ValueError, match=message):
        ft.bot(spec)


def test_an_object_with_choose_stands_for_a_spec():
    class Passer:
        def choose(self, state):
            return next(state.legal_actions())

    passer = Passer()
    assert ft.bot(passer) is passer
    for wrong in (Passer, 3, None):
        with pytest.raises(TypeError, match="choose"):
            ft.bot(wrong)
    assert [move.action for move in ft.analyse(first_bid(), passer).moves] == [ft.Bid(0)]


@pytest.mark.parametrize("spec", ["random", "greedy", "uct", "mcts"])
def test_a_bot_says_why_it_cannot_move(spec):
    bot = ft.bot(spec)
    with pytest.raises(ValueError, match="a deal is due"):
        bot.choose(ft.State())
    with pytest.raises(ValueError, match="the game is over"):
        bot.choose(play_out(ft.Game(seed=1), ft.bot("random")).state)
    with pytest.raises(TypeError, match=r"pass game\.state"):
        bot.choose(ft.Game())


@pytest.mark.parametrize(("name", "level"), {"beginner": 1, "casual": 5, "strong": 9}.items())
def test_a_named_level_is_a_rung_of_the_ladder(name, level):
    named, rung = (play_out(ft.Game(seed=1), ft.bot(spec)) for spec in (name, f"level{level}"))
    assert named.history == rung.history


def test_a_bot_that_overlooks_tearing_down_does_not_choose_to():
    def tear_downs(spec):
        games = [play_out(ft.Game(seed=seed), ft.bot(spec)) for seed in range(3)]
        return sum("tear" in str(action) for game in games for action in game.history)

    assert tear_downs("expectimax:rounds=1,overlook=tear") == 0 < tear_downs("expectimax:rounds=1")


def test_a_watched_search_finds_what_a_budgeted_one_does():
    state, spec = first_bid(), "mcts:simulations=60"
    driver = watch(state, spec)
    while not driver.finished:
        driver.think(seconds=0)
    assert repr(driver.analysis().moves) == repr(ft.analyse(state, spec).moves)
