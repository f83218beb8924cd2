"""What the lessons in the tutorials need beside the library: checks, a slider and a watcher."""

from ._course.checks import WrongAnswer, check
from ._course.hand_in import check_hand_in
from ._course.slider import slider
from ._course.watcher import Watcher

__all__ = ["Watcher", "WrongAnswer", "check", "check_hand_in", "slider"]
