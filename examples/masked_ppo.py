"""Stable-Baselines3's masked PPO, trained against `greedy` through the PettingZoo environment.

It needs `pip install pettingzoo sb3-contrib`.
"""

import argparse
from typing import Any

import gymnasium
import numpy as np
import torch
from sb3_contrib import MaskablePPO

import fivetowers as ft
from fivetowers import rl
from fivetowers.pettingzoo import env


class AgainstGreedy(gymnasium.Env):
    """Seat 0 of the table, as an environment for one agent."""

    def __init__(self) -> None:
        self.table = env(bots={1: "greedy"}, observation="compact")
        self.observation_space = self.table.observation_space("player_0")["observation"]
        self.action_space = self.table.action_space("player_0")

    def reset(self, *, seed: int | None = None, options: Any = None) -> tuple[np.ndarray, dict]:
        super().reset(seed=seed)
        self.table.reset(seed=seed)
        self.seen = self.table.observe("player_0")
        return self.seen["observation"], {}

    def step(self, action: int) -> tuple[np.ndarray, float, bool, bool, dict]:
        lead = self.lead()
        self.table.step(action)
        self.seen, win, ended, truncated, info = self.table.last()
        # A beginner never beats `greedy`, so the win alone would teach it nothing.
        return self.seen["observation"], win + (self.lead() - lead) / 20, ended, truncated, info

    def action_masks(self) -> np.ndarray:
        return self.seen["action_mask"].astype(bool)

    def lead(self) -> int:
        mine, theirs = self.table.game.state.scores()
        return mine - theirs


def train(steps: int) -> ft.Bot:
    learner = MaskablePPO("MlpPolicy", AgainstGreedy(), batch_size=256, n_epochs=4, seed=1)
    policy = learner.learn(steps).policy

    @torch.inference_mode()
    def ppo(observations: np.ndarray, masks: np.ndarray) -> tuple[torch.Tensor, None]:
        rows = torch.as_tensor(observations, device=policy.device)
        return policy.get_distribution(rows, masks).distribution.logits.cpu(), None

    return rl.policy_bot(ppo, observation="compact")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--steps", type=int, default=100_000, help="of training")
    torch.set_num_threads(1)  # the network is too small to gain from more
    bot = train(parser.parse_args().steps)
    for rival in ("random", "greedy"):
        print(ft.match(bot, rival, deals=50, jobs=1))
