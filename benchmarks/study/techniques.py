"""What each technique adds"""

from .lab import Lab, elo, margin, table

# The option that switches it off, and the players, budget and games at which it has most to show.
TECHNIQUES = {
    "Priors": ("prior_samples=0.01", 2, "seconds=0.002", 1000),
    "Common random numbers": ("shared_deals=false", 2, "seconds=0.002", 2000),
    "Transpositions": ("transpositions=false", 4, "seconds=0.003", 1600),
    "The exact solver": ("solver=false", 2, "simulations=25", 3000),
    "Deepening": ("deepening=inf", 2, "seconds=0.03", 300),
    "Progressive widening": ("widening=inf", 2, "seconds=0.03", 300),
}


def softmax(lab: Lab) -> list[object]:
    """Its twin never surprises a bot, so both play among rivals who sometimes slip."""
    full, switch = "mcts:simulations=1", "temperature=0"
    one, other = (lab.match(bot, "strong", 4000, 4) for bot in (full, f"{full},{switch}"))
    gain = elo(one).minus(elo(other))
    name = "A softmax over rivals' bids"
    return [name, f"`{switch}`", f"`{full}`", 4, 2 * one.games, f"{gain:.0f}", ""]


def run(lab: Lab) -> str:
    rows = []
    for name, (switch, players, budget, games) in TECHNIQUES.items():
        full = f"mcts:{budget}"
        match = lab.match(full, f"{full},{switch}", games, players)
        gains = [f"{elo(match):.0f}", f"{margin(match):.2f}" if players == 2 else ""]
        rows.append([name, f"`{switch}`", f"`{full}`", players, match.games, *gains])
    head = ["Technique", "Switched off by", "Bot", "Players", "Games", "Elo added", "Points added"]
    return table(head, [*rows, softmax(lab)])
