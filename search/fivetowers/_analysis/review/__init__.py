"""A game's review: every move graded, and each result split into luck and skill."""
