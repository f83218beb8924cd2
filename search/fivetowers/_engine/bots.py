"""Bots that the first release pickled name this module."""

from .._bots.registry import bot_from_options

__all__ = ["bot_from_options"]
