"""The table, the study board, the companion and the explorer, as plain Python objects."""
