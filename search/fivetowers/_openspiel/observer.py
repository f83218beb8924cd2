"""A state as a tensor. Seats are counted from the player who observes."""

import math
from typing import Protocol

import numpy as np

from .._names import CARD_NAMES, SUITS, card_number
from .._rules.state import PartialBuild, State
from .actions import HIGHEST_BID

TALLEST_TOWER = 21
_PHASES = ("deal", "bid", "build", "over")
_DONE_IN_A_BUILD = ("paid", "tore down", "placed", "sand on top", "sand beneath", "may recover")


class Observable(Protocol):
    """What is read of a `SpielState`, whose module imports this one."""

    position: State
    dealt: tuple[str, ...]
    build: PartialBuild | None

    def history_str(self) -> str: ...


class Observer:
    """`dict` has named views of `tensor`, as OpenSpiel asks."""

    def __init__(self, players: int, recalls: bool) -> None:
        self._recalls, cards = recalls, len(CARD_NAMES)
        shapes = {
            "towers": (players, len(SUITS), TALLEST_TOWER, 16),  # by depth from the top, one-hot
            "rubble": (players, cards),  # the piles hold counts
            "display": (cards,),
            "discard": (cards,),
            "draw_pile": (cards,),
            "bids": (players, HIGHEST_BID + 1),
            "starter": (players,),
            "to_move": (players,),
            "phase": (len(_PHASES),),
            "reshuffled": (1,),
            "owed": (HIGHEST_BID + 1,),
            "build": (len(_DONE_IN_A_BUILD),),
        }
        sizes = [math.prod(shape) for shape in shapes.values()]
        self.tensor = np.zeros(sum(sizes), np.float32)
        pieces = np.split(self.tensor, np.cumsum(sizes)[:-1])
        self.dict = {name: p.reshape(shapes[name]) for name, p in zip(shapes, pieces, strict=True)}

    def string_from(self, state: Observable, _player: int) -> str:
        return str(state.history_str() if self._recalls else state)

    def set_from(self, state: Observable, player: int) -> None:
        position, build, parts = state.position, state.build, self.dict
        self.tensor.fill(0)
        for place in range(position.players):
            seat = (player + place) % position.players
            building = build if seat == position.to_move else None
            towers = building.towers() if building else position.towers(seat)
            for suit, values in enumerate(towers.values()):
                parts["towers"][place, suit, range(len(values)), values[::-1]] = 1
            for card in building.rubble() if building else position.rubble(seat):
                parts["rubble"][place, card_number(card)] += 1
            if (turn := (seat - position.starter) % position.players) < len(position.bids):
                parts["bids"][place, position.bids[turn]] = 1
            parts["starter"][place] = seat == position.starter
            parts["to_move"][place] = seat == position.to_move
        paid = [step.card for step in build.steps if step.kind == "pay"] if build else []
        piles = {
            "display": build.display if build else [*position.display, *state.dealt],
            "discard": position.discard + paid,
            "draw_pile": position.draw_pile,
        }
        for name, cards in piles.items():
            np.add.at(parts[name], [card_number(card) for card in cards], 1)
        for number in map(card_number, state.dealt):
            parts["draw_pile" if parts["draw_pile"][number] else "discard"][number] -= 1
        parts["phase"][_PHASES.index(position.phase)] = 1
        parts["reshuffled"][0] = position.cycle == 2
        if build:
            kinds = {step.kind for step in build.steps}
            added = [s for s in build.steps if s.kind in ("place", "recover")]
            ends = {step.beneath for step in added if step.card.startswith("sand")}
            parts["owed"][build.owed] = 1
            parts["build"][:3] = [kind in kinds for kind in ("pay", "tear", "place")]
            parts["build"][3:] = [False in ends, True in ends, build.may_recover]
