"""Scoring bots on positions whose moves were rolled out."""
