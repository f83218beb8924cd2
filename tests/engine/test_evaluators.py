"""Evaluators as users hold them, and users' own under a search."""

import math
import pickle
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
from situations import HEAVY, decisions, endgames, first_bid, play_out

import fivetowers as ft

SAMPLE = Path(__file__).parents[1] / "samples" / "weights-v1.weights"
SEARCHES = ["uct:simulations=30", "mcts:simulations=30", "expectimax:samples=2"]


class ByScore:
    """Fails in the way that it is told to, once."""

    def __init__(self, spoil=None):
        self.batches, self.spoil = [], spoil

    def evaluate_many(self, states):
        self.batches.append([state.phase for state in states])
        scores = np.array([state.scores() for state in states], float)
        odds = np.exp(scores / 10)
        answer = odds / odds.sum(axis=1, keepdims=True), scores - scores[:, ::-1]
        spoil, self.spoil = (self.spoil, None) if len(self.batches) == 3 else (None, self.spoil)
        return spoil(*answer) if spoil else answer


def every_phase(players):
    states = list(decisions(players, seed=1))
    ends = [state.apply(next(state.legal_actions())) for state in states]
    return states + ends


@pytest.mark.parametrize("source", ["network", "heuristic", "rollouts"])
@pytest.mark.parametrize("players", [2, 5])
def test_an_evaluator_values_every_phase(source, players):
    states = every_phase(players)
    wins, margins = ft.evaluator(source).evaluate_many(states)
    assert {state.phase for state in states} == {"deal", "bid", "build", "over"}
    assert wins.shape == margins.shape == (len(states), players)
    assert wins.min() >= 0
    assert wins.sum(axis=1) == pytest.approx(1, abs=1e-5)
    scores = states[-1].scores()
    assert margins[-1, 0] == scores[0] - max(scores[1:])


@pytest.mark.parametrize("source", ["network", "heuristic", SAMPLE, str(SAMPLE), ByScore()])
def test_one_value_is_a_row_of_many_and_survives_a_pickle(source):
    judge, states = ft.evaluator(source), every_phase(2)
    wins, margins = judge.evaluate_many(iter(states))
    copy = pickle.loads(pickle.dumps(judge))
    assert [copy.evaluate(state) for state in states] == [
        (tuple(one), tuple(other)) for one, other in zip(wins, margins, strict=True)
    ]


def test_in_a_round_the_value_is_that_of_the_best_move():
    for state in decisions(3, seed=4):
        best = ft.analyse(state, "expectimax:rounds=1").moves[0]
        assert ft.evaluator().evaluate(state).margins == pytest.approx(best.margins)
        assert ft.shortlist(state)[0] == best.action


def test_rollouts_are_a_seeded_stream():
    def draws(judge):
        return [judge.evaluate(first_bid()).margins for _ in range(20)]

    first = draws(ft.evaluator("rollouts", seed=1))
    assert first == draws(ft.evaluator("rollouts", seed=1)) != draws(ft.evaluator("rollouts"))
    assert len(set(first)) > 10


def test_threads_can_share_an_evaluator():
    judge, states = ft.evaluator(), every_phase(2)
    with ThreadPoolExecutor(4) as pool:
        found = list(pool.map(lambda _: judge.evaluate_many(states)[1], range(8)))
    assert all(np.array_equal(each, found[0]) for each in found)


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda: ft.evaluator("netwrok"), ValueError, "did you mean 'network'"),
        (lambda: ft.evaluator("no.weights"), FileNotFoundError, "no.weights"),
        (lambda: ft.evaluator(ByScore), ValueError, r"write ByScore\(\)"),
        (lambda: ft.evaluator(3), ValueError, "an object with evaluate_many"),
        (lambda: type("Mine", (ft.Evaluator,), {}), TypeError, "not subclass"),
        (lambda: ft.RankedMove.of(first_bid(), ft.Bid(0), 0.6), ValueError, "must be a Value"),
        (lambda: ft.bot("mcts,seed=4"), ValueError, "colon"),
        (lambda: ft.evaluator(SAMPLE).evaluate(first_bid(3)), ValueError, "trained for 2"),
        (lambda: ft.evaluator().evaluate(ft.Game()), TypeError, "pass game.state"),
        (lambda: ft.evaluator().evaluate_many(first_bid()), TypeError, r"write \[state\]"),
        (lambda: ft.evaluator().evaluate_many([first_bid(), 3]), TypeError, "State"),
        (lambda: ft.observe([first_bid(2), first_bid(3)]), ValueError, "players"),
        (lambda: ft.observe([first_bid()], seat=2), ValueError, "seat must be .* to 1"),
        (lambda: ft.shortlist(first_bid(), 0), ValueError, "width must be"),
        (lambda: ft.shortlist(ft.Game(deals="manual").state), ValueError, "no player is to move"),
        (lambda: ft.self_play("strnog"), ValueError, "did you mean 'strong'"),
    ],
)
def test_a_mistake_is_named(call, error, message):
    with pytest.raises(error, match=message):
        call()


def test_a_function_may_return_values():
    judge = ft.evaluator()
    assert ft.evaluator(judge.evaluate).evaluate(ft.State()) == judge.evaluate(ft.State())


