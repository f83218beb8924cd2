"""The exact solver, against brute force on the pure-Python rules."""

import itertools
import math
from fractions import Fraction

import pytest
from situations import HEAVY, POWERS, decisions, endgames, ending, first_bid

import fivetowers as ft
from fivetowers import reference
from fivetowers._search.endgame import solve_in_slices
from fivetowers._workers import to_the_end


def brute_force(position):
    """Each seat's (win, margin) with best play. Of bids that are as good, the lowest is made."""
    phase = reference.phase(position)
    if phase == "over":
        scores = reference.scores(position)
        return [
            (
                Fraction(score == max(scores), scores.count(max(scores))),
                score - max(scores[:seat] + scores[seat + 1 :]),
            )
            for seat, score in enumerate(scores)
        ]
    if phase == "deal":
        pile = reference.draw_pile(position) or position["discard"]
        deals = list(itertools.combinations(pile, min(5, len(pile))))
        values = [brute_force(reference.after_deal(position, deal)) for deal in deals]
        return [
            tuple(Fraction(sum(figures), len(deals)) for figures in zip(*seat, strict=True))
            for seat in zip(*values, strict=True)
        ]
    values = map(brute_force, choices_in(position))
    return max(values, key=lambda value: value[reference.to_move(position)])


def choices_in(position):
    if reference.phase(position) == "bid":
        return [reference.after_bid(position, bid) for bid in reference.legal_bids(position)]
    return reference.after_builds(position)


def assert_solved(state):
    analysis = ft.solve(state, seconds=600)
    assert analysis.proven
    values = {
        ft.State.from_dict(after): brute_force(after)[state.to_move]
        for after in choices_in(state.to_dict())
    }
    found = {state.apply(move.action): (move.win, move.margin) for move in analysis.moves}
    top = sorted(values.values(), reverse=True)[:100]
    assert list(found.values()) == [pytest.approx(value) for value in top]
    assert found == {after: pytest.approx(values[after]) for after in found}
    assert (analysis.legal_moves, analysis.cut_short) == (len(values), len(values) > 100)


@pytest.mark.parametrize("players", [2, 3, 4, 5])
@pytest.mark.parametrize("seed", range(4))
def test_last_rounds(players, seed):
    states = endgames(players, seed, [0])
    assert len(states) >= players
    for state in states:
        assert_solved(state)


def small_ending(display, draw, **towers):
    me = {"towers": {"candy": [12, 6], "scrap": [9], **towers}, "rubble": ["candy8"]}
    rival = {"towers": {"candy": [14], "scary": [13, 11, 0], "scrap": [3, 0]}}
    return ending([me, rival], display, draw)


def test_two_rounds():
    assert_solved(small_ending(["candy11", "scrap4", "tree2"], ["candy0", "scary6"], tree=[5]))


def test_every_build_is_ranked_before_the_last_round():
    bidding = small_ending(["candy11", "scrap4", "tree2"], ["candy0", "scary6"], tree=[5])
    state = bidding.apply(ft.Bid(2)).apply(ft.Bid(0))
    assert len(list(state.legal_actions())) > 8
    assert_solved(state)


def test_three_rounds_with_a_deal_left_to_chance():
    capped = {"tree": [0], "sand": [0], "scary": [0]}
    me = {"towers": {"candy": [12], **capped}}
    rival = {"towers": {"scrap": [9, 4, 0], "candy": [13]}}
    draw = ["candy0", "candy3", "candy14"]
    state = ending([me, rival], ["candy7"], [*draw, "scary1", "scary2", "scary3"])
    assert ft.solve(state).rounds == 3
    best = ft.solve(state).moves[0]
    assert (best.win, best.margin) == pytest.approx(brute_force(state.to_dict())[0])


def test_an_ending_in_the_first_pile_where_discards_would_bring_another_round():
    whole = ft.State.from_dict({"powers": [], "players": [{}, {}]}).draw_pile
    display = ["candy4", "candy9"]
    rest = [card for card in whole if card not in display]
    players = [{"rubble": rest[::2]}, {"rubble": rest[1::2]}]
    assert_solved(ft.State.from_dict({"powers": [], "players": players, "display": display}))


