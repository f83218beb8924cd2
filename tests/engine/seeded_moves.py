"""Prints the games that seeded bots play, so that two platforms can be compared."""

from situations import play_out

import fivetowers as ft

# No budget is a time, so the moves are the same at every run.
GAMES = [
    *(("mcts:simulations=20", players) for players in range(2, 6)),
    ("mcts:simulations=200", 2),
    ("mcts:simulations=40,threads=2", 3),
    ("mcts:simulations=50,evaluator=rollouts", 2),
    ("expectimax:rounds=2,samples=4", 4),
    ("uct:simulations=500", 2),
    *((f"level{level}", 2 + level % 4) for level in range(1, 11)),
]

if __name__ == "__main__":
    for seed, (spec, players) in enumerate(GAMES):
        game = play_out(ft.Game(players, seed), ft.bot(spec, seed=5))
        moves = [action for action in game.history if not isinstance(action, ft.Deal)]
        print(f"{spec}, {players} players", *moves, sep="\n  ")
