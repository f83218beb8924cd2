"""A position on the screen: its cards, a build under way, the log and the coach."""
