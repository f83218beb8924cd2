"""Putting away what a student's code has opened for a person to look at."""

import contextlib
import sys


def close_screens() -> None:
    """A study board would search on, and take the time of the bot's own moves."""
    with contextlib.suppress(Exception):  # the student's code may have left them in any state
        if pyplot := sys.modules.get("matplotlib.pyplot"):
            pyplot.close("all")
        if widgets := sys.modules.get("ipywidgets"):
            widgets.Widget.close_all()
