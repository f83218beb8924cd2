"""Thin anywidget shells, which show the presenters of `_play` in a notebook."""

from .review import show_reviews_on_the_board

show_reviews_on_the_board()
