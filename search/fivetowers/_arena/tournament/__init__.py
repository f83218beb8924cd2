"""Many matches, and one Elo scale."""
