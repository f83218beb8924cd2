"""The bots: their specs, their kinds, and the driver of their searches."""
