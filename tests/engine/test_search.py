"""The searches: what they look at, what they find, and how they stop."""

import _thread
import dataclasses
import math
import threading

import numpy as np
import pytest
from situations import decisions, endgames, ending, first_bid

import fivetowers as ft
from fivetowers._evaluation.answers import UsersModel
from fivetowers._evaluation.heuristic import Heuristic
from fivetowers._evaluation.leaf import LeafEvaluator
from fivetowers._evaluation.rollouts import Rollouts
from fivetowers._evaluation.users import UsersEvaluator
from fivetowers._planning.planner import Planner
from fivetowers._planning.playouts import play_samples
from fivetowers._search.guided import Guided
from fivetowers._search.mcts import Search
from fivetowers._search.uct import Uct
from fivetowers._settings import MctsSettings, UctSettings

SEARCHES = ["uct", "mcts", "expectimax"]


def without_solver(simulations, **options):
    return ft.bot("mcts", simulations=simulations, solver=False, **options)


@pytest.mark.parametrize("name", SEARCHES)
@pytest.mark.parametrize("players", [2, 4])
def test_an_analysis_ranks_every_legal_bid(name, players):
    state = first_bid(players)
    analysis = ft.analyse(state, f"{name}:simulations=600,seed=1")
    assert {move.action for move in analysis.moves} == set(state.legal_actions())
    assert analysis.moves[0].action == ft.bot(f"{name}:simulations=600,seed=1").choose(state)
    assert (analysis.simulations, analysis.proven) == (600, False)
    assert 0 < analysis.moves[0].error < 0.1
    assert 0.5 / players < analysis.moves[0].win < 2 / players  # a game's start is about even
    assert str(analysis.moves[0].action) in repr(analysis)


@pytest.mark.parametrize("name", ["mcts", "expectimax"])
def test_the_expected_line_is_legal_and_ends_the_round(name):
    for state in list(decisions(3, seed=2))[::7]:
        for move in ft.analyse(state, f"{name}:simulations=50").moves:
            after = state
            for action in move.line:
                after = after.apply(action)
            assert move.line[0] == move.action
            assert after.phase in ("deal", "over")


@pytest.mark.parametrize("name", ["uct", "mcts"])
def test_visits_add_up_to_the_simulations(name):
    analysis = ft.analyse(first_bid(), f"{name}:simulations=400,threads=2")
    assert sum(move.visits for move in analysis.moves) == analysis.simulations == 400


def test_a_longer_search_looks_further():
    assert ft.analyse(first_bid(), "uct:simulations=20000").rounds >= 3
    depths = [without_solver(count).analyse(first_bid()).rounds for count in (20, 300, 3000)]
    assert depths[0] == 2 < depths[1] < depths[2]
    assert without_solver(1000, deepening=math.inf).analyse(first_bid()).rounds == 2


def test_two_threads_look_as_far_as_one_with_all_of_their_simulations():
    one, two = (without_solver(400, threads=count).analyse(first_bid()) for count in (1, 2))
    assert one.rounds == two.rounds


@pytest.mark.parametrize("rounds", [1, 2, 4])
def test_expectimax_looks_as_far_as_it_is_told_and_gives_each_move_every_sample(rounds):
    analysis = ft.analyse(first_bid(), f"expectimax:rounds={rounds},samples=3")
    assert analysis.rounds == rounds
    assert {move.visits for move in analysis.moves} == {3 if rounds > 1 else 0}


def test_a_search_gives_up_points_now_to_win_in_the_next_round():
    # Capping at once is worth the most this round, but the last display would then be wasted.
    me = {"towers": {"candy": [15], "scary": [0], "tree": [0], "scrap": [0], "sand": [0]}}
    rival = {"towers": {"scary": [15, 14, 13, 12, 11, 10, 9, 7]}}
    state = ending([me, rival], ["candy1"], ["candy14", "candy13", "candy12", "candy11", "candy10"])
    best = ft.solve(state).moves[0]
    assert (best.action, best.win) == (ft.Bid(0), 1)
    for bot in (ft.bot("uct:simulations=20000"), ft.bot("expectimax"), without_solver(100)):
        assert bot.choose(state) == best.action


@pytest.mark.parametrize("players", [2, 3, 5])
def test_each_player_is_taken_to_play_for_themselves(players):
    """In the last round a search must find the solver's value, whoever's turn it is."""
    states = [state for seed in range(8) for state in endgames(players, seed, [0])]
    for state in states:
        exact = {move.action: move.win for move in ft.solve(state).moves}
        assert without_solver(5).analyse(state).moves[0].win == pytest.approx(max(exact.values()))
    assert len(states) > 15


