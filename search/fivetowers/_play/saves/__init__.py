"""Games that are saved as they are played, and offered back."""
