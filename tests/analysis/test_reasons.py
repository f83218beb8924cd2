"""Every printed reason is true by the plain rules, and is about the tower that matters most."""

import dataclasses
import itertools
import re
from pathlib import Path

import numpy as np
import pytest
from claim_terms import FalseClaim
from claims import Checker

import fivetowers as ft
from fivetowers._analysis.explain import Explainer
from fivetowers._analysis.history import moves_of
from fivetowers._analysis.reasons import alternatives

NAMES = ["Ann", "Bo", "Cy", "Di", "Ed"]
POWERS = ["tree", "scrap", "sand", "pairs"]
QUICK = "mcts:simulations=8"


def decisions(stride):
    """Of games for 2 to 5, half with every power and half with some, and with a few wild moves."""
    for seed in itertools.count():
        rng, player = np.random.default_rng(seed), ft.bot("casual", seed=seed)
        powers = [power for power in POWERS if seed // 4 % 2 == seed % 2 or rng.random() < 0.5]
        game = ft.Game(2 + seed % 4, seed, powers)
        while (state := game.state).phase != "over":
            if (
                rng.integers(stride) == 0
                and len(list(itertools.islice(state.legal_actions(), 2))) > 1
            ):
                yield state, rng
            game.play(state.random_action(rng) if rng.random() < 0.05 else player.choose(state))


def reason_for(state, analysis, move=None):
    reasoner = Explainer(state, NAMES[: state.players], ft.evaluator()).reasoner
    return reasoner.reason(move or analysis.moves[0], analysis)


def checker_of(state, analysis, reason):
    ranked = {move.action: (move.win, move.margin) for move in analysis.moves}
    figures = {"best": ranked[reason.advice], "other": ranked.get(reason.alternative)}

    def evaluate(position):
        wins, margins = ft.evaluator().evaluate_many([ft.State.from_dict(position)])
        return wins[0, state.to_move], margins[0, state.to_move]

    figures |= {"evaluate": evaluate, "estimated": reason.futures[0].is_estimate}
    figures["ranked"] = len(analysis.moves)
    lines = [future.text for future in reason.futures]
    names = NAMES[: state.players]
    return Checker(state.to_dict(), names, lines, figures | {"proven": analysis.proven})


def checked(state, analysis, move=None):
    reason = reason_for(state, analysis, move)
    try:
        checker = checker_of(state, analysis, reason)
        checker.check(reason.text)
        if reason.alternative:
            checker.check_label(reason.label)
        checker.check_lights(reason.cards)
        checker.check_pictures(map(dataclasses.asdict, reason.futures))
    except FalseClaim as error:
        lines = [reason.text, *(future.text for future in reason.futures), state.to_dict()]
        error.add_note("\n".join(map(str, lines)))
        raise
    return reason


@pytest.mark.parametrize(
    ("count", "stride"),
    [(60, 6), pytest.param(2000, 2, marks=[pytest.mark.release, pytest.mark.timeout(1800)])],
)
def test_no_claim_is_false(count, stride):
    without_fact, false = 0, []
    for state, rng in itertools.islice(decisions(stride), count):
        analysis = ft.analyse(state, QUICK)
        try:
            without_fact += checked(state, analysis).fact is None
            checked(state, analysis, rng.choice(analysis.moves[1:] or analysis.moves))
        except FalseClaim as error:
            false.append("\n".join([str(error), *error.__notes__]))
    assert not false, "\n\n".join(false)
    assert without_fact < count / 6


def quoted(game, index):
    """A position of one of two real games, whose reasons once were false."""
    path = Path(__file__).parents[1] / "cases" / f"{game}-game.json"
    return moves_of(ft.Game.load(path))[index].before


def told(game, index, *moves):
    return told_of(quoted(game, index), *moves)


def told_of(state, advice, alternative=None):
    """The checked reason for this advice, however the search happens to rank it."""
    analysis = ft.analyse(state, "mcts:simulations=50")
    moves = {move.action: move for move in analysis.moves}
    best = moves.pop(state.parse(advice))
    analysis = dataclasses.replace(analysis, moves=(best, *moves.values()))
    other = moves[state.parse(alternative)] if alternative else None
    reason = checked(state, analysis, other)
    return reason, checker_of(state, analysis, reason)


def test_a_bid_is_shown_with_the_build_that_tempts():
    reason, _ = told("table", 42, "pass", "bid 1")
    assert "Bidding 1 and taking candy 4 would score 4 points more now, but" in reason.text


def test_what_both_moves_do_is_no_reason_for_one():
    reason, _ = told("table", 9, "bid 4", "bid 5")
    assert reason.fact.strength == "forced"
    assert reason.sentences[1].startswith("Every build for a bid of 5 would leave candy 1 on top")


def test_every_is_not_said_of_more_builds_than_were_gone_through(monkeypatch):
    monkeypatch.setattr(alternatives, "MOST_BUILDS", 1)
    assert "Every" not in told("table", 9, "bid 4", "bid 5")[0].text


def test_doubling_is_worth_the_towers_cards():
    assert "doubling its 8 cards for 8 extra points" in told("table", 65, "bid 4")[0].text


def test_a_card_that_is_not_in_sight_is_said_to_be_still_to_come():
    reason, _ = told("table", 14, "bid 1", "pass")
    assert "scary 4 ready to pair with candy 4, which is still to come" in reason.text


def test_a_tear_down_says_what_it_uncovers_and_what_then_fits():
    reason, _ = told("study", 23, "tear tree2, place tree11, place tree1, place tree9")
    assert reason.sentences[-1] == "Tearing down tree 2 uncovers tree 8, so that tree 11 fits."


@pytest.mark.parametrize(
    ("index", "advice", "words"),
    [
        (
            10,
            "bid 5",
            "sand 7 is optional, and a fine point: it changes your final lead by about 1",
        ),
        (13, "bid 3", "candy 4 costs 3 points now, but should leave you about"),
        (17, "bid 2", "better off in the end: it makes room for 11 of the 12 scrap cards"),
    ],
)
def test_a_tear_down_that_the_build_does_not_need_says_what_it_is_worth(index, advice, words):
    assert words in told("study", index, advice)[0].text


@pytest.mark.parametrize(
    "case",
    [
        ("table", 9, "bid 4", "bid 5"),
        ("table", 14, "bid 1", "pass"),
        ("table", 42, "pass", "bid 1"),
        ("table", 65, "bid 4"),
        ("study", 9, "bid 4", "bid 3"),
        ("study", 10, "bid 5"),
        ("study", 13, "bid 3"),
        ("study", 17, "bid 2"),
        ("study", 29, "bid 4"),
    ],
)
def test_the_checker_refuses_any_changed_number_or_suit(case):
    reason, checker = told(*case)
    swaps = {"candy": "tree", "more": "less", "less": "more", "your": "their", "probably": "surely"}
    swaps |= dict.fromkeys(["scary", "tree", "scrap", "sand"], "candy")
    words = list(re.finditer(rf"\b(\d+|{'|'.join(swaps)})\b", reason.text))
    assert len(words) > 5
    for word in words:
        wrong = swaps.get(word[0]) or str(int(word[0]) + 1)
        with pytest.raises(FalseClaim):
            checker.check(reason.text[: word.start()] + wrong + reason.text[word.end() :])
    with pytest.raises(FalseClaim, match="cannot read"):
        checker.check(f"{reason.text} It is a fine move.")


def test_the_checker_refuses_every_for_what_only_one_build_does():
    reason, checker = told("table", 42, "pass", "bid 1")
    overstated = re.sub("Bidding 1 .* but", "Every build for a bid of 1 would", reason.text)
    with pytest.raises(FalseClaim, match="leave candy 4 on top"):
        checker.check(overstated)


def test_the_checker_refuses_another_stacking_for_a_recovered_card():
    you = {"towers": {"candy": [4]}}
    position = {"powers": ["scrap"], "players": [you, {}], "display": ["candy10", "scrap5"]}
    state = ft.State.from_dict(position | {"bids": [2, 0]})
    steps = "tear candy4, place candy10, place scrap5"
    reason, checker = told_of(state, steps, f"{steps}, recover candy4")
    assert reason.label == "Recovering candy 4"
    assert "The other build, recovering candy 4, would" in reason.text
    with pytest.raises(FalseClaim, match="stacking"):
        checker.check(reason.text.replace("recovering candy 4", "stacking the cards another way"))


def test_a_tear_down_that_uncovers_a_low_card_says_what_lies_beneath():
    you = {"towers": {"candy": [14, 2, 9]}}
    position = {"powers": [], "players": [you, {}], "display": ["tree15"], "bids": [1, 0]}
    reason, _ = told_of(ft.State.from_dict(position), "tear candy9, place tree15")
    assert "a later round can then reach candy 14 and make room for 12 of the 13" in reason.text


def test_a_bid_that_changes_nothing_says_that_no_higher_one_is_legal():
    you = {"towers": {"candy": [0], "tree": [0]}}
    display = ["candy15", "candy14", "tree15", "tree14", "sand15"]
    state = ft.State.from_dict({"powers": [], "players": [you, {}], "display": display})
    assert "with 5, and you cannot bid more, so" in told_of(state, "bid 1")[0].text


def test_bids_that_are_both_outbid_are_told_apart_by_what_they_risk():
    you = {"towers": {"candy": [0], "tree": [0], "scary": [15]}}
    display = ["candy15", "candy14", "tree15", "scary14", "scary13"]
    state = ft.State.from_dict({"powers": [], "players": [you, {}], "display": display})
    _, lesson, plan = told_of(state, "bid 2", "bid 1")[0].sentences
    assert "with 5, and you cannot bid more, so your bid matters only if they pass" in lesson
    assert plan.endswith("build scary 14 and scary 13.")


def test_an_eight_is_torn_down_to_come_back_on_top():
    position = {"powers": ["scrap"], "players": [{"towers": {"scary": [8]}}, {}], "bids": [1, 0]}
    state = ft.State.from_dict(position | {"display": ["scary10", "tree15"]})
    reason, _ = told_of(state, "tear scary8, place scary10", "place tree15")
    assert reason.text.endswith("can put scary 8 back on top, where it takes any card.")


def test_a_higher_bid_is_not_blamed_for_what_the_advised_one_would_build_too():
    display = ["candy15", "scary2", "scary3", "scary9", "tree3"]
    state = ft.State.from_dict({"powers": POWERS, "players": [{}, {}], "display": display})
    reason, checker = told_of(state, "bid 3", "bid 4")
    assert reason.sentences[1].startswith("These cards are a mixed blessing: winning them with")
    blame = "Bidding 4 as shown would leave scary 9 on top"
    with pytest.raises(FalseClaim, match="the plan does that too"):
        checker.spares(blame, "build candy 15, scary 9 and tree 3")


def test_every_new_pair_is_named():
    you = {"towers": {"candy": [15, 14]}}
    position = {"powers": ["pairs"], "players": [you, {}], "bids": [2, 0]}
    state = ft.State.from_dict(position | {"display": ["scary15", "scary14", "tree14", "sand14"]})
    reason, checker = told_of(state, "place scary15, place scary14", "place sand14, place tree14")
    both = "pair your candy and scary 15s and 14s, for 3 points a pair"
    assert both in reason.text
    with pytest.raises(FalseClaim):
        checker.check(
            reason.text.replace(both, "pair scary 14 and candy 14 in your towers, for 3 points")
        )


def test_every_cap_is_named_with_the_cards_that_it_shuts_out():
    you = {"towers": {"candy": [3], "scary": [2]}}
    display = ["candy0", "scary0", "tree15", "sand15"]
    position = {"powers": [], "players": [you, {}], "display": display, "bids": [2, 0]}
    moves = "place tree15, place sand15", "place candy0, place scary0"
    reason, checker = told_of(ft.State.from_dict(position), *moves)
    assert "cap your candy and scary towers, shutting out 5 cards still to come" in reason.text
    with pytest.raises(FalseClaim):
        checker.check(re.sub("and scary towers(.*?) 5", r"tower\1 3", reason.text))


def test_a_few_cards_of_room_are_named_with_what_makes_them_count():
    reason, checker = told("table", 42, "pass", "bid 1")
    assert "shutting out candy 8, candy 7 and candy 5, which are still to come" in reason.text
    assert reason.text.endswith("would count twice under a later candy 0.")
    with pytest.raises(FalseClaim):
        checker.check(reason.text.replace("candy 8, ", ""))
    with pytest.raises(FalseClaim, match="cannot read"):
        checker.check(f"{reason.text} Your extra room is expected to earn back the 4 points.")


def test_a_bid_names_its_steps_in_an_order_that_can_be_played():
    you = {"towers": {"sand": [9, 3]}}
    display = ["sand4", "scrap14", "sand1"]
    position = {"powers": ["scrap"], "players": [you, {}], "display": display}
    state = ft.State.from_dict(position | {"starter": 1, "bids": [2]})
    _, checker = told_of(state, "bid 3")
    start = "tear down sand 3, then build sand 4"
    checker.stood(f"{start} and scrap 14, then recover sand 3, then build sand 1")
    with pytest.raises(FalseClaim, match="fits not"):
        checker.stood(f"{start}, sand 1 and scrap 14, then recover sand 3")
    with pytest.raises(FalseClaim, match="follows no scrap card"):
        checker.stood(f"{start}, then recover sand 3, then build sand 1 and scrap 14")


def test_more_cards_to_come_than_the_draw_pile_holds_are_said_to_include_the_discards():
    position = {"powers": [], "players": [{}, {}], "display": ["tree0", "sand15"], "bids": [1, 0]}
    position["discard"] = ft.State.from_dict(position).draw_pile
    reason, checker = told_of(ft.State.from_dict(position), "place sand15", "place tree0")
    assert "15 cards still to come (with the discards)" in reason.text
    with pytest.raises(FalseClaim, match="draw pile"):
        checker.check(reason.text.replace(" (with the discards)", ""))


def test_the_alternative_differs_in_the_one_thing_that_the_reason_names():
    you = {"towers": {"scrap": [14, 3]}}
    display = ["candy15", "tree15", "scary14"]
    position = {"powers": [], "players": [you, {}], "display": display, "bids": [3, 0]}
    state = ft.State.from_dict(position)
    reason, _ = told_of(state, "tear scrap3, place candy15, place scary14, place tree15")
    assert reason.label == "Keeping scrap 3"
    assert reason.futures[0].holdings[0].removed == ["tore down scrap 3"]


def test_a_pass_that_ends_the_bidding_makes_its_winner_certain():
    position = {"powers": [], "players": [{}, {}], "display": ["tree15", "sand15"], "bids": [1]}
    reason, _ = told_of(ft.State.from_dict(position), "pass")
    assert reason.futures[0].text.startswith("Pass: Ann would win the bidding with 1, and probably")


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


def test_a_reason_is_nearly_always_about_the_tower_that_matters_most():
    builds = (state for state, _ in decisions(1) if state.phase == "build")
    is_largest = []
    for state in itertools.islice(builds, 20):
        reason = reason_for(state, ft.analyse(state, "expectimax:rounds=1"))
        if reason.fact:
            ours, theirs = state.apply(reason.advice), state.apply(reason.alternative)
            gains = gains_by_swapping(ours, theirs, state.to_move, state.to_move)
            assert gains[reason.fact.tower.suit] > 0
            is_largest.append(reason.fact.tower.suit == max(gains, key=gains.get))
    assert sum(is_largest) >= 16


def test_proven_results_are_called_so():
    def explained(mine, theirs, display):
        players = [{"towers": {"candy": mine}}, {"towers": {"candy": theirs}}]
        position = {"powers": [], "players": players, "display": display, "cycle": 2}
        position["discard"] = ft.State.from_dict(position).draw_pile
        return ft.explain(ft.State.from_dict(position)).text

    assert "a proven win" in explained([9], [12], ["candy3"])
    assert "a proven tie" in explained([9], [12, 11], ["candy3"])
    assert "the game is lost" in explained([9], [12, 11, 10], ["candy3"])
