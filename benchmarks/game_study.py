"""Endgames against the exact solver, and the game itself: its branching, luck and powers.

The same command resumes the study. Run nothing else meanwhile.
"""

from study.endgames import endgames
from study.game import game
from study.lab import run_study

if __name__ == "__main__":
    run_study(__doc__, [endgames, game])
