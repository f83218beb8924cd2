"""Every screen on a phone and a tablet is whole, can be read and touched, and opens in view.

`layout_audit.js` has the checks, `stage.py` their least sizes, and `scenes.py` the screens.
"""

import pytest
from playwright.sync_api import expect
from scenes import NAMES, OPENINGS, SCENES
from stage import WINDOWS, open_stage

from fivetowers._analysis.review import reviewer
from fivetowers._play.study import study
from fivetowers._play.table import referee

pytestmark = pytest.mark.browser
QUICK_SCENES = ("build_under_way", "companion_deal")
# By the fault that the audit should find, a style that causes it.
SPOILERS = {
    "clipped": ".ft-name { overflow: hidden; white-space: nowrap }",
    "scrolls sideways": ".ft-actions { min-width: 400px }",
    "texts overlap": ".ft-part { position: absolute }",
    "targets overlap": ".ft-place + .ft-place { margin-left: -20px }",
    "covered": ".ft-rubble { position: relative; margin-top: -60px }",
    "spills": ".ft-controls .ft-button { max-width: 30px }",
    "small text": ".ft-plaque { font-size: 10px }",
    "small card": ".ft-place { max-width: 40px }",
    "small target": ".ft-menu-button { max-height: 23px }",
}


def mostly_for_release(names):
    slow = pytest.mark.release
    return [name if name in QUICK_SCENES else pytest.param(name, marks=slow) for name in names]


@pytest.fixture(scope="module")
def shared_stage():
    with open_stage() as stage:
        yield stage


@pytest.fixture
def stage(shared_stage, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(study, "RIVAL", "uct:simulations=100")
    monkeypatch.setattr(reviewer, "PROOF_SECONDS", 0.02)
    shared_stage.scrolls_to = None
    shared_stage.errors.clear()
    shared_stage.page.emulate_media(reduced_motion="reduce")
    shared_stage.resize(360)
    yield shared_stage
    assert shared_stage.errors == []


@pytest.mark.parametrize("scene", mostly_for_release(SCENES))
def test_a_screen_is_whole_and_can_be_read_and_touched(stage, scene):
    SCENES[scene](stage)
    faults = []
    for width in WINDOWS:
        stage.resize(width)
        faults += [f"at {width} px, {fault}" for fault in stage.faults()]
    assert not faults, "\n".join(faults)


@pytest.mark.release
@pytest.mark.parametrize("edge", ["top", "foot"])
@pytest.mark.parametrize("width", WINDOWS)
@pytest.mark.parametrize("scene", OPENINGS)
def test_what_opens_is_in_view_wherever_the_page_is_scrolled(stage, scene, width, edge):
    stage.resize(width)
    stage.scrolls_to = edge
    SCENES[scene](stage)
    assert stage.is_in_view(OPENINGS[scene])


def test_the_audit_finds_each_kind_of_fault(stage):
    SCENES["on_top_or_beneath"](stage)
    assert stage.faults() == []
    for fault, style in SPOILERS.items():
        with stage.styled(style):
            assert fault in {found.split(":")[0] for found in stage.faults()}


def test_a_refusal_is_in_view_until_the_page_is_scrolled_from_it(stage):
    stage.scrolls_to = "top"
    SCENES["card_refused"](stage)
    assert stage.is_in_view(".ft-error")
    stage.page.evaluate("scrollBy(0, -100)")
    assert not stage.is_in_view(".ft-error")


@pytest.mark.release
def test_a_refusal_is_right_beneath_the_line_that_caused_it(stage):
    SCENES["entry_refused"](stage)
    line = stage.root.get_by_label("Type a move").bounding_box()
    refusal = stage.root.get_by_role("alert").bounding_box()
    assert 0 < refusal["y"] - line["y"] - line["height"] < 30


@pytest.mark.release
def test_a_rival_shows_its_top_cards_and_unfolds_to_show_them_all(stage):
    SCENES["bidding"](stage)
    tower = stage.root.get_by_role("region", name=NAMES[2]).get_by_label("tree tower")
    shown = tower.locator(".ft-storey:visible, .ft-tower-height:visible")
    expect(shown).to_have_text(["8", "4"])
    stage.tap(f"All the cards of {NAMES[2]}")
    expect(shown).to_have_text(["15", "13", "12", "10", "8", "6", "5", "4"])
    stage.tap(f"All the cards of {NAMES[2]}")
    expect(shown).to_have_count(2)


@pytest.mark.release
def test_the_menu_closes_on_a_tap_elsewhere_and_gets_the_focus_back_from_its_dialogs(stage):
    SCENES["menu"](stage)
    stage.tap("Strong")
    expect(stage.button("Strong")).to_have_attribute("aria-pressed", "true")
    stage.tap(stage.root.get_by_role("status"))
    expect(stage.button("Strong")).to_be_hidden()
    stage.tap("Rules", "Close")
    expect(stage.button("Menu")).to_be_focused()
    stage.tap("Saved games", "Close")
    expect(stage.button("Saved games")).to_be_hidden()


@pytest.mark.release
def test_a_tap_near_a_mark_or_a_tick_goes_to_its_move(stage):
    def tap_beside(mark):
        mark.scroll_into_view_if_needed()
        box = mark.bounding_box()
        stage.page.touchscreen.tap(box["x"] + box["width"] / 2, box["y"] - 2)
        stage.answer()

    SCENES["review"](stage)
    marks, strip = stage.root.locator(".ft-mark").all(), stage.root.get_by_role("slider")
    mark = min(marks, key=lambda each: each.bounding_box()["y"])  # no other is just above it
    round_and_player = mark.get_attribute("title").split(":")[0]
    tap_beside(mark)
    assert strip.get_attribute("aria-valuetext").startswith(round_and_player)
    tap_beside(stage.root.locator(".ft-tick").nth(60))
    assert int(strip.get_attribute("aria-valuenow")) == pytest.approx(60, abs=1)


@pytest.mark.release
def test_a_first_tap_previews_a_move_and_a_second_plays_it(stage):
    SCENES["study_builds"](stage)
    move, preview = stage.root.locator("button.ft-candidate").first, stage.root.locator(".ft-taken")
    stage.tap(move)
    expect(preview.first).to_be_visible()
    stage.tap(stage.root.get_by_role("status"))
    expect(preview).to_have_count(0)
    stage.tap(move)
    assert stage.driver.moves == []
    wanted = move.get_attribute("data-move")
    stage.tap(move)
    assert stage.driver.moves[0] == wanted


@pytest.mark.release
def test_five_seats_play_to_the_end_by_touch_while_the_cards_fly(stage, monkeypatch):
    monkeypatch.setattr(referee, "ADVISER", "mcts:simulations=10")
    SCENES["bidding"](stage)
    stage.page.emulate_media(reduced_motion="no-preference")
    while not stage.driver.view.over:
        usable = stage.driver.controls
        stage.tap(next(name for name in ("Confirm", "Suggest", "Bid 5", "Pass") if name in usable))
    expect(stage.root.get_by_role("table", name="score sheet")).to_be_visible()
