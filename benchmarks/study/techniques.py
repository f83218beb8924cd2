"""What each technique adds"""

from .lab import Lab, points, table

# The option that switches it off, and the players and budget at which it has most to show.
TECHNIQUES = {
    "Priors": ("prior_samples=0", 2, "simulations=50"),
    "Common random numbers": ("shared_deals=false", 2, "simulations=200"),
    "Deepening": ("deepening=inf", 2, "simulations=1000"),
    "Softmax rivals": ("temperature=0", 4, "simulations=100"),
}


def run(lab: Lab) -> str:
    rows = []
    for name, (switch, players, budget) in TECHNIQUES.items():
        full, without = lab.losses([f"mcts:{budget}", f"mcts:{budget},{switch}"], players)
        saved = f"{points(without - full):.2f}"
        rows.append([name, f"`{switch}`", f"`mcts:{budget}`", players, saved])
    return table(["Technique", "Switched off by", "Bot", "Players", "Points saved"], rows)
