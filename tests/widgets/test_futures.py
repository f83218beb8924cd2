"""The two futures beside a reason, in a browser."""

from pathlib import Path

import pytest
from bare_page import hinted_table, show
from jupyter_lab import blank_page
from playwright.sync_api import expect

import fivetowers as ft
from fivetowers._analysis.history import moves_of
from fivetowers._play.study.study import Study

pytestmark = [pytest.mark.browser, pytest.mark.release]
STATE = moves_of(ft.Game.load(Path(__file__).parents[1] / "cases" / "study-game.json"))[13].before


@pytest.fixture(scope="module")
def page():
    with blank_page(touch=True) as page:
        yield page


def hinted():
    return hinted_table({"Ann": "human", "Bo": "human"}, STATE)


def studied():
    study = Study(STATE, "mcts:simulations=50")
    study.jobs.run_all()
    return study


@pytest.mark.parametrize("presenter", [hinted, studied])
def test_a_tap_changes_the_alternative_and_plays_nothing(page, presenter):
    widget = show(page, presenter(), 360)
    for move in ("Pass", "Bid 1", "Bid 5"):
        widget.get_by_role("button", name=f"Compare with: {move}").tap()
        expect(widget.locator(".ft-future-head > b").last).to_have_text(move)
        overflows = "all => all.filter((each) => each.scrollWidth > each.clientWidth).length"
        assert widget.locator(".ft-futures, .ft-future").evaluate_all(overflows) == 0
    assert page.evaluate("window.sent") == []


def test_pointing_at_a_bid_makes_it_the_alternative(page):
    widget = show(page, hinted(), 820)
    for move in ("Pass", "Bid 5"):
        widget.get_by_role("button", name=move, exact=True).hover()
        expect(widget.locator(".ft-future-head > b").last).to_have_text(move)
