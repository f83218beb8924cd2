"""The `puct` bot: its rules, its tree, and what it does about a faulty model."""

import math
import pickle

import numpy as np
import pytest
from models import COMPACT, by_score, fixed, late_state, parts, recording, uniform

import fivetowers as ft
from fivetowers import rl
from fivetowers._play.study.explorer import Explorer

OPENING = ft.Game(seed=3).state
BUILDING = OPENING.apply(ft.Bid(3)).apply(ft.Bid(0))
ROOTS = ["puct", "gumbel"]


def puct(model=uniform, **options):
    return ft.bot("puct", model=model, **{"simulations": 64} | options)


@pytest.mark.parametrize("root", ROOTS)
@pytest.mark.parametrize("players", [2, 3, 4, 5])
def test_it_plays_whole_games_and_ranks_every_bid(players, root):
    game, bot = ft.Game(players, seed=players), puct(simulations=6, root=root)
    while (state := game.state).phase != "over":
        moves = ft.analyse(state, bot).moves
        assert moves[0].action == bot.choose(state)
        assert sum(move.visits for move in moves) == 6
        assert len({state.apply(move.action) for move in moves}) == len(moves)
        if state.phase == "bid":
            assert {move.action for move in moves} == set(state.legal_actions())
        game.play(moves[0].action)


@pytest.mark.parametrize("root", ROOTS)
@pytest.mark.parametrize("players", [2, 3])
def test_in_the_last_round_it_finds_the_solvers_win(players, root):
    decisive = 0
    for seed in range(60):
        state = late_state(players, seed, 0)
        exact = {move.action: move.win for move in ft.solve(state).moves}
        if min(exact.values()) < max(exact.values()) == 1:
            decisive += 1
            assert exact[puct(simulations=1500, root=root).choose(state)] == 1
        if decisive == 3:
            return
    pytest.fail("too few of these games were open in the last round")


def test_selection_takes_the_highest_q_plus_u():
    tree = ft.SearchTree(OPENING, puct(by_score, exploration=2, **COMPACT))
    wins = [0.5] + [tree.step().wins[0] for _ in range(60)]
    for _ in range(20):
        nodes = tree.children()
        weight = 2 * np.ptp(wins) * math.sqrt(1 + tree.simulations)
        bonuses = [weight * node.prior / (1 + node.visits) for node in nodes]
        assert [node.exploration for node in nodes] == pytest.approx(bonuses, rel=1e-4)
        best = max(nodes, key=lambda node: node.value + node.exploration)
        simulation = tree.step()
        assert simulation.after[0].path == best.path
        wins.append(simulation.wins[0])


def test_priors_are_the_softmax_over_legal_actions_and_noise_is_mixed_in():
    def priors(**options):
        model = fixed({0: math.log(5), 1: -math.inf, 200: 50})
        nodes = ft.SearchTree(OPENING, puct(model, **options)).children()
        return np.array([node.prior for node in sorted(nodes, key=lambda n: n.action.amount)])

    plain = priors()
    assert plain == pytest.approx(np.array([5, 0, 1, 1, 1, 1]) / 9)
    noises = np.array([(priors(noise=0.25, seed=s) - 0.75 * plain) / 0.25 for s in range(200)])
    assert noises.sum(1) == pytest.approx(1, abs=1e-5)
    spreads = np.array([1, 0, 1, 1, 1, 1]) * math.sqrt(4 / 25 / 6)  # of Dirichlet(1) over five
    assert noises.std(0) == pytest.approx(spreads, abs=0.03)


def test_sequential_halving_shares_out_the_visits_as_its_paper_does():
    moves = (
        puct(by_score, simulations=48, root="gumbel", considered=4, **COMPACT)
        .analyse(OPENING)
        .moves
    )
    assert [move.visits for move in moves] == [18, 18, 6, 6, 0, 0]


