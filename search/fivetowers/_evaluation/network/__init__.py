"""The value network: its features, its layers and its weights."""
