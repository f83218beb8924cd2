"""A slider with too many values to draw them all beforehand."""

import pytest

from fivetowers.course import slider


def test_it_shows_a_live_widget_that_draws_each_value_when_it_is_chosen():
    drawn = []
    widget = slider(
        lambda axes, value: drawn.append(value) or axes.plot([0, value]), "n", range(40)
    )
    shown = widget._repr_mimebundle_()
    assert shown["application/vnd.jupyter.widget-view+json"]["model_id"] == widget.model_id
    assert shown["image/png"].startswith(b"\x89PNG")
    widget._control.value = 3
    assert drawn == [20, 3]
    assert widget._repr_mimebundle_()["image/png"] != shown["image/png"]


def test_it_needs_a_value():
    with pytest.raises(ValueError, match="at least one value"):
        slider(print, "n", [])
