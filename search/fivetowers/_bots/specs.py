"""Reading a bot's spec, `name:key=value,key=value`."""

import re
import reprlib


def split_spec(spec: object) -> tuple[str, dict[str, str]]:
    """A spec's name, and its options as text."""
    if not isinstance(spec, str):
        raise TypeError(f"a spec is text such as 'mcts:seconds=0.5', not {reprlib.repr(spec)}")
    name, _, rest = spec.partition(":")
    if "=" in name:
        raise ValueError(
            f"a colon goes before the options, as in mcts:seed=1, not {reprlib.repr(spec)}"
        )
    options: dict[str, str] = {}
    # A path may hold commas, so only a comma before "key=" begins the next option.
    for option in re.split(r",(?=\s*\w+\s*=)", rest) if rest.strip() else []:
        key, equals, value = (part.strip() for part in option.partition("="))
        key = key.lower()
        if not equals:
            raise ValueError(f"write the option {reprlib.repr(key)} as key=value, as in seed=1")
        if key in options:
            raise ValueError(f"the option {key!r} is given twice")
        options[key] = value
    return name.strip().lower(), options
