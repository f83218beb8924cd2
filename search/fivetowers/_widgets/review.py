"""`fivetowers.review`, whose result a notebook shows on the study board."""

import sys

from .._analysis.review.review import Review
from .._analysis.review.reviewer import review

__all__ = ["review", "show_reviews_on_the_board"]


def show_reviews_on_the_board() -> None:
    """Tell IPython, if it is running, how to display a `Review`. A script never imports it."""
    ipython = sys.modules.get("IPython")
    if shell := ipython and ipython.get_ipython():
        shell.display_formatter.ipython_display_formatter.for_type(Review, _show)


def _show(result: Review) -> None:
    from IPython.display import display

    from .study import study

    display(study(result))  # type: ignore[no-untyped-call]
