"""The parts of `fivetowers.rl`."""
