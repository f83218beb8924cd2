"""Why one move beats another: the differences, a fact about one, its words, and the two futures."""
