"""Users' bots and evaluators in `analyse`, `compare`, `explain` and the review."""

import pickle
import re

import pytest

import fivetowers as ft

STATE = ft.Game(seed=3).state


class Passer:
    def choose(self, state):
        return next(state.legal_actions())


class OnePly(Passer):
    def analyse(self, state):
        judge = ft.evaluator("heuristic")
        actions = ft.shortlist(state, evaluator=judge)
        moves = [ft.RankedMove.of(state, a, judge.evaluate(state.apply(a))) for a in actions]
        return ft.Analysis(tuple(moves))


def by_cards(state):
    lead = sum(map(len, state.towers(0).values())) - sum(map(len, state.towers(1).values()))
    chance = min(max(0.5 + lead / 100, 0), 1)
    return chance, 1 - chance


def test_a_bot_that_ranks_is_ranked_and_another_shows_its_move():
    comparison = ft.compare(STATE, OnePly(), Passer(), "random", "greedy")
    ranked, passer, _, greedy = comparison.analyses
    assert comparison.specs == ("OnePly", "Passer", "random", "greedy")
    assert [m.win for m in ranked.moves] == pytest.approx([m.win for m in greedy.moves])
    assert ([move.action for move in passer.moves], passer.has_figures) == ([ft.Bid(0)], False)
    assert "nan" not in f"{comparison!r} {passer!r}"
    assert len(comparison.to_frame()) == 6 + 1 + 1 + 6


@pytest.mark.parametrize(
    ("method", "answer", "message"),
    [
        ("choose", ft.Bid(9), "Wrong gave a move that cannot be played"),
        ("choose", None, "Wrong gave a move that cannot be played"),
        ("analyse", [ft.Bid(0)], "Wrong.analyse must return an Analysis"),
        ("analyse", ft.Analysis(()), "one RankedMove or more"),
    ],
)
def test_a_wrong_answer_names_its_bot(method, answer, message):
    wrong = type("Wrong", (Passer,), {method: lambda self, state: answer})
    with pytest.raises((TypeError, ValueError), match=message):
        ft.analyse(STATE, wrong())


def test_an_explanation_has_the_figures_of_its_bots_evaluator():
    why = ft.explain(STATE, spec="expectimax:rounds=1,evaluator=heuristic")
    judge = ft.evaluator("heuristic")
    passed = judge.evaluate(STATE.apply(ft.Bid(0)).apply(ft.Bid(0))).margins
    for seat in (0, 1):
        bids = [STATE.apply(ft.Bid(n * (1 - seat))).apply(ft.Bid(n * seat)) for n in range(1, 6)]
        best = max(judge.evaluate(won).margins[seat] for won in bids)
        assert why.display_worth[seat] == pytest.approx(best - passed[seat], abs=1e-3)
    assert why.unit == "points"


def test_an_evaluator_with_no_margins_is_explained_in_chances():
    why = ft.explain(STATE, spec=ft.bot("expectimax:rounds=1", evaluator=by_cards))
    assert (why.unit, why.display_worth) == ("percent", pytest.approx((5, 5), abs=1e-3))
    assert why.text.endswith(
        "to your candy tower; passing would score 8 points less now. "
        "Your bid also denies Seat 1 a likely 8 points."
    )


@pytest.mark.parametrize("bot", [Passer(), OnePly(), "random"])
def test_any_bots_move_can_be_explained(bot):
    assert ft.explain(STATE, spec=bot).action == ft.analyse(STATE, bot).moves[0].action


def test_the_figures_of_a_users_bot_are_not_mixed_with_the_networks():
    class Disguised(Passer):
        def analyse(self, state):
            return ft.analyse(state, "greedy")

    found, network = (ft.explain(STATE, ft.Bid(2), bot) for bot in (Disguised(), "strong"))
    assert found.display_worth == pytest.approx(network.display_worth, abs=1e-3)


def test_an_explanation_by_rollouts_does_not_follow_the_searchs_noise():
    specs = ["uct:simulations=50", "mcts:simulations=20,evaluator=rollouts,seed=1"]
    one, other = (ft.explain(STATE, ft.Bid(2), spec) for spec in specs)
    assert one.display_worth == pytest.approx(other.display_worth, abs=2)
    assert max(one.display_worth) < 12


def test_a_review_keeps_to_its_evaluator_and_can_be_stored():
    game = ft.Game(seed=3)
    for _ in range(4):
        game.play(Passer().choose(game.state))
    reviewer = ft.bot("mcts:simulations=5", evaluator=lambda state: by_cards(state))
    review = ft.review(game, reviewer, progress=False)
    assert [player.win.start for player in review.players] == [0.5, 0.5]
    assert pickle.loads(pickle.dumps(review)).to_html() == review.to_html()
    assert re.search("Show the answer.*[Pp]assing would.*<title>Pass: ", review.to_html())
