"""The two futures beside a reason, in a browser."""

from pathlib import Path

import pytest
from playwright.sync_api import expect
from scenes import hinted
from stage import open_stage

import fivetowers as ft
from fivetowers._analysis.history import moves_of
from fivetowers._play.study.study import Study

pytestmark = [pytest.mark.browser, pytest.mark.release]
STATE = moves_of(ft.Game.load(Path(__file__).parents[1] / "cases" / "study-game.json"))[13].before


@pytest.fixture(scope="module")
def stage():
    with open_stage() as stage:
        yield stage


def at_the_table(stage):
    hinted(stage, {"Ann": "human", "Bo": "human"}, STATE)


def on_the_study_board(stage):
    stage.show(Study(STATE, "mcts:simulations=50"))


@pytest.mark.parametrize("scene", [at_the_table, on_the_study_board])
def test_a_tap_changes_the_alternative_and_plays_nothing(stage, scene):
    stage.resize(360)
    scene(stage)
    for move in ("Pass", "Bid 1", "Bid 5"):
        stage.button(f"Compare with: {move}").tap()
        expect(stage.root.locator(".ft-future-head > b").last).to_have_text(move)
        assert stage.faults() == []
    assert stage.page.evaluate("outbox") == []


def test_pointing_at_a_bid_makes_it_the_alternative(stage):
    stage.resize(820)
    at_the_table(stage)
    for move in ("Pass", "Bid 5"):
        stage.button(move).hover()
        expect(stage.root.locator(".ft-future-head > b").last).to_have_text(move)
