"""Why one move beats another: the differences, the facts about one, and then the sentences."""
