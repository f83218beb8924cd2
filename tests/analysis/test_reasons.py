"""A reason is true: it is the largest difference that the evaluator sees, and favours the move."""

import re

import pytest

import fivetowers as ft
from fivetowers._analysis.explain import Explainer

NAMES = ["Ann", "Bo", "Cy", "Di"]
CARD = re.compile(r"(candy|scary|tree|scrap|sand) (\d+)")
SUIT = re.compile(r"candy|scary|tree|scrap|sand")


def decisions(players, count):
    player, seed = ft.bot("casual"), 0
    while count > 0:
        game, seed = ft.Game(players, seed), seed + 1
        while (state := game.state).phase != "over":
            analysis = ft.analyse(state, "expectimax:rounds=1")
            if len(analysis.moves) > 1:
                count -= 1
                yield state, analysis
            game.play(player.choose(state))


def gains_by_swapping(one, other, seat, buyer):
    """By suit: what `seat` loses if only that tower of the buyer's is as in `other`."""
    gains, judge = {}, ft.evaluator()
    for suit in one.towers(buyer):
        worths = []
        for base, source in ((one, other), (other, one)):
            position = base.to_dict()
            player = position["players"][buyer]
            player["towers"][suit] = source.towers(buyer)[suit]
            player["rubble"] = [c for c in base.rubble(buyer) if not c.startswith(suit)]
            player["rubble"] += [c for c in source.rubble(buyer) if c.startswith(suit)]
            position["discard"] = [c for c in base.discard if not c.startswith(suit)]
            position["discard"] += [c for c in source.discard if c.startswith(suit)]
            wins, margins = judge.evaluate_many([base, ft.State.from_dict(position)])
            worths.append([1, -1] @ (wins + 0.002 * margins)[:, seat])
        gains[suit] = (worths[0] - worths[1]) / 2
    return gains


@pytest.mark.parametrize(
    ("players", "count"),
    [
        (2, 100),
        pytest.param(2, 600, marks=pytest.mark.release),
        pytest.param(4, 400, marks=pytest.mark.release),
    ],
)
def test_reasons_name_the_largest_part_in_few_words(players, count):
    checked = vague = 0
    for state, analysis in decisions(players, count):
        reasoner = Explainer(state, NAMES[:players], ft.evaluator()).reasoner
        reason = reasoner.reason(best := analysis.moves[0], analysis)
        order, why = reason.text.split(". ")
        assert len(re.findall(r"(?<!id )(?<!id of )\b\d+", CARD.sub("", reason.text))) <= 3, (
            reason.text
        )
        assert all(
            f"{suit}{value}" in ft.State(players).draw_pile for suit, value in CARD.findall(why)
        )
        shown = {*state.display, *state.rubble(state.to_move)}
        shown |= {f"{s}{v}" for s, tower in state.towers(state.to_move).items() for v in tower}
        assert {f"{suit}{value}" for suit, value in CARD.findall(order)} <= shown
        if placed := re.search(r"lets you (?:build|recover) (\w+ \d+)", why):
            assert placed[1] in order, reason.text
        vague += "better placed" in why or "no better than" in why
        other = next((m for m in analysis.moves if m.action == reason.alternative), None)
        if other is None:
            continue
        ours, theirs = reasoner.ending(best), reasoner.ending(other)
        is_close = best.win - other.win < 0.01 and best.margin - other.margin < 0.75
        assert ("close call" in reason.text) == is_close
        if ours.buyer == theirs.buyer is not None and (suit := SUIT.search(why)):
            gains = gains_by_swapping(ours.after, theirs.after, state.to_move, ours.buyer)
            assert 0 < gains[suit[0]] == pytest.approx(max(gains.values()), abs=1e-6), reason.text
            checked += 1
        if points := re.search(r"(\d+) points?", why):
            assert int(points[1]) > 0
    assert checked > count / 4
    assert vague < count / 10


def test_proven_results_are_called_so():
    def explained(mine, theirs, display):
        players = [{"towers": {"candy": mine}}, {"towers": {"candy": theirs}}]
        position = {"powers": [], "players": players, "display": display, "cycle": 2}
        position["discard"] = ft.State.from_dict(position).draw_pile
        return ft.explain(ft.State.from_dict(position)).text

    assert "a proven win" in explained([9], [12], ["candy3"])
    assert "a proven tie" in explained([9], [12, 11], ["candy3"])
    assert "the game is lost" in explained([9], [12, 11, 10], ["candy3"])