def as_last_round(state):
    position = state.to_dict()
    return ft.State.from_dict({**position, "cycle": 2, "discard": state.discard + state.draw_pile})


def test_the_last_builds_are_the_best_of_all_that_are_listed():
    builds = [s for seed in range(12) for s in decisions(2 + seed % 4, seed) if s.phase == "build"]
    for state in map(as_last_round, [*builds, HEAVY[1]]):
        seat = state.to_move
        scores = [state.apply(build).scores()[seat] for build in state.legal_actions()]
        ranked = [state.apply(move.action) for move in ft.solve(state, seconds=600).moves]
        assert [after.scores()[seat] for after in ranked] == sorted(scores, reverse=True)[:100]
        assert len(set(ranked)) == len(ranked)


def test_a_ranking_that_is_cut_short_says_so():
    state = as_last_round(HEAVY[1])
    listed, hurried = ft.solve(state, seconds=600), ft.solve(state, seconds=1e-6)
    assert (listed.cut_short, listed.true_top, listed.legal_moves) == (True, 100, 65_303)
    assert "the best 100 of 65,303 moves" in repr(listed)
    assert (hurried.cut_short, hurried.moves, hurried.legal_moves) == (True, listed.moves[:1], None)
    assert "the best move only" in repr(hurried)


def test_a_played_build_below_the_top_comes_after_it():
    state = as_last_round(HEAVY[1])
    played = next(state.legal_actions())
    analysis = to_the_end(solve_in_slices(state, 600, 0.02, played=played))
    assert (analysis.true_top, [move.action for move in analysis.moves[100:]]) == (100, [played])
    scores = state.apply(played).scores()
    assert analysis.moves[100].margin == scores[0] - scores[1]


def test_the_last_round_is_solved_however_many_builds_it_has():
    rubble = [f"{suit}{value}" for suit in ("candy", "scary") for value in range(1, 16)]
    scrap = ["scrap15", "scrap12", "scrap9", "scrap8", "scrap3"]
    for state in [*map(as_last_round, HEAVY), ending([{"rubble": rubble}, {}], scrap)]:
        assert ft.solve(state, seconds=1e-6).proven


def test_too_much_to_count_is_refused():
    with pytest.raises(ft.Unsolvable, match="too many deals"):
        ft.solve(first_bid())
    position = as_last_round(HEAVY[2]).to_dict()
    two_rounds = ft.State.from_dict({**position, "discard": position["discard"][5:]})
    with pytest.raises(ft.Unsolvable, match="in the time allowed"):
        ft.solve(two_rounds, seconds=0.01)
    with pytest.raises(ValueError, match="a deal is due"):
        ft.solve(ft.State(powers=POWERS))
    with pytest.raises(ValueError, match="seconds must be"):
        ft.solve(first_bid(), seconds=float("nan"))


def test_mcts_plays_proven_endings_and_says_so():
    states = [state for seed in range(6) for state in endgames(2, seed, range(6))]
    for state in states:
        analysis = ft.analyse(state, "mcts:simulations=100000")
        assert analysis.proven
        assert analysis.moves[0] == ft.solve(state, seconds=600).moves[0]
        assert repr(analysis).startswith("proven")
    assert {state.phase for state in states} == {"bid", "build"}


@pytest.mark.parametrize("players", [2, 4])
def test_pausing_after_every_step_changes_neither_the_answer_nor_the_steps(players):
    def answer(state, slice_seconds):
        slices = solve_in_slices(state, 600, slice_seconds, steps=400)
        try:
            return to_the_end(slices, lambda: pauses.append(slice_seconds)).moves
        except ft.Unsolvable:
            return None

    pauses, answers = [], []
    for seed in range(4):
        game, bot = ft.Game(players, seed), ft.bot("greedy")
        while (state := game.state).phase != "over":
            if state.cycle == 2 and len(state.draw_pile) <= 12:
                answers.append(answer(state, math.inf))
                assert answer(state, 0) == answers[-1]
            game.play(bot.choose(state))
    assert None in answers
    assert len(pauses) > 1000
    assert math.inf not in pauses