def test_sampling_closes_in_on_the_exact_value():
    states = [state for seed in range(20) for state in endgames(2, seed, [6, 7])[:1]]
    exact = [ft.solve(state, seconds=600).moves[0].win for state in states]

    def mean_error(simulations):
        found = [without_solver(simulations).analyse(state).moves[0].win for state in states]
        return sum(abs(one - other) for one, other in zip(found, exact, strict=True)) / len(exact)

    assert mean_error(3000) < 0.02 < mean_error(1)


@pytest.mark.parametrize("name", SEARCHES)
def test_a_python_function_can_be_the_evaluator(name):
    seen = []

    def fond_of_exactly_two_cards(state):
        seen.append(state.phase)
        cards = sum(map(len, state.towers(0).values()))
        return (1, 0) if cards == 2 else (0, 1)

    position = {"powers": [], "players": [{}, {}], "starter": 1, "bids": [0]}
    display = ["candy3", "scary3", "tree3", "scrap3", "sand3"]
    state = ft.State.from_dict({**position, "display": display})
    budget = {"rounds": 1} if name == "expectimax" else {"simulations": 30 if name == "uct" else 1}
    bot = ft.bot(name, evaluator=fond_of_exactly_two_cards, **budget)
    assert bot.choose(state) == ft.Bid(2)
    assert set(seen) == {"deal"}


@pytest.mark.parametrize("name", SEARCHES)
@pytest.mark.parametrize("threads", [1, 2])
@pytest.mark.parametrize("answer", [(math.nan, 0), (2, 0), (1,), None, "no", ZeroDivisionError])
def test_a_faulty_evaluator_is_reported_and_leaves_the_bot_usable(name, threads, answer):
    calls = []

    def fails_once(state):
        calls.append(state)
        if len(calls) != 150:
            return 0.5, 0.5
        return 1 / 0 if answer is ZeroDivisionError else answer

    bot, state = ft.bot(name, evaluator=fails_once, simulations=160, threads=threads), first_bid()
    with pytest.raises((ValueError, ZeroDivisionError), match=r"2 numbers from 0 to 1|by zero"):
        bot.choose(state)
    assert bot.choose(state) in set(state.legal_actions())


@pytest.mark.parametrize(
    "new_search",
    [
        lambda: Uct(Rollouts(), 1, UctSettings()),
        lambda: Guided(Heuristic(), 1, MctsSettings()),
    ],
    ids=["uct", "mcts"],
)
def test_a_full_tree_stops_growing_and_the_search_goes_on(new_search):
    search = new_search()
    search.begin(first_bid(), 1)
    search.run(15_000, math.inf)
    nodes, before = search.tree.nodes, max(search.moves(), key=lambda move: move.visits)
    search.run(30_000, math.inf)
    after = next(move for move in search.moves() if move.action == before.action)
    assert search.tree.nodes == nodes < 2**20 / 128
    assert after.visits > 1.5 * before.visits
    assert after.error < before.error
    assert after.win == pytest.approx(before.win, abs=0.03)


def test_a_tree_serves_the_later_decisions_of_its_round_and_no_other():
    state, search = first_bid(), Guided(Heuristic(), 16, MctsSettings())
    search.begin(state, 1)
    search.run(500, math.inf)
    best = max(search.moves(), key=lambda move: move.visits)
    assert not search.stand_at(first_bid(seed=4).apply(ft.Bid(1)))
    assert search.stand_at(state.apply(best.action))
    assert sum(move.visits for move in search.moves()) == best.visits


@pytest.mark.parametrize("spec", ["uct", "mcts", "mcts:threads=2", "expectimax"])
def test_ctrl_c_stops_a_search_and_leaves_the_bot_usable(spec):
    bot = ft.bot(spec, seconds=100_000)
    timer = threading.Timer(0.1, _thread.interrupt_main)
    timer.start()
    with pytest.raises(KeyboardInterrupt):
        bot.analyse(first_bid())
    assert not [t for t in threading.enumerate() if t.name.startswith("fivetowers-search")]
    bot._driver.settings = dataclasses.replace(bot.settings, seconds=0.01)
    assert bot.choose(first_bid()) in set(first_bid().legal_actions())


@pytest.mark.parametrize("name", SEARCHES)
def test_the_clock_ends_a_search_that_has_simulations_to_spare(name):
    analysis = ft.analyse(first_bid(), f"{name}:seconds=0.02,simulations=1000000000")
    assert 1 <= analysis.simulations < 10**9


