"""Only here for the pickles that name it."""
