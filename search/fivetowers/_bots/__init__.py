"""The bots: their specs, and the searches and habits that they are made of."""
