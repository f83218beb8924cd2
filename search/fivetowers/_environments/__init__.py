"""The game as reinforcement learning sees it: numbered actions, and a tensor."""