def test_a_bot_that_is_handed_the_network_plays_as_usual():
    handed = ft.bot("mcts:simulations=50", evaluator=ft.evaluator()).analyse(first_bid())
    assert repr(handed) == repr(ft.analyse(first_bid(), "mcts:simulations=50"))


class Superstitious:
    """It counts odd cards in the towers, which neither our network nor our heuristic does."""

    def __init__(self, margins):
        self.margins = margins

    def evaluate_many(self, states):
        towers = [[state.towers(seat).values() for seat in (0, 1)] for state in states]
        odd = np.array([[sum(c % 2 for t in own for c in t) for own in both] for both in towers])
        leads = 5.0 * (odd - odd[:, ::-1])
        return 1 / (1 + np.exp(-leads / 20)), leads if self.margins else None


@pytest.mark.parametrize("margins", [True, False])
def test_a_model_is_shown_the_builds_that_it_likes_best(margins):
    model = Superstitious(margins)
    builds = [s for s in decisions(2, seed=2) if s.phase == "build" and len(s.draw_pile) > 0]
    for state in builds:
        wins, _ = model.evaluate_many([state.apply(build) for build in state.legal_actions()])
        chosen = ft.bot("expectimax:rounds=1,width=1", evaluator=model).choose(state)
        [its_wins], _ = model.evaluate_many([state.apply(chosen)])
        assert its_wins[state.to_move] == wins[:, state.to_move].max()
    assert max(len(list(state.legal_actions())) for state in builds) > 20


@pytest.mark.parametrize("players", [2, 4])
def test_the_network_as_a_users_model_chooses_as_well_as_built_in(players):
    judge = ft.evaluator()
    relayed = ft.bot(
        "expectimax:rounds=1", evaluator=SimpleNamespace(evaluate_many=judge.evaluate_many)
    )
    built_in, losses = ft.bot("expectimax:rounds=1"), []
    for state in decisions(players, seed=2):
        if state.phase == "build":
            ours, theirs = (bot.analyse(state).moves[0].margin for bot in (built_in, relayed))
            losses.append(ours - theirs)
    assert sum(losses) < 0.5


@pytest.mark.parametrize("players", [2, 4])
def test_mcts_gives_a_users_evaluator_batches_of_positions_between_rounds(players):
    model = ByScore()
    play_out(ft.Game(players, 1), ft.bot("mcts:simulations=10", evaluator=model))
    assert np.mean([len(batch) for batch in model.batches]) >= 8
    assert {phase for batch in model.batches for phase in batch} == {"deal"}


@pytest.mark.parametrize("spec", SEARCHES)
@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda wins, margins: (wins[:, 0], margins), r"wins must be .* shape \(\d+, 2\)"),
        (lambda wins, margins: (wins, margins[1:]), r"margins must be .* shape \(\d+, 2\)"),
        (lambda wins, margins: wins, r"must return \(wins, margins\)"),
        (lambda wins, margins: (wins * math.nan, margins), r"wins\[0, 0\] is NaN"),
        (lambda wins, margins: (wins, margins + math.inf), r"margins\[0, 0\] is inf"),
        (lambda wins, margins: (wins + 1, margins), "from 0 to 1"),
        (lambda wins, margins: ("no", None), "wins must be numbers"),
        (lambda wins, margins: int("mine"), "(?s)'mine'.*from the evaluator ByScore"),
    ],
)
def test_a_faulty_batch_is_reported_and_leaves_the_bot_as_it_was(spec, spoil, message):
    bot = ft.bot(spec, evaluator=ByScore(spoil))
    with pytest.raises(ValueError, match=message):
        bot.choose(first_bid())
    sound = ft.bot(spec, evaluator=ByScore())
    assert repr(bot.analyse(first_bid())) == repr(sound.analyse(first_bid()))


@pytest.mark.parametrize("threads", [1, 2])
def test_an_evaluator_cannot_wait_for_its_own_bot(threads):
    bot = ft.bot(
        "uct", evaluator=lambda _: bot.choose(first_bid()), simulations=10, threads=threads
    )
    with pytest.raises(RuntimeError, match="cannot call the same bot"):
        bot.choose(first_bid())


@pytest.mark.parametrize("width", [1, 8, 30])
def test_a_shortlist_has_so_many_different_legal_actions_best_first(width):
    for state in list(decisions(2, seed=2))[::2]:
        legal, found = set(state.legal_actions()), ft.shortlist(state, width)
        assert len(found) == len(set(found) & legal) == min(width, len(legal))
        wins, margins = ft.evaluator().evaluate_many(map(state.apply, found))
        assert all(np.diff((wins + 0.002 * margins)[:, state.to_move]) < 1e-6)


def test_a_shortlist_is_made_among_millions_of_builds():
    for state in HEAVY:
        found = ft.shortlist(state, 20)
        assert len({state.apply(action) for action in found}) == len(found) > 1


def test_a_shortlist_of_the_last_round_begins_with_a_proven_move():
    states = [state for seed in range(5) for state in endgames(2, seed, [0])]
    for state in states:
        value = ft.evaluator().evaluate(state.apply(ft.shortlist(state)[0]))
        assert value.margins[state.to_move] == ft.solve(state).moves[0].margin
    assert len(states) > 8
