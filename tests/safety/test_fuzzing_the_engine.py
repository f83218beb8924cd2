"""The open engine, used wrongly or at its limits: it answers soundly, or says why it cannot."""

import itertools
import json
import math
import pickle
import threading
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import fivetowers as ft
from fivetowers._bots.kinds import BOTS

HEAVY = json.loads((Path(__file__).parents[1] / "cases" / "heavy.json").read_text())
HEAVY = [ft.State.from_dict(case["position"]) for case in HEAVY]
START = ft.Game(3, seed=1).state
SOME = settings(max_examples=settings().max_examples // 2)


def random_game(players, seed):
    powers = None if seed % 2 else ["tree"]
    house = ["starter_rotates", "full_last_display"] if seed % 2 == players % 2 else []
    state = ft.Game(players, 0, powers, deals="manual", house=house).state
    rng = np.random.default_rng(seed)
    while state.phase != "over":
        yield state
        state = state.apply(state.random_action(rng))
    yield state


GAMES = [list(random_game(players, seed)) for players in range(2, 6) for seed in range(2)]
DECISIONS = [state for game in GAMES for state in game if state.to_move is not None]
decisions = st.sampled_from(DECISIONS) | st.sampled_from(HEAVY)
batches = st.sampled_from(GAMES).flatmap(
    lambda game: st.lists(st.sampled_from([*game, game[-1]]), min_size=1, max_size=5)
)


class ByScore:
    """A sound model. `spoil` changes what it does at its next call, and only then."""

    spoil = None

    def evaluate_many(self, states):
        scores = np.array([state.scores() for state in states], float)
        odds = np.exp(scores / 20)
        answer = odds / odds.sum(axis=1, keepdims=True), scores - scores.mean(axis=1, keepdims=True)
        spoil = vars(self).pop("spoil", None)
        return spoil(states, *answer) if spoil else answer


def certain(state):
    """As sure as a model can be, and of nothing sensible."""
    return np.eye(state.players)[len(state.discard) % state.players]


def hopeless(state):
    return [0] * state.players


sources = st.sampled_from(["network", "heuristic", "rollouts", ByScore(), certain, hopeless])


def assert_sound(wins, margins, shape):
    wins, margins = np.array(wins), np.array(margins)
    assert wins.shape == margins.shape == shape
    assert wins.sum(axis=-1) == pytest.approx(1, abs=1e-3)
    assert wins.min() >= 0
    assert np.isfinite(margins).all()


@SOME
@given(batches, sources)
def test_a_batch_is_valued_as_its_states_are(states, source):
    judge = pickle.loads(pickle.dumps(ft.evaluator(source)))
    wins, margins = judge.evaluate_many(iter(states))
    assert_sound(wins, margins, (len(states), states[0].players))
    for state, its_wins, its_margins in zip(states, wins, margins, strict=True):
        if state.phase == "over":
            assert np.flatnonzero(its_wins).tolist() == state.winners()
        if source != "rollouts":
            assert judge.evaluate(state) == (tuple(its_wins), tuple(its_margins))


@SOME
@given(decisions, st.sampled_from([1, 2, 8, 16, 17, 40]), sources.filter(lambda s: s != "rollouts"))
def test_a_shortlist_is_as_long_as_asked_and_legal(state, width, source):
    actions = ft.shortlist(state, width, evaluator=source)
    assert len(set(actions)) == len(actions)
    assert len(actions) == len(list(itertools.islice(state.legal_actions(), width)))
    assert [state.parse(str(action)) for action in actions] == actions


@SOME
@given(batches | st.sampled_from(HEAVY).map(lambda state: [state]), st.integers(0, 4))
def test_an_observation_has_what_its_columns_name(states, seat):
    players = states[0].players
    seat %= players
    for state, numbers in zip(states, ft.observe(states, seat), strict=True):
        row = dict(zip(ft.observation_names(players), numbers, strict=True))
        assert np.isfinite(numbers).all()
        assert (row["p0_score"], row["draw_pile"]) == (state.scores()[seat], len(state.draw_pile))
        assert row["p1_rubble"] == len(state.rubble((seat + 1) % players))
        assert row["p0_to_move"] == (state.to_move == seat)
        cards = sum(count for name, count in row.items() if ":" in name)
        assert cards == len(ft.State(players).draw_pile)


@settings(max_examples=settings().max_examples // 10)
@given(st.sampled_from(["random", "greedy"]), st.integers(2, 5), st.integers(0, 2**64 - 1))
def test_self_play_repeats_and_shares_each_win_out(spec, players, seed):
    data, again = (ft.self_play(spec, 2, players, seed, progress=False) for _ in range(2))
    assert np.array_equal(data.observations, again.observations)
    rows = len(data.observations) // players
    assert_sound(data.wins.reshape(rows, -1), data.margins.reshape(rows, -1), (rows, players))


SWITCH = [True, False]
EXTREMES = {
    "seed": [0, 2**64 - 1],
    "seconds": [1e-6, 1e6],
    "threads": [1, 3],
    "memory_mb": [1, 1e6],
    "exploration": [0, 1000],
    "rounds": [1, 3, 44],
    "samples": [1, 10**9],
    "prior_samples": [0, 1e-30, 1e9],
    "deepening": [1, math.inf],
    "widening": [0, 1e-30, math.inf],
    "build_widening": [0, 1e-30, math.inf],
    "width": [1, 16],
    "temperature": [0, 1e-30, 1000],
    "margin_weight": [0, 1000],
    "shared_deals": SWITCH,
    "solver": SWITCH,
    "overlook": ["", "tear", "tree+scrap+sand+pairs+tear"],
}
SEARCHES = ["uct", "expectimax", "mcts"]


def options_of(name):
    """An option that is new must be given its extremes above."""
    keys = BOTS[name].defaults.options().keys() - {"simulations", "evaluator", "weights"}
    return {key: EXTREMES[key] for key in sorted(keys)}


def assert_analyses_soundly(bot, state):
    moves = bot.analyse(state).moves
    wins, margins = zip(*((move.wins, move.margins) for move in moves), strict=True)
    assert_sound(wins, margins, (len(moves), state.players))
    assert [state.parse(str(move.action)) for move in moves] == [move.action for move in moves]


@pytest.mark.parametrize("name", SEARCHES)
@SOME
@given(data=st.data(), state=decisions, source=sources, simulations=st.sampled_from([1, 2, 12]))
def test_any_mix_of_extreme_options(name, data, state, source, simulations):
    choices = {key: st.sampled_from(values) for key, values in options_of(name).items()}
    options = data.draw(st.fixed_dictionaries({}, optional=choices))
    bot = ft.bot(name, simulations=simulations, evaluator=source, **options)
    assert_analyses_soundly(bot, state)


@pytest.mark.parametrize("name", SEARCHES)
def test_each_extreme_option_in_the_widest_auction(name):
    state = ft.Game(5, seed=1).state
    for key, values in options_of(name).items():
        for value in values:
            spec = f"{name}:simulations=20,evaluator=heuristic,{key}={value}"
            assert_analyses_soundly(ft.bot(spec), state)


@pytest.mark.parametrize("name", SEARCHES)
@pytest.mark.parametrize("value", [-1, math.nan, -math.inf, None, "many", [1], 1j], ids=repr)
def test_a_senseless_option_is_refused_by_name(name, value):
    for key in [*options_of(name), "simulations", "evaluator"]:
        with pytest.raises(ValueError, match=key):
            ft.bot(name, **{key: value})


def throw(error):
    def spoil(*_):
        raise error

    return spoil


def with_last(figures, value):
    figures[-1, -1] = value
    return figures


# What a model does with the states and its sound answer, and the error that must come of it.
FAULTS = {
    "nothing": (lambda s, w, m: None, ValueError, r"must return \(wins, margins\)"),
    "wins alone": (lambda s, w, m: w, ValueError, r"must return \(wins, margins\)"),
    "three arrays": (lambda s, w, m: (w, m, m), ValueError, r"must return \(wins, margins\)"),
    "a row short": (lambda s, w, m: (w[1:], m), ValueError, "wins must be numbers in the shape"),
    "a seat short": (lambda s, w, m: (w, m[:, 1:]), ValueError, "margins must be numbers in"),
    "flat": (lambda s, w, m: (w.ravel(), m), ValueError, "wins must be numbers in the shape"),
    "ragged": (lambda s, w, m: ([[1], [0, 1]], m), ValueError, "wins must be numbers in"),
    "states": (lambda s, w, m: (s, m), ValueError, "wins must be numbers in"),
    "NaN": (lambda s, w, m: (with_last(w, math.nan), m), ValueError, r"wins\[\d+, 2\] is NaN"),
    "negative": (lambda s, w, m: (with_last(w, -1), m), ValueError, r"wins\[\d+, 2\] is -1"),
    "percent": (lambda s, w, m: (100 * w, m), ValueError, "from 0 to 1"),
    "infinite": (lambda s, w, m: (w, with_last(m, math.inf)), ValueError, r"margins\[.* is inf"),
    "huge": (lambda s, w, m: (w, with_last(m, 1e300)), ValueError, r"margins\[.* is 1e\+300"),
    "raises": (throw(KeyError("my bug")), KeyError, "my bug"),
    "stops": (throw(StopIteration("my bug")), StopIteration, "my bug"),
    "exits": (throw(SystemExit("my bug")), SystemExit, "my bug"),
    "Ctrl-C": (throw(KeyboardInterrupt("pressed")), KeyboardInterrupt, "pressed"),
}
USERS = ["evaluator", "shortlist", *SEARCHES, "mcts:threads=2"]


def use_of(user, model):
    """A call that asks `model`, and gives the same each time."""
    if user == "evaluator":
        judge = ft.evaluator(model)
        return lambda: judge.evaluate(START)
    if user == "shortlist":
        return lambda: ft.shortlist(START, evaluator=model)
    bot = ft.bot(user, evaluator=model, simulations=8)
    return lambda: [(move.action, move.wins) for move in bot.analyse(START).moves]


def later(model, calls, spoil):
    """Spoil the answer that comes after so many sound ones."""

    def wait(_states, *answer):
        model.spoil = later(model, calls - 1, spoil)
        return answer

    return wait if calls else spoil


@pytest.mark.parametrize("user", USERS)
@pytest.mark.parametrize("fault", FAULTS)
def test_a_models_fault_is_reported_and_forgotten(user, fault):
    spoil, error, message = FAULTS[fault]
    use = use_of(user, model := ByScore())
    expected = use()
    for calls in (0,) if user in ("evaluator", "shortlist") else (0, 3):
        model.spoil = later(model, calls, spoil)
        with pytest.raises(error, match=message):
            use()
        assert use() == expected


MEDDLING = {
    "empties its list": lambda s, w, m: (s.clear(), (w, m))[1],
    "adds to its list": lambda s, w, m: (s.extend([None] * 300), (w, m))[1],
    "answers in lists": lambda s, w, m: [w.tolist(), m.tolist()],
    "answers in columns": lambda s, w, m: (np.asfortranarray(w), np.asfortranarray(m)),
    "asks another bot": lambda s, w, m: (ft.bot("greedy").choose(START), (w, m))[1],
}


@pytest.mark.parametrize("user", USERS)
@pytest.mark.parametrize("meddling", MEDDLING)
def test_a_model_may_do_as_it_likes_with_what_is_its_own(user, meddling):
    use = use_of(user, model := ByScore())
    expected, model.spoil = use(), MEDDLING[meddling]
    assert use() == expected
    assert model.spoil is None


def test_a_model_may_ask_the_evaluator_that_is_asking_it():
    use = use_of("evaluator", model := ByScore())
    expected, inner = use(), []
    model.spoil = lambda _states, *answer: (inner.append(use()), answer)[1]
    assert [use()] == inner == [expected]


@pytest.mark.parametrize("user", USERS[2:])
@pytest.mark.parametrize("calls", [0, 3])
def test_a_model_that_calls_its_own_bot_is_refused(user, calls):
    use = use_of(user, model := ByScore())
    expected, model.spoil = use(), later(model, calls, lambda *_: use())
    with pytest.raises(RuntimeError, match="cannot call the same bot"):
        use()
    assert use() == expected


@pytest.mark.parametrize("name", ["uct", "mcts"])
def test_a_model_that_grows_its_own_tree_is_refused(name):
    tree = ft.SearchTree(START, ft.bot(name, evaluator=(model := ByScore())))
    for grow in (tree.step, lambda: tree.run(2)):
        model.spoil = lambda *_, grow=grow: grow()
        with pytest.raises(RuntimeError, match="cannot run the search that is calling it"):
            tree.run(2)
    tree.run(5)
    assert sum(node.visits for node in tree.children()) == tree.simulations == 5


@pytest.mark.parametrize("thread", [0, 1])
def test_a_fault_in_any_thread_ends_a_long_search(thread):
    def fails_in_one_thread(state):
        if threading.current_thread().name == f"fivetowers-search_{thread}":
            raise KeyError("my bug")
        return certain(state)

    with pytest.raises(KeyError, match="my bug"):
        ft.bot("uct", evaluator=fails_in_one_thread, threads=2, seconds=1e6).choose(START)


CALLS = {
    "evaluator": ft.evaluator,
    "evaluator's seed": lambda value: ft.evaluator(seed=value),
    "evaluate": lambda value: ft.evaluator().evaluate(value),
    "evaluate_many": lambda value: ft.evaluator().evaluate_many(value),
    "evaluate_many's states": lambda value: ft.evaluator().evaluate_many([START, value]),
    "shortlist": ft.shortlist,
    "shortlist's width": lambda value: ft.shortlist(START, value),
    "shortlist's evaluator": lambda value: ft.shortlist(START, evaluator=value),
    "observe": ft.observe,
    "observe's states": lambda value: ft.observe([START, value]),
    "observe's seat": lambda value: ft.observe([START], value),
    "observation_names": ft.observation_names,
    "self_play": lambda value: ft.self_play(value, 1, progress=False),
    "self_play's games": lambda value: ft.self_play("random", value, progress=False),
    "self_play's players": lambda value: ft.self_play("random", 1, value or 0, progress=False),
    "self_play's seed": lambda value: ft.self_play("random", 1, seed=value, progress=False),
}
WRONG = [None, -1, 2**70, 1.5, math.nan, True, "sandy", b"pass", [None], ft.Game(seed=1), ft.State]


@pytest.mark.parametrize("call", CALLS)
def test_a_wrong_argument_is_refused_in_our_own_words(call):
    for value in WRONG:
        with pytest.raises((ValueError, TypeError), match=r", not |unknown|is not a State"):
            CALLS[call](value)


@pytest.mark.parametrize("call", [ft.observe, ft.evaluator().evaluate_many])
def test_a_batch_is_of_one_number_of_players(call):
    with pytest.raises(ValueError, match=r"states\[1\] has 5 players"):
        call([START, ft.State(5)])
