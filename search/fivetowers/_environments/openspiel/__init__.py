"""The parts of `fivetowers.openspiel`."""
