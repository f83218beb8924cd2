"""What each technique adds"""

from typing import Any

from fivetowers._bots.searchers import MctsBot, Tuning

from .lab import Lab, elo, margin, table

NEVER = 1e9
SURE = {"doubt": 0}
# How it is switched off, and the players, budget and games at which it has most to show.
TECHNIQUES: dict[str, tuple[dict[str, Any], int, dict[str, float], int]] = {
    "Priors": ({"prior_samples": 0.01}, 2, {"seconds": 0.002}, 1000),
    "The same deals for siblings": ({"shares_deals": False}, 2, {"seconds": 0.002}, 2000),
    "Transpositions": ({"transposes": False}, 4, {"seconds": 0.003}, 1600),
    "The exact solver": ({"solves": False}, 2, {"simulations": 25}, 3000),
    "Deeper samples, later": ({"deepening": NEVER}, 2, {"seconds": 0.03}, 300),
    "Progressive widening": ({"widening": NEVER}, 2, {"seconds": 0.03}, 300),
}


def hedging(lab: Lab) -> list[object]:
    """Its twin never surprises a bot, so both play among rivals who sometimes slip."""
    full, without = (MctsBot("mcts", {"simulations": 1}, Tuning(**each)) for each in ({}, SURE))
    one, other = (lab.match(bot, "strong", 4000, 4) for bot in (full, without))
    gain = elo(one).minus(elo(other))
    return ["Hedged bids, among `strong` bots", f"`{full}`", 4, 2 * one.games, f"{gain:.0f}", ""]


def run(lab: Lab) -> str:
    rows = []
    for name, (switch, players, budget, games) in TECHNIQUES.items():
        full, without = (MctsBot("mcts", budget, Tuning(**each)) for each in ({}, switch))
        match = lab.match(full, without, games, players)
        points = f"{margin(match):.2f}" if players == 2 else ""
        rows.append([name, f"`{full}`", players, match.games, f"{elo(match):.0f}", points])
    rows.append(hedging(lab))
    return table(["Technique", "Bot", "Players", "Games", "Elo added", "Points added"], rows)
