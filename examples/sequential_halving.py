"""A new search in Python: sequential halving over the shortlist.

Every move still in the race gets the same sampled deals. The worse half then drops out, and the
rest get twice as many.
"""

import numpy as np

import fivetowers as ft


class SequentialHalving:
    def __init__(self, seed: int = 0, width: int = 4, samples: int = 8) -> None:
        self.width, self.samples = width, samples
        self.rng, self.judge = np.random.default_rng(seed), ft.evaluator()

    def choose(self, state: ft.State) -> ft.Action:
        return self.analyse(state).moves[0].action

    def analyse(self, state: ft.State) -> ft.Analysis:
        race, samples = ft.shortlist(state, self.width), self.samples
        dropped: list[ft.RankedMove] = []
        while True:
            seeds = self.rng.integers(2**63, size=samples)
            moves = [self.sample(state, action, seeds) for action in race]
            # A little of the margin keeps the bot playing well once the result is settled.
            moves.sort(key=lambda move: move.win + 0.002 * move.margin, reverse=True)
            if len(moves) <= 2:
                ranked = (*moves, *dropped)
                return ft.Analysis(ranked, sum(move.visits for move in ranked), rounds=2)
            half = (len(moves) + 1) // 2
            race, dropped = [move.action for move in moves[:half]], moves[half:] + dropped
            samples *= 2

    def sample(self, state: ft.State, action: ft.Action, seeds: np.ndarray) -> ft.RankedMove:
        """Finish the round as the evaluator would, deal, and evaluate the next round."""
        after = state.apply(action)
        while after.to_move is not None:
            after = after.apply(ft.shortlist(after, 1)[0])
        leaves = [after]
        if after.phase == "deal":
            leaves = [after.apply(after.random_action(np.random.default_rng(s))) for s in seeds]
        wins, margins = self.judge.evaluate_many(leaves)
        value = ft.Value(wins.mean(axis=0), margins.mean(axis=0))
        return ft.RankedMove.of(state, action, value, visits=len(leaves))


if __name__ == "__main__":
    print(ft.compare(ft.Game(seed=3).state, SequentialHalving(), "mcts:simulations=500"))
    print(ft.match(SequentialHalving, "greedy", deals=20, seed=2))
