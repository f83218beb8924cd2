"""A review's grades and accounts."""

import pickle
import threading
from html.parser import HTMLParser
from xml.etree import ElementTree

import numpy as np
import pytest

import fivetowers as ft
from fivetowers._analysis.history import moves_of
from fivetowers._analysis.review import reviewer
from fivetowers._bots.registry import watch

QUICK = "mcts:simulations=20"
NASTY = "<img src=x onerror=alert(1)>&\x07"


@pytest.fixture(autouse=True)
def _short_proofs(monkeypatch):
    monkeypatch.setattr(reviewer, "PROOF_SECONDS", 0.1)


def played(*specs, seed=1, moves=1000):
    game, bots = ft.Game(len(specs), seed), [ft.bot(spec) for spec in specs]
    while game.state.phase != "over" and len(game.history) < moves:
        game.play(bots[game.state.to_move].choose(game.state))
    return game


def last_round():
    """Seat 0 wins by taking one card, and loses by letting seat 1 have it."""
    players = [{"towers": {"candy": [9]}}, {"towers": {"candy": [12]}}]
    position = {"powers": [], "players": players, "display": ["candy3"], "cycle": 2}
    return ft.State.from_dict(position | {"discard": ft.State.from_dict(position).draw_pile})


@pytest.mark.parametrize("specs", [("strong", "random"), ("strong", "random", "casual", "random")])
def test_the_parts_add_up_to_the_result(specs):
    game = played(*specs)
    review = ft.review(game, QUICK, progress=False)
    scores, winners = game.state.scores(), game.state.winners()
    for seat, player in enumerate(review.players):
        margin = scores[seat] - max(scores[:seat] + scores[seat + 1 :])
        assert sum(player.margin) == pytest.approx(margin)
        assert player.win.result == pytest.approx((seat in winners) / len(winners))
        lost = sum(move.points_lost for move in review.moves if move.seat == seat)
        assert player.margin.own == pytest.approx(-lost)
        others = [move for move in review.moves if move.seat != seat]
        given = sum(move.played.margins[seat] - move.best.margins[seat] for move in others)
        assert player.margin.rivals == pytest.approx(given)
    assert review.players[1].margin.own < min(-20, review.players[0].margin.own)
    moves = [action for action in game.history if not isinstance(action, ft.Deal)]
    assert [move.action for move in review.moves] == moves
    assert review.to_frame()["move"].tolist() == list(map(str, moves))
    splits = review.split_frame()
    results = [part.result for player in review.players for part in (player.win, player.margin)]
    parts = splits.start + splits.luck + splits.skill + splits.error
    assert np.allclose([parts, splits.result], results)


@pytest.mark.parametrize("players", [2, 4])
def test_luck_comes_only_with_a_deal(players):
    game = ft.Game(start=ft.Game(players, seed=1).state, deals="manual")
    while game.state.display:
        game.play(ft.bot("casual").choose(game.state))
    review = ft.review(game, QUICK, progress=False)
    assert len(review.moves) >= players
    assert [player.margin.luck for player in review.players] == pytest.approx(
        [0] * players, abs=1e-3
    )


def test_luck_averages_zero_over_the_deals_even_if_the_evaluator_is_biased():
    def optimist(state):
        """It thinks seat 0 ever likelier to win, as the game goes on."""
        win = 0.9 if len(state.draw_pile) < 80 else 0.1
        return [win, 1 - win]

    judge, lucks = ft.bot("mcts", simulations=2, solver=False, evaluator=optimist), []
    for seed in range(5):
        review = ft.review(played("greedy", "greedy", seed=seed, moves=3), judge, progress=False)
        assert review.players[0].win.start == pytest.approx(0.1)
        assert review.players[0].win.result == pytest.approx(0.9)
        assert review.players[0].win[2:] == pytest.approx((0, 0, 0.8), abs=1e-6)  # nobody's skill
        lucks.append(review.players[0].win.luck)
    assert lucks == pytest.approx([0] * 5, abs=1e-6)


def test_a_better_deal_is_luckier():
    def luck_of(*cards):
        game = ft.Game(deals="manual")
        game.play(ft.Deal(cards))
        game.play(ft.Bid(0))
        return ft.review(game, QUICK, progress=False).players[0].margin.luck

    assert luck_of("candy15", "scary15", "tree15", "scrap15", "sand15") > 3
    assert luck_of("candy0", "scary0", "tree0", "scrap0", "sand0") < 0


