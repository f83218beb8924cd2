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


def before(game, index):
    path = Path(__file__).parents[1] / "cases" / f"{game}-game.json"
    return moves_of(ft.Game.load(path))[index].before


STATE = before("study", 13)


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


def test_futures_in_which_every_tower_differs_fit_a_tablet(stage):
    you, rival = {"towers": {"tree": [11, 8]}}, {"towers": {"tree": [2]}}
    display = ["candy4", "scary7", "scrap8", "scrap10", "sand3"]
    position = {"powers": ["tree"], "players": [rival, you], "display": display, "bids": [6]}
    stage.resize(820)
    hinted(stage, {"Ann": "human", "Bo": "human"}, ft.State.from_dict(position))
    expect(stage.root.locator(".ft-sketch")).to_have_count(20)
    assert stage.faults() == []


def test_only_one_of_two_equal_cards_is_lit_if_one_is_taken(stage):
    position = {"powers": [], "players": [{}] * 4, "display": ["tree12", "tree12", "sand0"]}
    stage.resize(820)
    seats = dict.fromkeys(["Ann", "Bo", "Cy", "Di"], "human")
    hinted(stage, seats, ft.State.from_dict(position | {"bids": [1, 0, 0, 0]}))
    expect(stage.root.locator(".ft-display .ft-advised")).to_have_count(1)


def test_pointing_at_a_bid_makes_it_the_alternative(stage):
    stage.resize(820)
    at_the_table(stage)
    for move in ("Pass", "Bid 5"):
        stage.button(move).hover()
        expect(stage.root.locator(".ft-future-head > b").last).to_have_text(move)


@pytest.mark.parametrize("gesture", ["hover", "tap"])
def test_a_row_of_the_study_board_becomes_the_alternative_by_mouse_or_finger(stage, gesture):
    stage.resize(820)
    on_the_study_board(stage)
    for move in ("pass", "bid 5"):
        getattr(stage.root.locator(f"[data-move='{move}']"), gesture)()
        expect(stage.root.locator(".ft-future-head > b").last).to_have_text(move.capitalize())
    assert stage.page.evaluate("outbox") == []


def test_the_study_board_says_why_its_preview_and_the_picture_differ(stage):
    stage.resize(820)
    stage.page.mouse.move(0, 0)
    stage.show(Study(before("table", 42), "mcts:simulations=50"))
    note = stage.root.get_by_text("The board and the list have the search's build")
    expect(note).to_have_count(0)
    stage.root.locator("[data-move='bid 2']").hover()
    expect(note).to_be_visible()
