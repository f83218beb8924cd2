"""The luck of a game's deals, which is the control variate of a match."""

import numpy as np

from ..._analysis.history import moves_of
from ..._planning.evaluator import Evaluator, weights_digest
from ..._planning.luck import luck_of_deals
from ..._rules.actions import Deal
from ..._rules.deck import derived_seed
from ..._rules.game import Game
from ..._rules.state import State
from ..results.records import GameRecord

SAMPLES = 24  # other deals that each real one is set against


def with_luck(record: GameRecord, game: Game, evaluator: Evaluator | None) -> GameRecord:
    if evaluator is None:
        return record
    deals = [(m.before, m.after) for m in moves_of(game) if isinstance(m.action, Deal)]
    luck = luck_of_deals(evaluator, deals, SAMPLES, derived_seed("luck", game.seed))
    wins, margins = ([round(figure, 6) for figure in figures] for figures in luck)
    return record._replace(win_luck=wins, margin_luck=margins)


def fingerprint(evaluator: Evaluator, start: State) -> str:
    """Tells evaluators apart in a results file. That of the shipped network is empty."""
    if digest := weights_digest(evaluator, start.players):
        return "" if digest == weights_digest("network", start.players) else digest
    if isinstance(evaluator.source, str):
        return evaluator.source
    # A user's model is known by its answers, as its code does not show what it has learned.
    rng, states = np.random.default_rng(0), [start]
    while states[-1].phase != "over":
        states.append(states[-1].apply(states[-1].random_action(rng)))
    answers = evaluator.evaluate_many([state for state in states if state.phase == "deal"])
    return f"{derived_seed(*np.round(np.multiply(answers, 1e4)).astype(int).flat):x}"
