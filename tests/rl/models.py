"""Small models that need no training."""

import numpy as np

import fivetowers as ft
from fivetowers import rl

COMPACT = {"observation": "compact", "afterstates": True}


PLAYERS_BY_SIZE = {
    sum(map(np.prod, rl.observation_shapes(players, layout).values())): players
    for players in range(2, 6)
    for layout in ("full", "compact")
}


def uniform(observations, masks):
    players = PLAYERS_BY_SIZE[observations.shape[1]]
    return np.zeros(masks.shape), np.full((len(masks), players), 1 / players)


def parts(observations, players=2, layout="compact"):
    shapes = rl.observation_shapes(players, layout)
    pieces = np.split(observations, np.cumsum([np.prod(s) for s in shapes.values()])[:-1], -1)
    rows = observations.shape[:-1]
    return {name: p.reshape(*rows, *shapes[name]) for name, p in zip(shapes, pieces, strict=True)}


def by_score(observations, masks):
    """For two players and the compact observation: whoever leads is likelier to win."""
    odds = np.exp(4 * observations[:, [180, 192]])
    return np.zeros(masks.shape), odds / odds.sum(1, keepdims=True)


def fixed(logits):
    """A model with the same logits, given by action number, in every position."""

    def model(observations, masks):
        table, wins = uniform(observations, masks)
        table[:, list(logits)] = list(logits.values())
        return table, wins

    return model


def recording(model, calls):
    def recorder(observations, masks):
        calls.append((observations, masks))
        return model(observations, masks)

    return recorder


def late_state(players, seed, cards_left):
    """The first bid of a round of the second pile, after random play."""
    game, rng = ft.Game(players, seed), np.random.default_rng(seed)
    while game.state.cycle == 1 or len(game.state.draw_pile) > cards_left:
        game.play(game.state.random_action(rng))
    return game.state
