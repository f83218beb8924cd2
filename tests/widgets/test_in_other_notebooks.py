"""A game in each of the other notebook programs."""

import json
import re

import pytest
from front_ends import FRONT_ENDS, cell_run_in
from jupyter_lab import PLAY_NOTEBOOK
from playwright.sync_api import expect
from test_in_jupyterlab import QUICK, button, play_to_the_end

pytestmark = [pytest.mark.browser, pytest.mark.release, pytest.mark.timeout(600)]

FIRST_CELL = "".join(json.loads(PLAY_NOTEBOOK.read_bytes())["cells"][0]["source"])


@pytest.mark.parametrize("front_end", FRONT_ENDS)
def test_a_game_is_played_to_the_end(front_end, tmp_path):
    source = QUICK + FIRST_CELL
    with cell_run_in(front_end, source, tmp_path) as page:
        page.emulate_media(reduced_motion="reduce")
        table = page.get_by_role("group", name="5 Towers")
        button(table, "Pass").wait_for()
        opener = button(table, "Rules")
        if button(table, "Menu").is_visible():  # marimo's editor has a narrow column
            (opener := button(table, "Menu")).click()
        button(table, "Rules").click()
        expect(table.get_by_role("dialog", name="How to play")).to_be_focused()
        page.keyboard.press("Escape")
        expect(opener).to_be_focused()
        page.keyboard.press("p")
        expect(table.get_by_role("log")).to_contain_text("You passed")
        play_to_the_end(table)
        pictures = page.locator("img[src^='data:image/svg'], .output_svg")
        expect(pictures.and_(page.locator(":visible"))).to_have_count(0)
        button(table, "Review game").click()
        expect(table.get_by_text(re.compile("^Own moves")).first).to_be_visible()
    assert len(list(tmp_path.glob("saved-games/*.json"))) == 1