def test_gumbel_noise_samples_from_the_policy():
    model = fixed({0: math.log(5)})
    bots = [puct(model, simulations=1, root="gumbel", noise=1, seed=seed) for seed in range(400)]
    assert np.mean([bot.choose(OPENING) == ft.Bid(0) for bot in bots]) == pytest.approx(
        0.5, abs=0.07
    )


def test_the_tree_goes_on_across_deals_which_sibling_moves_share():
    tree = ft.SearchTree(OPENING, puct(fixed({0: 3, 5: 3})))
    tree.run(3000)

    def deals_after(bid):
        node = next(node for node in tree.children() if node.action == bid)
        while (below := tree.children(node.path))[0].kind != "deal":
            node = below[0]
        return sorted(below, key=lambda deal: deal.path)

    passed, built = deals_after(ft.Bid(0)), deals_after(ft.Bid(5))
    assert min(deal.visits for deal in passed[:5]) > 5
    assert [deal.action for deal in passed[:5]] == [deal.action for deal in built[:5]]
    assert len({card for deal in passed[:15] for card in deal.action.cards}) == 75
    assert tree.analysis().rounds > 2


@pytest.mark.parametrize("afterstates", [False, True])
@pytest.mark.parametrize("rounds", [1, 2])
def test_the_model_is_shown_nothing_beyond_the_rounds_allowed(rounds, afterstates):
    calls = []
    bot = puct(
        recording(fixed({0: 4}), calls), simulations=400, rounds=rounds, afterstates=afterstates
    )
    assert bot.analyse(OPENING).rounds == rounds
    observations, masks = map(np.concatenate, zip(*calls, strict=True))
    seen = parts(observations, layout="full")
    assert seen["draw_pile"].sum(1).min() == 80 - 5 * rounds
    assert (masks.any(1) == (seen["phase"][:, 0] == 0)).all()
    assert masks.any(1).all() != afterstates


def test_wins_are_counted_from_the_mover():
    def next_seat_wins(observations, masks):
        return np.zeros(masks.shape), np.tile([0, 1, 0], (len(masks), 1))

    state = ft.Game(3, seed=1).state  # after any bid seat 1 moves, and seat 2 is next
    assert {move.wins for move in puct(next_seat_wins, simulations=1).analyse(state).moves[:3]} >= {
        (0, 0, 1)
    }


def test_a_full_tree_stops_growing_and_the_search_goes_on():
    tree = ft.SearchTree(OPENING, puct(memory_mb=1))
    tree.run(3000)
    nodes = tree.nodes
    tree.run(1000)
    assert (tree.nodes, sum(node.visits for node in tree.children())) == (nodes, 4000)


@pytest.mark.parametrize("root", ROOTS)
def test_the_explorer_shows_steps_and_says_why_it_chose(root):
    explorer = Explorer(BUILDING, puct(by_score, root=root, **COMPACT))
    for _ in range(40):
        explorer.handle({"do": "simulate"})
        assert explorer.view().tree.steps["Select"].startswith("It goes")
    assert explorer.view().tree.columns[0].title.endswith("to build")
    tree, path, kinds = explorer.tree, (), []
    while "build" not in kinds:
        assert tree.state_at(path) == BUILDING
        path, kinds = (node := tree.children(path)[0]).path, [*kinds, node.kind]
    assert kinds == ["step"] * 3 + ["build"]
    assert tree.state_at(path) == BUILDING.apply(node.action)


def test_it_plays_in_the_arena_and_a_changed_model_is_not_resumed(tmp_path):
    bot = pickle.loads(pickle.dumps(puct(by_score, simulations=16, **COMPACT)))
    assert "model=by_score" in str(bot)
    assert ft.match(bot, "random", deals=2, jobs=1, progress=False).bots[0].win_share == 1
    options = {"deals": 1, "jobs": 1, "progress": False, "out": tmp_path / "match.jsonl"}
    ft.match(puct(fixed({0: 1}), simulations=1), "random", **options)
    with pytest.raises(ValueError, match=r"changed|code|edit"):
        ft.match(puct(fixed({0: 2}), simulations=1), "random", **options)