def test_a_review_judges_bids_as_the_search_on_the_board_does():
    game = played(*["strong"] * 4, moves=2)
    [move] = ft.review(game, QUICK, progress=False).moves
    tree = watch(move.state, QUICK, move.action).conclude()
    assert move.analysis.softmax_rivals
    assert [each.wins for each in move.analysis.moves] == [each.wins for each in tree.moves]


def test_the_costliest_moments_are_the_worst_three():
    review = ft.review(played("expectimax:rounds=1", "random", moves=45), QUICK, progress=False)
    worst = review.costliest()
    assert [move.seat for move in worst] == [1, 1, 1]
    assert worst[0].win_lost == max(move.win_lost for move in review.moves)
    assert (review.costliest(0), review.costliest(1)) == ([], worst)
    assert review.game.history[worst[0].index] == worst[0].action


def test_a_proven_win_thrown_away_is_a_blunder():
    game = ft.Game(start=last_round())
    for text in ("pass", "bid 1", "place candy3"):
        game.play(game.state.parse(text))
    review = ft.review(game, QUICK, progress=False)
    assert [move.grade for move in review.moves] == ["blunder", "best", "best"]
    assert review.moves[0].analysis.proven
    assert tuple(review.players[0].win) == (1, 0, -1, 0, 0)
    assert tuple(review.players[1].win) == (0, 0, 0, 1, 0)


def test_a_review_repeats_and_pickles():
    game = played("greedy", "greedy", moves=12)
    one, other = (ft.review(game, QUICK, progress=False) for _ in range(2))
    assert one.players == other.players == pickle.loads(pickle.dumps(one)).players


class Tags(HTMLParser):
    def __init__(self, page):
        super().__init__()
        self.tags, self.text = set(), ""
        self.feed(page)

    def handle_starttag(self, tag, attributes):
        self.tags |= {tag, *(name for name, _ in attributes)}

    def handle_data(self, data):
        self.text += data


def test_the_page_stands_alone_and_names_stay_text(tmp_path):
    game = played("random", "random", moves=20)
    review = ft.review(game, QUICK, names=[NASTY, "Bo"], progress=False)
    review.save_html(tmp_path / "review.html")
    page = Tags((tmp_path / "review.html").read_text(encoding="utf-8"))
    assert {"svg", "table", "details"} <= page.tags
    assert not {"img", "script", "link", "src", "href", "onerror"} & page.tags
    assert NASTY[:-1] in page.text
    assert "Bo" in "".join(ElementTree.fromstring(review._repr_svg_()).itertext())


def test_progress_runs_to_the_end_and_a_review_can_be_stopped():
    game, shares = played("greedy", "greedy"), []
    list(reviewer.review_game(game, QUICK, on_progress=shares.append))
    assert shares == sorted(shares)
    assert shares[-1] == 1
    next(endless := reviewer.review_game(game, "mcts:seconds=1000"))
    endless.close()
    assert not [each for each in threading.enumerate() if each.name.startswith("fivetowers-work")]


def test_what_cannot_be_reviewed():
    with pytest.raises(ValueError, match="nobody has moved"):
        ft.review(ft.Game(), progress=False)
    with pytest.raises(TypeError, match="needs a Game"):
        ft.review(ft.State(), progress=False)
    with pytest.raises(ValueError, match="needs mcts"):
        ft.review(ft.Game(), "uct", progress=False)
    with pytest.raises(ValueError, match="list of 2 strings"):
        ft.review(ft.Game(), names="AB", progress=False)


def test_only_a_move_that_is_plainly_the_best_is_spared_its_search():
    def lead(state):
        best, second, *_ = ft.analyse(state, "mcts:rounds=1").moves
        return best.margin - second.margin

    bids = [move.before for move in moves_of(played("greedy", "greedy", moves=40))]
    choices = [s for s in bids if s.phase == "bid" and len(list(s.legal_actions())) > 1]
    start = max(choices, key=lead)
    best, *_, worst = ft.analyse(start, "mcts:simulations=600").moves
    spent = {}
    for move in (best, worst):
        game = ft.Game(start=start, seed=1)
        game.play(move.action)
        [reviewed] = ft.review(game, progress=False).moves
        spent[reviewed.grade] = reviewed.analysis.simulations
    assert 64 <= spent.pop("best") < 300
    assert list(spent.values()) == [600]
