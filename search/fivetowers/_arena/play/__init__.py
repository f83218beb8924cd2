"""Getting games played: the referee, the workers, and resuming."""
