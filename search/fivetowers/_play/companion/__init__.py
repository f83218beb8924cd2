"""The companion, which follows a game that is played with real cards."""

from .companion import Companion

__all__ = ["Companion"]
