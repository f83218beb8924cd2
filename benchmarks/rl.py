"""`fivetowers.rl` against PettingZoo and mctx, and its example. Needs the group `learning`."""

import itertools
import runpy
import time
from pathlib import Path
from typing import Any

import numpy as np
from lab import aec_rate
from report import report, run_parts
from speed import Rate, compare
from strength import RESULTS, match

import fivetowers as ft
from fivetowers import rl

BATCH, SIMULATIONS, STEPS = 256, 32, 100


class Trivial:
    """A model that costs next to nothing, and notes the size of each batch."""

    def __init__(self, players: int = 2) -> None:
        self.logits = np.zeros((BATCH, len(rl.ACTIONS)), np.float32)
        self.wins = np.full((BATCH, players), 1 / players, np.float32)
        self.sizes: list[int] = []

    def __call__(self, _observations: np.ndarray, masks: np.ndarray) -> tuple[np.ndarray, ...]:
        self.sizes.append(len(masks))
        return self.logits[: len(masks)], self.wins[: len(masks)]


def random_policy(_observations: np.ndarray, masks: np.ndarray, rng: Any) -> np.ndarray:
    legal, rows = np.flatnonzero(masks), len(rl.ACTIONS) * np.arange(len(masks) + 1)
    firsts = np.searchsorted(legal, rows)
    return legal[firsts[:-1] + (rng.random(len(masks)) * np.diff(firsts)).astype(int)] - rows[:-1]


def vector_rate(observation: str) -> Rate:
    """As for the peer, reading the observations and choosing random actions are on the clock."""

    def rate(seed: int) -> float:
        rng, started = np.random.default_rng(seed), time.perf_counter()
        games = rl.VectorGames(BATCH, seed=seed, observation=observation)
        for _ in range(STEPS):
            games.step(random_policy(games.observations, games.masks, rng))
        return BATCH * STEPS / (time.perf_counter() - started)

    return rate


def steps() -> None:
    from fivetowers.pettingzoo import env

    for observation in ("full", "compact"):
        name = f"steps of {BATCH} VectorGames against our PettingZoo environment, {observation}"
        compare(name, vector_rate(observation), aec_rate(env(observation=observation)), 10)


def self_play_rate(observation: str) -> Rate:
    def rate(seed: int) -> float:
        started = time.perf_counter()
        data = rl.self_play(
            Trivial(), BATCH, 2, SIMULATIONS, BATCH, seed, False, observation=observation
        )
        return len(data) * SIMULATIONS / (time.perf_counter() - started)

    return rate


def mctx_rate(game: str, moves: int = 5) -> Rate:
    """Self-play by Gumbel's root on the CPU, compiled beforehand, with a model of zeros."""
    import jax
    import jax.numpy as jnp
    import mctx
    import pgx

    jax.config.update("jax_platforms", "cpu")
    table, zeros = pgx.make(game), jnp.zeros(BATCH)

    def step(states: Any, actions: Any, key: Any) -> Any:
        return jax.vmap(table.step)(states, actions, jax.random.split(key, BATCH))

    def logits_of(states: Any) -> Any:
        return jnp.where(states.legal_action_mask, 0.0, jnp.finfo(jnp.float32).min)

    def expand(_parameters: None, key: Any, actions: Any, states: Any) -> Any:
        after, movers = step(states, actions, key), states.current_player
        sign = jnp.where(after.current_player == movers, 1.0, -1.0)
        rewards, discounts = after.rewards[jnp.arange(BATCH), movers], sign * ~after.terminated
        return mctx.RecurrentFnOutput(
            reward=rewards, discount=discounts, prior_logits=logits_of(after), value=zeros
        ), after

    @jax.jit
    def move(states: Any, key: Any) -> Any:
        search_key, chance_key = jax.random.split(key)
        root = mctx.RootFnOutput(prior_logits=logits_of(states), value=zeros, embedding=states)
        found = mctx.gumbel_muzero_policy(
            None, search_key, root, expand, SIMULATIONS, ~states.legal_action_mask
        )
        return step(states, found.action, chance_key), found.action_weights

    begin = jax.jit(lambda key: jax.vmap(table.init)(jax.random.split(key, BATCH)))

    def rate(seed: int) -> float:
        first, *keys = jax.random.split(jax.random.key(seed), 1 + moves)
        states, _ = jax.block_until_ready(move(begin(first), first))
        started = time.perf_counter()
        for key in keys:
            states, _ = jax.block_until_ready(move(states, key))
        return moves * BATCH * SIMULATIONS / (time.perf_counter() - started)

    return rate


def simulations() -> None:
    """Backgammon is Pgx's nearest game: two players, chance, and a turn that is made in steps."""
    peer = mctx_rate("backgammon")
    for observation in ("full", "compact"):
        name = f"simulations of self-play against mctx on Pgx's backgammon, {observation}"
        compare(name, self_play_rate(observation), peer, 2)
    name = "the same against Pgx's connect_four, a far simpler game, full"
    compare(name, self_play_rate("full"), mctx_rate("connect_four"))


def batches() -> None:
    for players, games in ((2, BATCH), (2, BATCH + 44), (2, 1000), (5, BATCH)):
        model = Trivial(players)
        rl.self_play(model, games, players, SIMULATIONS, BATCH, 1, False, observation="compact")
        share = np.mean(model.sizes) / BATCH
        name = f"the mean batch, in {games} games for {players}"
        report(name, f"{share:.0%} of {BATCH}", "at least 70%", share >= 0.7)


def example() -> None:
    """It trains into `results/alphazero`, unless it has done so before."""
    import torch

    torch.set_num_threads(1)
    names = runpy.run_path(str(Path(__file__).parents[1] / "examples" / "alphazero.py"))
    model = names["train"](RESULTS / "alphazero", games=10_240, deals=50).predict
    bots = [rl.policy_bot(model, observation="compact")]
    bots += [ft.bot("puct", simulations=n, model=model, **names["SEARCH"]) for n in (8, 64, 512)]
    match([bots[0], "greedy"], 400, 0.5, jobs=1)
    losses = [ft.suite_loss(bot, progress=False) for bot in bots]
    for fewer, more in itertools.pairwise(losses):
        report("on the suite", repr(more))
        report("against the bot before", repr(more - fewer), "below 0", (more - fewer).high < 0)
    for fewer, more, games in zip(bots, bots[1:], (600, 200, 60), strict=False):
        match([more, fewer], games, 0.5, luck=True)


if __name__ == "__main__":
    run_parts(__doc__, {part.__name__: part for part in (steps, simulations, batches, example)})