@pytest.mark.parametrize("name", ["uct:evaluator=heuristic", "mcts:deepening=2"])
@pytest.mark.parametrize("rounds", [1, 2, 3])
def test_no_simulation_looks_beyond_its_rounds(name, rounds):
    analyses = [
        ft.analyse(state, f"{name},simulations={3000 if 'uct' in name else 40},rounds={rounds}")
        for state in decisions(2, seed=1)
        if len(state.draw_pile) in (0, 5, 10, 40) and not state.bids
    ]
    assert max(analysis.rounds for analysis in analyses) == rounds
    assert all(1 <= analysis.mean_rounds <= analysis.rounds for analysis in analyses)


@pytest.mark.parametrize("rounds", [1, 2, 3])
def test_a_model_is_shown_no_position_beyond_the_rounds_and_its_evaluations_are_counted(rounds):
    state, piles = first_bid(), []

    def model(position):
        piles.append(len(position.draw_pile))
        return [0.5, 0.5]

    bot = ft.bot("mcts:simulations=12,deepening=1", rounds=rounds, evaluator=model)
    analysis = bot.analyse(state)
    assert min(piles) == len(state.draw_pile) - 5 * (rounds - 1)
    assert analysis.evaluations == len(piles)


def test_one_round_of_mcts_stops_even_before_a_forced_deal():
    states = [s for s in decisions(2, seed=1) if len(s.draw_pile) == 5 and s.phase == "bid"]
    assert states
    for state in states:
        piles = set()

        def model(position, piles=piles):
            piles.add(len(position.draw_pile))
            return [0.5, 0.5]

        ft.bot("mcts:rounds=1", evaluator=model).analyse(state)
        assert piles == {5}


def test_one_round_of_mcts_is_the_evaluator_alone():
    for state in list(decisions(2, seed=1))[::2]:
        is_next_deal_forced = 0 < len(state.draw_pile) <= 5  # which only expectimax plays
        if state.phase == "bid" and not is_next_deal_forced:
            specs = "mcts:rounds=1,width=8,solver=no", "expectimax:rounds=1"
            guided, plain = (ft.analyse(state, spec).moves for spec in specs)
            assert [move.wins for move in guided] == [move.wins for move in plain]


def test_the_mean_depth_counts_every_simulation():
    assert ft.analyse(first_bid(), "expectimax:rounds=3,samples=2").mean_rounds == 3
    assert ft.analyse(first_bid(), "mcts:simulations=20,deepening=inf").mean_rounds == 2
    deepened = ft.analyse(first_bid(), "mcts:simulations=60,deepening=8")
    assert 2 < deepened.mean_rounds < deepened.rounds


def test_a_bot_on_a_clock_answers_a_plain_choice_at_once_and_an_analysis_does_not():
    def lead(state):
        best, second, *_ = ft.analyse(state, "mcts:rounds=1").moves
        return best.margin - second.margin

    states = [s for s in decisions(2, seed=1) if s.phase == "bid" and len(s.draw_pile) > 20]
    choices = [state for state in states if len(list(state.legal_actions())) > 1]
    plain, close = max(choices, key=lead), min((s for s in choices if lead(s) > 0), key=lead)
    bot = ft.bot("mcts:seconds=1000,simulations=30")
    assert bot.choose(plain) == ft.analyse(plain, "mcts:simulations=300").moves[0].action
    assert bot.simulations == 0
    assert bot.analyse(plain).simulations == 30
    bot.choose(close)
    assert bot.simulations == 60


def test_a_bot_on_a_clock_searches_before_a_forced_deal_however_plain_the_choice_looks():
    states = [s for seed in range(8) for s in decisions(2, seed=seed) if s.cycle == 1]
    forced = [s for s in states if len(s.draw_pile) == 5 and len(list(s.legal_actions())) > 1]
    bot = ft.bot("mcts:seconds=1000,simulations=30")
    for state in forced:
        bot.choose(state)
    assert bot.simulations == 30 * len(forced) > 0


def test_a_bid_against_softmax_rivals_is_worth_what_it_gets_if_it_stands():
    told_apart = 0
    for state in decisions(4, seed=5):
        if state.phase == "bid":
            sure, soft, barely = (
                {
                    move.action: move
                    for move in ft.analyse(state, f"expectimax:rounds=1,temperature={each}").moves
                }
                for each in (0, 0.75, 1e-6)
            )
            for bid, move in soft.items():
                assert barely[bid].win == pytest.approx(sure[bid].win, abs=1e-4)
                assert len(state.bids) < 3 or move.wins == sure[bid].wins
            beaten = [bid for bid in sure if sure[bid].wins == sure[ft.Bid(0)].wins]
            told_apart += len({soft[bid].wins for bid in beaten}) > 1
    assert told_apart > 10


