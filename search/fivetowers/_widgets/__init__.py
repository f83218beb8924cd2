"""Thin anywidget shells, which show the presenters of `_play` in a notebook."""
