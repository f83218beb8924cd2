"""Many rounds: Monte Carlo tree search, expectimax and the exact solver."""