@pytest.mark.parametrize("players", [3, 5])
def test_the_planner_and_the_tree_expect_the_same_of_softmax_rivals(players):
    """A model that takes batches makes the planner weigh every bid, as the tree does."""

    class ByScore:
        def evaluate_many(self, states):
            odds = np.exp(np.array([state.scores() for state in states]) / 4)
            return odds / odds.sum(axis=1, keepdims=True), None

    by_score = ByScore()
    planner, differing = Planner(UsersEvaluator(UsersModel(by_score).ask), 0.002, 4), 0
    for state in [each for each in decisions(players, seed=1) if each.phase == "bid"]:
        soft, sure = (
            ft.analyse(state, ft.bot("expectimax", rounds=1, width=2, evaluator=by_score, **given))
            for given in ({"temperature": 4}, {})
        )
        [(wins, _)], _ = play_samples(planner, state, 1, 0, [0])
        assert wins[state.to_move] == pytest.approx(soft.moves[0].win, abs=1e-5)
        differing += abs(soft.moves[0].win - sure.moves[0].win) > 1e-3
    assert differing > 5


@pytest.mark.parametrize("players", [3, 4])
def test_the_move_ranked_first_was_searched_and_no_other_claims_an_error(players):
    bids = [state for state in decisions(players, seed=6) if state.phase == "bid"]
    for state in bids[::3]:
        moves = without_solver(150).analyse(state).moves
        assert moves[0].visits > 0
        assert all(math.isnan(move.error) for move in moves if not move.visits)


def test_an_analysis_knows_whether_its_rivals_chose_by_softmax():
    first = ft.Game(3, seed=1).state
    last = first.apply(ft.Bid(0)).apply(ft.Bid(0))
    assert without_solver(5).analyse(first).softmax_rivals
    assert not without_solver(5, temperature=0).analyse(first).softmax_rivals
    assert not without_solver(5).analyse(last).softmax_rivals
    assert not without_solver(5).analyse(ft.Game(2, seed=1).state).softmax_rivals


def test_a_search_that_leaves_out_a_step_fails():
    search = Search(Heuristic(), 1)
    search.begin(first_bid(), 1)
    with pytest.raises(NotImplementedError, match="Search leaves out the step choose_child"):
        search.run(1, math.inf)
    with pytest.raises(NotImplementedError, match="LeafEvaluator has no `evaluate`"):
        Guided(LeafEvaluator(), 1, MctsSettings()).begin(first_bid(), 1)


@pytest.mark.parametrize("name", SEARCHES)
@pytest.mark.parametrize("threads", [1, 2])
def test_the_chances_to_win_sum_to_1(name, threads):
    spec = f"{name}:evaluator=rollouts,simulations=50,threads={threads}"
    moves = ft.analyse(ft.Game(4, seed=7).state, spec).moves
    assert [sum(move.wins) for move in moves] == pytest.approx([1] * 6)
    assert all(move.win == move.wins[0] and min(move.wins) >= 0 for move in moves)


@pytest.mark.parametrize(
    ("name", "option"),
    [
        *[("uct", each) for each in ("exploration=2", "widening=inf", "build_widening=0.1")],
        *[("expectimax", each) for each in ("width=1", "margin_weight=0", "overlook=tree+tear")],
        ("expectimax", "temperature=1"),
        *[("mcts", each) for each in ("exploration=1", "prior_samples=0", "deepening=1")],
        *[("mcts", each) for each in ("width=1", "temperature=0", "solver=no")],
        *[("mcts", each) for each in ("margin_weight=0", "shared_deals=off")],
    ],
)
def test_each_setting_is_an_option_that_changes_the_search(name, option):
    usual, changed = ft.bot(f"{name}:simulations=60"), ft.bot(f"{name}:simulations=60,{option}")

    def findings(bot, state):
        return [(move.action, move.wins, move.visits) for move in bot.analyse(state).moves]

    assert any(findings(usual, each) != findings(changed, each) for each in decisions(3, seed=2))
    assert ft.bot(repr(changed)).options == changed.options


def test_a_forced_deal_replaces_the_prior_at_the_first_sample():
    state = next(s for s in decisions(2, seed=1) if len(s.draw_pile) == 5 and s.phase == "build")
    played_on = ft.analyse(state, "expectimax:rounds=2,samples=1,evaluator=heuristic").moves
    build, _deal = ft.SearchTree(state, "mcts:evaluator=heuristic").step().after
    assert state.cycle == 1
    assert build.value == pytest.approx(
        next(move.win for move in played_on if move.action == build.action), abs=1e-5
    )


def test_a_sample_does_not_stop_before_a_forced_deal():
    state = next(s for s in decisions(2, seed=1) if len(s.draw_pile) == 10)
    assert without_solver(1).analyse(state).rounds == 3
