"""Who sits with whom in a tournament. A newcomer adds only tables at which it sits."""

import itertools
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from ..._rules.deck import derived_seed

TABLES_HOSTED = 5  # by each entrant, in a tournament with mixed tables

# By the entrant's index: its name, or the index again if it has none.
Keys = Mapping[int, str]


class Fixture(NamedTuple):
    bots: tuple[int, ...]
    deals_of: tuple[int, ...]  # the bots whose keys decide the deals


def round_robin(keys: Keys, players: int) -> list[Fixture]:
    """With more than two players, each of a pair sits once alone among copies of the other."""
    pairs = itertools.combinations if players == 2 else itertools.permutations
    return [Fixture(pair, pair) for pair in pairs(keys, 2)]


def gauntlet(keys: Keys, levels: Sequence[int]) -> list[Fixture]:
    """Everyone meets a level on the same deals."""
    present = [level for level in levels if level in keys]
    return [
        Fixture((bot, level), (level,)) for bot in keys if bot not in levels for level in present
    ]


def mixed_tables(keys: Keys, players: int) -> list[Fixture]:
    """Rendezvous hashing: a host's guests are those whose keys hash lowest with its own."""

    def drawn(bots: Sequence[int], *lot: int | str) -> list[int]:
        return sorted(bots, key=lambda bot: derived_seed(*lot, keys[bot]))

    tables = {}
    for host, turn in itertools.product(keys, range(TABLES_HOSTED)):
        guests = drawn([bot for bot in keys if bot != host], "guest", keys[host], turn)
        company = [host, *guests[: players - 1]]
        # Who follows whom matters, so each company has an order of its own.
        table = tuple(drawn(company, "seat", *sorted(keys[bot] for bot in company)))
        tables[table] = Fixture(table, table)
    return [fixture for fixture in tables.values() if len(fixture.bots) > 1]
