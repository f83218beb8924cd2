"""`rollouts.pyx` has its own copy of the build rules. These hold it to the first."""

import pytest
from situations import POWERS, decisions, ending

import fivetowers as ft


def round_endings(state):
    if state.to_move is None:
        return {state}
    return set().union(*(round_endings(state.apply(action)) for action in state.legal_actions()))


@pytest.mark.parametrize("players", [2, 4])
@pytest.mark.parametrize("powers", [(), ("tree",), ("scrap",), ("sand",), POWERS])
def test_a_rollouts_rounds_are_legal(players, powers):
    reached, tried = [], 0

    def record(state):
        reached.append(state)
        return [1 / players] * players

    for seed in range(4 if len(powers) != 1 else 2):
        for state in decisions(players, seed, powers):
            if len(state.bids) == players - 2:
                # After one simulation, the next to last bid is made and the last is the rollout's.
                for number in range(12):
                    ft.analyse(state, ft.bot("uct", evaluator=record, simulations=1, seed=number))
                assert set(reached) <= round_endings(state)
                tried += len(set(reached))
                reached.clear()
    assert tried > (200 if len(powers) != 1 else 100)


def final_margins(state):
    if state.phase == "over":
        return {state.scores()[0] - state.scores()[1]}
    if state.phase == "deal":
        return final_margins(state.apply(ft.Deal(state.draw_pile)))
    return set().union(*map(final_margins, round_endings(state)))


def test_a_rollout_of_several_rounds_ends_as_the_rules_allow():
    """It remembers what fits from one round to the next."""
    me = {"towers": {"candy": [15, 14, 13, 12, 11], "scary": [0]}}
    rival = {"towers": {"candy": [6], "scary": [15, 14, 13]}}
    display = ["candy0", "candy1", "candy2", "candy3", "candy4"]
    state = ending([me, rival], display, ["candy10", "candy7", "scary6"])
    _, margins = ft.evaluator("rollouts").evaluate_many([state] * 20_000)
    reached, allowed = set(margins[:, 0].tolist()), final_margins(state)
    assert reached <= allowed
    assert len(reached) > len(allowed) / 2
