"""Flags that several commands take."""

import argparse

from .._names import HOUSE_RULES, POWERS


def names(text: str) -> list[str]:
    """A list such as "tree,sand", or "none"."""
    listed = [name.strip().lower() for name in text.split(",") if name.strip()]
    return [] if listed == ["none"] else listed


def declare_rules(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--players", type=int, metavar="P", help="2 to 5")
    parser.add_argument(
        "--powers", type=names, metavar="LIST", help=f"'none', or some of {','.join(POWERS)}"
    )
    parser.add_argument(
        "--house", type=names, metavar="LIST", help=f"some of {','.join(HOUSE_RULES)}"
    )


def declare_workers(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--jobs", type=int, metavar="J", help="cores to use (default: all)")
    parser.add_argument("--scheduler", metavar="ADDRESS", help="play on a Dask cluster instead")
