"""A state draws itself."""

import subprocess
import sys
from xml.etree import ElementTree

import numpy as np
import pytest
from play_driver import SAND

import fivetowers as ft


def texts(state):
    picture = ElementTree.fromstring(state._repr_svg_())
    return [element.text for element in picture.findall(".//{*}text")]


def test_the_picture_shows_the_turn_the_bids_and_every_card():
    shown = texts(ft.State.from_dict(SAND))
    assert {"Seat 0 to build", "starter, bid 2", "passed"} <= set(shown)
    assert " 1 1 4 8 12 " in " ".join(filter(None, shown))
    assert " 11 7 6 " in " ".join(filter(None, shown))


@pytest.mark.parametrize("players", range(2, 6))
def test_every_phase_can_be_drawn(players):
    rng, state = np.random.default_rng(players), ft.State(players)
    while state.phase != "over":
        assert f"Seat {players - 1}" in texts(state)
        state = state.apply(state.random_action(rng))
    assert texts(state).count("winner") == len(state.winners())


def test_drawing_loads_no_notebook_package():
    code = "import sys, fivetowers; fivetowers.State()._repr_svg_(); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert "fivetowers._drawing.position" in loaded
    assert not {"anywidget", "ipywidgets", "IPython", "fivetowers._widgets.screen"} & set(loaded)
