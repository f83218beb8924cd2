"""Prints the games that today's seeded bots play, so that two platforms can be compared."""

from recording import Case, moves

GAMES = [
    *(Case("mcts:simulations=20", players) for players in range(2, 6)),
    Case("mcts:simulations=200", 2),
    Case("mcts:simulations=40,threads=2", 3, ()),
    Case("mcts:simulations=50,evaluator=rollouts", 2),
    Case("expectimax:rounds=2,samples=4", 4),
    Case("uct:simulations=500", 2),
    *(Case(f"level{level}", 2 + level % 4) for level in range(1, 11)),
]

if __name__ == "__main__":
    for case in GAMES:
        print(case, *moves(case), sep="\n  ")