@pytest.mark.parametrize(
    "wrapped",
    [
        lambda model: model,
        lambda model: np.vectorize(model, signature="(n,o),(n,a)->(n,a),(n,p)"),
    ],
    ids=["plain", "inside a library's object"],
)
def test_a_retrained_policy_is_not_resumed(wrapped, tmp_path):
    def play(seed):
        logits = np.random.default_rng(seed).random(315)
        model = wrapped(lambda _, masks: (masks * logits, np.ones((len(masks), 2))))
        options = {"deals": 1, "jobs": 1, "out": tmp_path / "games", "progress": False}
        return ft.match(rl.policy_bot(model), "random", **options).bots[0].mean_margin

    assert play(0) == play(0)
    with pytest.raises(ValueError, match="has been edited"):
        play(1)


def test_no_margin_is_printed_that_the_model_did_not_give():
    analysis = ft.analyse(OPENING, ft.bot("puct:simulations=4", model=uniform))
    assert not analysis.has_margins
    assert "+0.0" not in repr(analysis)


FAULTS = {
    r"logits must have the shape \(\d+, 315\)": lambda logits, wins: (logits[:, :80], wins),
    r"wins must have the shape \(\d+, 2\)": lambda logits, wins: (logits, wins[:, 0]),
    "logits have NaN": lambda logits, wins: (logits * np.nan, wins),
    r"logits have \+inf": lambda logits, wins: (logits + np.inf, wins),
    "-inf for every legal action": lambda logits, wins: (logits - np.inf, wins),
    "from 0 to 1, but row 0 has NaN": lambda logits, wins: (logits, wins * np.nan),
    "from 0 to 1, but row 0 has -0.5": lambda logits, wins: (logits, -wins),
    "must return a pair": lambda logits, wins: logits,
    "array of numbers": lambda logits, wins: ("many", wins),
}
USES = {
    "policy": lambda model: rl.policy_bot(model).choose(OPENING),
    "puct": lambda model: puct(model).choose(OPENING),
    "self_play": lambda model: rl.self_play(model, 3, progress=False),
}


@pytest.mark.parametrize("use", USES)
@pytest.mark.parametrize("cause", FAULTS)
def test_a_faulty_answer_is_named(cause, use):
    with pytest.raises(ValueError, match=cause):
        USES[use](lambda *batch: FAULTS[cause](*uniform(*batch)))


@pytest.mark.parametrize("error", [KeyError, KeyboardInterrupt])
@pytest.mark.parametrize("root", ROOTS)
def test_a_models_exception_passes_through_and_the_tree_goes_on(root, error):
    calls = []

    def model(*batch):
        if len(calls) % 3 == 2:
            raise error
        return uniform(*batch)

    tree = ft.SearchTree(OPENING, puct(recording(model, calls), root=root))
    for _ in range(50):
        with pytest.raises(error):
            tree.run(100)
    assert sum(node.visits for node in tree.children()) == tree.simulations > 90
    with pytest.raises(error):
        USES["self_play"](recording(model, calls))


@pytest.mark.parametrize(
    ("spec", "options", "cause"),
    [
        ("puct", {}, "needs a model"),
        ("puct:model=mine.pt", {}, "a model is a function"),
        ("puct:root=gumble", {"model": uniform}, "gumbel"),
        ("puct:threads=2", {"model": uniform}, "no option 'threads'"),
    ],
)
def test_bad_options_are_named(spec, options, cause):
    with pytest.raises(ValueError, match=cause):
        ft.bot(spec, **options)


@pytest.mark.parametrize("state", [OPENING, BUILDING], ids=["bid", "build"])
def test_explanations_and_comparisons_take_it(state):
    bot, other = puct(by_score, **COMPACT), list(state.legal_actions())[-1]
    assert ft.explain(state, spec=bot).action == bot.choose(state)
    assert ft.explain(state, other, bot).action == other
    assert len(ft.compare(state, bot, "greedy").analyses) == 2
