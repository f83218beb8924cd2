"""AlphaZero for two players, from random weights. It needs PyTorch, and uses a GPU if there is one.

`python alphazero.py --out run` keeps its checkpoint and its curve in the folder `run`, and goes on
from there if it was stopped.
"""

import argparse
import math
from collections import deque
from pathlib import Path

import numpy as np
import torch
from matplotlib.figure import Figure
from torch import Tensor, nn
from torch.nn.functional import cross_entropy, mse_loss

import fivetowers as ft
from fivetowers import rl

DEVICE = torch.accelerator.current_accelerator(check_available=True) or "cpu"
SEARCH = {"observation": "compact", "afterstates": True}
SIZES = {name: math.prod(shape) for name, shape in rl.observation_shapes(2, "compact").items()}
GAMES_A_STEP, SIMULATIONS, TD_LAMBDA, LEARNING_RATE, BATCH = 128, 12, 0.85, 0.003, 256


class Network(nn.Module):
    """All towers share one layer, and both players another. It forecasts the final scores."""

    def __init__(self, width: int = 96) -> None:
        super().__init__()
        self.tower = nn.Linear(SIZES["towers"] // 10, 24)
        own, shared = (SIZES["players"] + SIZES["offers"]) // 2, SIZES["game"] + SIZES["build"]
        self.player = nn.Linear(5 * 24 + own + shared, width)
        self.table = nn.Linear(2 * width, width)
        self.policy = nn.Linear(width, len(rl.ACTIONS))
        self.own_gain, self.table_gains = nn.Linear(width, 1), nn.Linear(width, 2)

    def forward(self, observations: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        towers, players, offers, game, _, build = observations.split(list(SIZES.values()), 1)
        towers = self.tower(towers.reshape(-1, self.tower.in_features)).relu()
        own = [part.reshape(len(game), 2, -1) for part in (towers, players, offers)]
        shared = torch.cat([game, build], 1)[:, None].expand(-1, 2, -1)
        each = self.player(torch.cat([*own, shared], 2)).relu()
        table = self.table(each.flatten(1)).relu()
        # The scores so far are in the observation, so only the points to come need learning.
        scores = 32 * own[1][:, :, 0] + 16 * (
            self.own_gain(each)[:, :, 0] + self.table_gains(table)
        )
        # A lead drifts with the root of the rounds left. Column 7 is 1 / (1 + rounds left).
        return self.policy(table), scores, (scores * game[:, 7:8].sqrt() / 2.2).softmax(1)

    @torch.inference_mode()
    def predict(self, observations: np.ndarray, _masks: np.ndarray) -> tuple[Tensor, Tensor]:
        logits, _, wins = self(torch.from_numpy(observations).to(self.table.weight.device))
        return logits.cpu(), wins.cpu()


@torch.no_grad()
def play(network: Network, seed: int) -> list[Tensor]:
    """Observations, masks, and the targets for the policy and for the scores."""
    data = rl.self_play(network.predict, GAMES_A_STEP, 2, SIMULATIONS, 256, seed, False, **SEARCH)
    forecasts = network(torch.from_numpy(data.observations).to(DEVICE))[1].cpu()
    targets = data.returns(TD_LAMBDA, forecasts, data.scores)
    arrays = data.observations, data.masks, data.policies, targets
    return [torch.from_numpy(array).to(DEVICE) for array in arrays]


def learn(network: Network, optimiser: torch.optim.Optimizer, replay: deque[list[Tensor]]) -> None:
    columns = [torch.cat(parts) for parts in zip(*replay, strict=True)]
    for rows in torch.randint(len(columns[0]), (2 * len(replay[-1][0]) // BATCH, BATCH)):
        observations, masks, policies, targets = (column[rows] for column in columns)
        logits, scores, _ = network(observations)
        loss = cross_entropy(logits.masked_fill(~masks, -1e4), policies)
        optimiser.zero_grad()
        (loss + 0.05 * mse_loss(scores, targets)).backward()
        optimiser.step()


def level_of(bot: ft.Bot, guess: float, deals: int, seed: int) -> float:
    """Play the nearest rung of the ladder, on which a level more wins five games in eight."""
    rung = min(max(round(guess), 1), 11)
    result = ft.match(bot, f"level{rung}", deals=deals, seed=seed, jobs=1, progress=False)
    wins = (result.bots[0].win_share * result.games + 0.5) / (result.games + 1)
    return max(rung + math.log(wins / (1 - wins)) / math.log(5 / 3), 0)


def plot(curve: list[tuple[int, float]], greedy: float, path: Path) -> None:
    axes = Figure(figsize=(6, 3.6), layout="constrained").subplots()
    axes.plot(*zip(*curve, strict=True), marker="o", label="the policy, with no search")
    axes.axhline(greedy, color="grey", linestyle="--", label="greedy")
    axes.set(xlabel="Games of self-play", ylabel="Level on the ladder", ylim=(-0.3, 12.3))
    axes.set_yticks(range(13))
    axes.grid(alpha=0.3)
    axes.legend(loc="lower right")
    axes.figure.savefig(path, dpi=150)


def train(out: Path, games: int, deals: int) -> Network:
    torch.manual_seed(0)
    network, curve, replay = Network().to(DEVICE), [], deque(maxlen=4)
    optimiser = torch.optim.AdamW(network.parameters(), fused=True)
    if (checkpoint := out / "checkpoint.pt").exists():
        weights, moments, curve = torch.load(checkpoint, DEVICE)
        network.load_state_dict(weights)
        optimiser.load_state_dict(moments)
    out.mkdir(parents=True, exist_ok=True)
    policy = rl.policy_bot(network.predict, observation="compact")
    greedy = level_of(ft.bot("greedy"), 4, 4 * deals, seed=0)
    for played in range((curve[-1][0] if curve else 0), games, GAMES_A_STEP):
        optimiser.param_groups[0]["lr"] = LEARNING_RATE * min(1, 1.5 * (1 - played / games))
        replay.append(play(network, seed=played))
        learn(network, optimiser, replay)
        played += GAMES_A_STEP
        if played in (128, 512) or played % 1024 == 0 or played >= games:
            curve.append((played, level_of(policy, curve[-1][1] if curve else 1, deals, played)))
            print(f"After {played:,} games the policy is at level {curve[-1][1]:.1f}", flush=True)
            torch.save((network.state_dict(), optimiser.state_dict(), curve), out / "new.pt")
            (out / "new.pt").replace(checkpoint)
            plot(curve, greedy, out / "curve.png")
    return network


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--out", type=Path, default=Path("alphazero"), help="the run's folder")
    parser.add_argument("--games", type=int, default=10_240, help="of self-play, in all")
    parser.add_argument("--deals", type=int, default=50, help="for each match that measures it")
    torch.set_num_threads(1)  # the network is too small to gain from more
    arguments = parser.parse_args()
    trained = train(arguments.out, arguments.games, arguments.deals)
    searcher = ft.bot("puct:simulations=16", model=trained.predict, **SEARCH)
    print(ft.match(searcher, "greedy", deals=arguments.deals, jobs=1))
