"""The table, where people play against bots, and the guided game."""
