"""Students' work: finding it in an export, copying it, and running it as its author did."""
