"""A position as plain data for `static/seats.js` and `static/market.js` to draw."""

from collections.abc import Mapping, Sequence
from typing import Any, TypeAlias

from .._analysis.history import Transition
from .._names import split_card
from .._rules.actions import Build, Step
from .._rules.records import ScoreParts
from .._rules.state import State

View: TypeAlias = dict[str, Any]


def card_view(card: str) -> View:
    """A card."""
    suit, value = split_card(card)
    return {"suit": suit, "value": value}


def board_view(state: State, names: Sequence[str]) -> View:
    """Everything that lies on the table."""
    return {
        "seats": [_seat_view(state, seat, name) for seat, name in enumerate(names)],
        "display": [card_view(card) for card in state.display],
        "discard": [card_view(card) for card in state.discard],
        "cards_left": len(state.draw_pile),
        "cycle": state.cycle,
        "powers": list(state.powers),
        "house": list(state.house),
    }


def holdings_view(
    towers: Mapping[str, Sequence[int]],
    rubble: Sequence[str],
    parts: ScoreParts,
    powers: Sequence[str],
) -> View:
    """The part of a seat that a build changes."""
    return {
        "towers": [
            {
                "suit": suit,
                "cards": [{"suit": suit, "value": value} for value in values],
                "targets": [],
            }
            for suit, values in towers.items()
        ],
        "rubble": [card_view(card) for card in rubble],
        "score": sum(parts),
        "parts": {
            name: points
            for name, points in parts._asdict().items()
            if name != "pairs" or name in powers
        },
    }


def added_cards(seat: View, steps: Sequence[Step]) -> dict[int, View]:
    """The cards that `steps` have put in a seat's towers, by the index of their step."""
    added: dict[int, View] = {}
    for tower in seat["towers"]:
        inward = list(tower["cards"])
        for index, step in reversed(list(enumerate(steps))):
            if step.kind in ("place", "recover") and split_card(step.card)[0] == tower["suit"]:
                added[index] = inward.pop(0 if step.beneath else -1)
    return added


def mark_last_build(board: View, moves: Sequence[Transition]) -> None:
    for before, action, _ in reversed(moves):
        if isinstance(action, Build):
            for card in added_cards(board["seats"][before.to_move], action.steps).values():
                card["fresh"] = True
            return


def _seat_view(state: State, seat: int, name: str) -> View:
    turn = (seat - state.starter) % state.players
    bid = state.bids[turn] if turn < len(state.bids) else None
    over = state.phase == "over"
    return {
        "seat": seat,
        "name": name,
        "to_move": seat == state.to_move,
        "starter": turn == 0 and not over,
        "bid": bid,
        "leading": bool(bid) and bid == max(state.bids),
        "won": over and seat in state.winners(),
        **holdings_view(
            state.towers(seat), state.rubble(seat), state.score_parts(seat), state.powers
        ),
    }
