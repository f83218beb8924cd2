"""`ft.rollout`: right on average, honest about its error, and the same on any number of cores."""

import _thread
import threading

import numpy as np
import pytest

import fivetowers as ft
from fivetowers._analysis.rollout import FALSE_ALARMS, Lead, Rollout

QUICK = {"spec": "mcts:simulations=30", "progress": False}
START = ft.Game(seed=3).state


def figures(analysis):
    return [(move.action, move.wins, move.margins, move.error) for move in analysis.moves]


def near_the_end(seed, cards):
    game, bot = ft.Game(seed=seed), ft.bot("expectimax:rounds=1")
    while game.state.cycle == 1 or len(game.state.draw_pile) > cards:
        game.play(bot.choose(game.state))
    return game.state


@pytest.mark.parametrize("players", [2, 4])
def test_the_best_few_moves_are_each_played_to_the_end(players):
    state = ft.Game(players, seed=3).state
    analysis = ft.rollout(state, games=20, seed=1, **QUICK)
    assert [move.visits for move in analysis.moves] == [20] * 4
    assert (analysis.simulations, analysis.proven) == (80, False)
    assert analysis.rounds > 16
    assert analysis.softmax_rivals == (players > 2)
    utilities = [move.win + 0.002 * move.margin for move in analysis.moves]
    assert utilities == sorted(utilities, reverse=True)
    assert [sum(move.wins) for move in analysis.moves] == pytest.approx([1] * 4)


@pytest.mark.parametrize("players", [2, 3])
def test_the_seed_decides_the_result_whatever_the_threads(players):
    state = ft.Game(players, seed=3).state
    one, three, other = (
        figures(ft.rollout(state, 50, seed, rounds=3, jobs=jobs, **QUICK))
        for seed, jobs in ((1, 1), (1, 3), (2, 1))
    )
    assert one == three != other


def test_a_move_meets_the_same_deals_whichever_others_are_played_out():
    alone = ft.rollout(START, 30, moves=[ft.Bid(5)], rounds=3, **QUICK)
    assert figures(alone)[0] in figures(ft.rollout(START, 30, moves=6, rounds=3, **QUICK))


def test_with_one_deal_to_come_it_finds_the_exact_margin():
    for seed in range(6):
        state = near_the_end(seed, 5)
        exact = {move.action: move for move in ft.solve(state).moves}
        for move in ft.rollout(state, 4, spec="mcts:simulations=300", progress=False).moves:
            assert (move.win, move.error) == (exact[move.action].win, 0)


def test_the_error_is_about_the_spread_between_seeds():
    moves = [
        ft.rollout(START, 40, seed, moves=[ft.Bid(5)], rounds=4, **QUICK).moves[0]
        for seed in range(40)
    ]
    spread = np.std([move.win for move in moves], ddof=1)
    # Stratified deals make the true spread a little smaller.
    assert 0.5 < spread / np.mean([move.error for move in moves]) < 1.2


def test_a_lead_is_the_difference_of_two_moves_and_narrows_with_more_games():
    won = START.apply(ft.Bid(1)).apply(ft.Bid(0))
    rollout, radii = Rollout(won, 0, 2, 3, "mcts:simulations=30"), []
    for games in (50, 200):
        list(rollout.run(games, 1))
        one, other = rollout.analysis().moves
        lead = rollout.lead(one.action, other.action)
        assert lead.size == pytest.approx(one.win - other.win)
        assert rollout.lead(other.action, one.action) == (-lead.size, lead.radius, False)
        radii.append(lead.radius)
    assert 0 < radii[1] < radii[0] / 2


def looks_at(differences, moves=2):
    """The lead after every 40 games, as someone who watches the board sees it."""
    games = range(40, len(differences) + 1, 40)
    totals, squares = np.cumsum(differences), np.cumsum(differences**2)
    return [Lead.of(n, totals[n - 1], squares[n - 1], moves) for n in games]


EQUAL_MOVES = {
    "wins and losses": lambda rng, n: rng.choice([-1.0, 0, 1], n, p=[0.2, 0.6, 0.2]),
    "an evaluator's guesses": lambda rng, n: rng.normal(0, 0.15, n).clip(-1, 1),
    "a rare disaster": lambda rng, n: rng.choice([0.01, -0.99], n, p=[0.99, 0.01]),
}


@pytest.mark.parametrize("draw", EQUAL_MOVES.values(), ids=EQUAL_MOVES)
def test_equal_moves_are_seldom_called_different_however_often_one_looks(draw):
    rng, alarms, naive_alarms = np.random.default_rng(1), [], []
    for _ in range(200):
        differences = draw(rng, 2000)
        alarms.append(any(lead.is_real for lead in looks_at(differences)))
        games = np.arange(1, 2001)
        means, squares = np.cumsum(differences) / games, np.cumsum(differences**2) / games
        naive_alarms.append((means**2 * games > 4 * (squares - means**2))[39::40].any())
    assert np.mean(alarms) <= FALSE_ALARMS < 0.2 < np.mean(naive_alarms)


def test_a_true_lead_is_found_and_stays_within_every_interval():
    rng = np.random.default_rng(2)
    runs = [looks_at(rng.normal(0.03, 0.15, 2000), moves=5) for _ in range(40)]
    assert all(run[-1].is_real for run in runs)
    assert all(abs(lead.size - 0.03) <= lead.radius for run in runs for lead in run)


def test_any_legal_build_can_be_played_out_with_any_evaluator():
    won = START.apply(ft.Bid(1)).apply(ft.Bid(0))
    build = next(won.legal_actions())

    def fond_of_seat_1(state):
        return 0.25, 0.75

    spec = ft.bot("mcts:simulations=5", evaluator=fond_of_seat_1)
    [move] = ft.rollout(won, 3, moves=[build, build], rounds=2, spec=spec, progress=False).moves
    assert (move.action, move.wins) == (build, (0.25, 0.75))


def test_ctrl_c_stops_it_and_its_threads():
    threading.Timer(0.2, _thread.interrupt_main).start()
    with pytest.raises(KeyboardInterrupt):
        ft.rollout(START, 10**7, **QUICK)
    assert not [each for each in threading.enumerate() if each.name.startswith("fivetowers-work")]


@pytest.mark.parametrize(
    ("given", "error", "message"),
    [
        ({"games": 0}, ValueError, "games must be"),
        ({"seed": "a"}, (TypeError, ValueError), "seed"),
        ({"moves": 0}, ValueError, "moves, unless it is a list of actions, must be"),
        ({"moves": "pass"}, ValueError, "moves, unless it is a list of actions, must be"),
        ({"moves": []}, ValueError, "moves is empty"),
        ({"moves": [ft.Bid(20)]}, ft.IllegalAction, "20"),
        ({"rounds": 0}, ValueError, "rounds must be"),
        ({"spec": "uct"}, ValueError, "a rollout needs mcts"),
        ({"jobs": 0}, ValueError, "jobs must be"),
        ({"state": ft.State()}, ValueError, "no player is to move"),
    ],
)
def test_a_mistake_is_named(given, error, message):
    with pytest.raises(error, match=message):
        ft.rollout(**{"state": START, **QUICK, **given})
