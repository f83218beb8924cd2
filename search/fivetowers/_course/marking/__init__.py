"""Marking notebooks: `marker` runs one in a process of its own, which `supervisor` watches."""
