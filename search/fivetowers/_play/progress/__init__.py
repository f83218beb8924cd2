"""A player's track record, and the drills that come from it."""
