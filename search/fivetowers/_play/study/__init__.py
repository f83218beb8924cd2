"""The study board and the tree explorer."""
