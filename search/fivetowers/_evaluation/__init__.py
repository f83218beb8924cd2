"""What a position between rounds is worth: by hand, by rollouts, by a network, or by a user."""
