"""Lessons 1 and 2: the game, and a first bot."""

from collections.abc import Callable, Iterator
from numbers import Real
from typing import Any

import numpy as np

from ..._arena.entrants.entrant import Entrant
from ..._arena.play.conditions import MOVE_LIMIT
from ..._names import split_card
from ..._rules.actions import Bid, Build
from ..._rules.errors import IllegalAction
from ..._rules.game import Game
from ..._rules.state import State
from ...reference import fits
from ..trials import Faults, call, compare, shown


def random_game(seed: int, players: int) -> Iterator[State]:
    """Every state, to the last."""
    rng, state = np.random.default_rng(seed), State(players)
    while state.phase != "over":
        yield (state := state.apply(state.random_action(rng)))


def best_build(answer: Any) -> Faults:
    mine = {"towers": {"candy": [14, 10], "scary": [13, 11]}}
    display = ["candy11", "scary3", "tree2", "scrap15", "sand7"]
    position = {"powers": ["scrap", "pairs"], "players": [mine, {}], "display": display}
    state = State.from_dict(position | {"bids": [2, 0]})
    best = max(state.apply(build).scores()[0] for build in state.legal_actions())
    if not isinstance(answer, str | Build):
        yield f"The answer is a build, or its text in quotes, not {shown(answer)}."
        return
    try:
        after = state.apply(state.parse(str(answer)))
    except IllegalAction as error:
        yield f"That is not a legal build: {error}."
        return
    hint = ""
    if not after.score_parts(0).pairs:
        hint = " Can candy 11 make a pair?"
    elif after.rubble(0):
        hint = " Must that card stay in the rubble?"
    if after.scores()[0] < best:
        yield f"That scores {after.scores()[0]}, and {best} is possible.{hint}"


def room(answer: Any) -> Faults:
    def counting(rule: Callable[[int, int], bool], empty: bool = True) -> Callable[..., int]:
        def count(state: State, seat: int) -> int:
            towers, pile = state.towers(seat), map(split_card, state.draw_pile)
            return sum(rule(v, towers[suit][-1]) if towers[suit] else empty for suit, v in pile)

        return count

    def describe(state: State, seat: int) -> str:
        return (
            f"For seat {seat} with {state.towers(seat)}, and {len(state.draw_pile)} cards to draw"
        )

    games = [list(random_game(seed, 2 + seed % 3))[::9] for seed in range(9)]
    inputs = [(state, seat) for game in games for state in game for seat in range(state.players)]
    mistakes = {
        "Any card starts an empty tower.": counting(fits, empty=False),
        "`fits` knows of the 8, the 9 and the 0.": counting(lambda value, top: value < top),
        "It is `fits(value, top)`, in that order.": counting(lambda value, top: fits(top, value)),
        "Nothing fits on a 0, not even a 9.": counting(lambda v, top: v == 9 or fits(v, top)),
    }
    yield from compare(answer, counting(fits), inputs, mistakes, describe=describe)


def games_needed(answer: Any) -> Faults:
    def agree(found: Any, right: float) -> bool:
        """It may be rounded, have 2 for 1.96, or have the exact variance p (1 - p) for 0.25."""
        least = right - 1.96**2  # with that variance, whatever the edge
        return isinstance(found, Real) and 0.99 * least - 1 <= float(found) <= 1.05 * right + 1

    edges = [(0.1,), (0.05,), *((edge / 1000,) for edge in range(3, 200, 7))]
    mistakes = {
        "That is the square root of the games.": lambda edge: 1.96 * 0.5 / edge,
        "That is four times too many. Set the half-width, 1.96 * 0.5 / sqrt(n), equal to the edge: "
        "not the whole width, and with 0.5 for one game's standard deviation.": (
            lambda edge: (1.96 / edge) ** 2
        ),
    }
    yield from compare(answer, lambda edge: (1.96 * 0.5 / edge) ** 2, edges, mistakes, agree=agree)


def careful_bot(answer: Any) -> Faults:
    wins = 0
    for number in range(60):
        game, seat = Game(2, seed=number // 2), number % 2
        mine = call(_made, answer, number, given="As the bot was made")
        while (mover := (state := game.state).to_move) is not None:
            if mover != seat:
                game.play(_grab(state))
                continue
            given = f"Asked for a {state.phase} in ft.State.from_dict({state.to_dict()})"
            action = call(lambda bot, state: bot.choose(state), mine, state, given=given)
            try:
                game.play(action)
            except IllegalAction as error:
                yield f"{given}, it chose {shown(action)}, which is illegal: {error}."
                return
        wins += game.state.winners() == [seat]
    if wins < 42:
        yield f"It won {wins} of 60 games against Grabber, and needs 42."


def _made(answer: Any, seed: int) -> Any:
    """As a match makes it: a class or a function gets the `seed` and `move_limit` it asks for."""
    entrant = Entrant.of(answer)
    return entrant.fresh(seed, MOVE_LIMIT) if entrant.is_factory else answer


def _grab(state: State) -> Bid | Build:
    """The lesson's own bot."""
    actions: list[Any] = list(state.legal_actions())
    if state.phase == "bid":
        return Bid(max((bid.amount for bid in actions if bid.amount <= 3), default=0))
    best: Build = max(actions, key=lambda b: state.apply(b).scores()[state.to_move or 0])
    return best
