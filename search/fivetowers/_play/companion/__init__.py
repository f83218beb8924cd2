"""The companion, which follows a game that is played with real cards."""
