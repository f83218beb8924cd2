"""With the same seed and the release's weights, a bot moves as it did in the release.

`mcts` is left out, as it searches differently.
"""

import json

import pytest
from recording import ANALYSES, GAMES, RELEASE, figures, moves

MOVES = json.loads((RELEASE / "moves.json").read_text("utf-8"))
FIGURES = json.loads((RELEASE / "figures.json").read_text("utf-8"))

pytestmark = pytest.mark.usefixtures("released_weights")


@pytest.mark.parametrize("case", GAMES, ids=str)
def test_a_whole_game_is_played_as_it_was(case):
    assert moves(case) == MOVES[str(case)].split(";")


@pytest.mark.parametrize("case", ANALYSES, ids=str)
def test_an_analysis_has_the_figures_that_it_had(case):
    for now, then in zip(figures(case), FIGURES[str(case)], strict=True):
        assert (now["effort"], now["moves"]) == (then["effort"], then["moves"])
        assert now["wins"] == pytest.approx(then["wins"], abs=1e-4)
        assert now["margins"] == pytest.approx(then["margins"], abs=1e-2)


def test_no_recording_is_left_out():
    assert list(MOVES) == list(map(str, GAMES))
    assert list(FIGURES) == list(map(str, ANALYSES))
