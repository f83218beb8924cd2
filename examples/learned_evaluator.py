"""Train a scikit-learn model on self-play, and let it guide `mcts`."""

import numpy as np
from sklearn.neural_network import MLPRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from threadpoolctl import threadpool_limits

import fivetowers as ft

# The columns that sum up the game, the players and the towers. The others count single cards.
COLUMNS = [":" not in name for name in ft.observation_names(players=2)]
TEMPERATURE = 8  # points: a lead of this much wins about three games in four


class LearnedEvaluator:
    """Predicts the final margin of a game for two."""

    def __init__(self, games: int = 1000, seed: int = 1) -> None:
        data = ft.self_play("strong", games=games, players=2, seed=seed)
        # Results are mostly luck: without a strong L2 penalty, the network would overfit.
        network = MLPRegressor(
            hidden_layer_sizes=[32],
            alpha=30,
            early_stopping=True,
            n_iter_no_change=3,
            random_state=seed,
        )
        self.model = make_pipeline(StandardScaler(), network)
        with threadpool_limits(1):  # threads only slow down a network this small
            self.model.fit(data.observations[:, COLUMNS], data.margins)

    def evaluate_many(self, states: list[ft.State]) -> tuple[np.ndarray, np.ndarray]:
        views = np.concatenate([ft.observe(states, seat) for seat in (0, 1)])
        first, second = self.model.predict(views[:, COLUMNS]).reshape(2, -1)
        margins = np.stack([first - second, second - first], axis=1) / 2
        return 1 / (1 + np.exp(-margins / TEMPERATURE)), margins


if __name__ == "__main__":
    learner = ft.bot("mcts:simulations=20", evaluator=LearnedEvaluator())
    print(ft.match(learner, "greedy", deals=25, seed=2))
