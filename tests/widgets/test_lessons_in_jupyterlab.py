"""The lessons show their pictures, as they are copied and once they are run, saved and reopened."""

import json

import pytest
from jupyter_lab import PLAY_NOTEBOOK
from playwright.sync_api import expect

pytestmark = [pytest.mark.browser, pytest.mark.release]

SOURCE = """
import fivetowers as ft
from fivetowers.course import slider
ft.self_play("random", games=3)
display(ft.match("greedy", "random", deals=2, jobs=1))
display(slider(lambda axes, slope: axes.plot([0, slope]), "slope", [1, 2, 3]))
display(ft.State())
ft.explore(ft.Game(seed=1).state)
"""


@pytest.fixture
def opened(notebook):
    """Opens a notebook with a new kernel, and goes back to `play.ipynb` afterwards."""
    page, panel = notebook.page, "jupyterapp.shell.currentWidget"

    def open_anew(name):
        notebook.command("docmanager:open", path=name)
        page.wait_for_function(f"name => {panel}?.context?.path === name", arg=name)
        notebook.wait_for_kernel()
        return page.locator(f"#{page.evaluate(f'{panel}.id')}")

    yield open_anew
    page.evaluate(f"{panel}.context.path === 'play.ipynb' || {panel}.dispose()")
    notebook.command("docmanager:open", path="play.ipynb")
    page.wait_for_function(f"{panel}?.context?.path === 'play.ipynb'")


@pytest.mark.parametrize("name", ["1-the-game.ipynb", "5-mcts-from-scratch.ipynb"])
def test_every_stored_picture_shows_even_in_a_copy_that_is_not_trusted(notebook, opened, name):
    notebook.execute(
        f"import nbformat; copy = nbformat.read({name!r}, 4)\n"
        "copy.cells = [c for c in copy.cells if 'image/' in str(c.get('outputs'))]\n"
        "for cell in copy.cells: cell.source = ''\n"
        f"nbformat.write(copy, 'copy-{name}')"
    )
    stored = json.dumps(json.loads(PLAY_NOTEBOOK.with_name(name).read_bytes())).count('"image/')
    panel = opened(f"copy-{name}")
    expect(panel.locator(".jp-RenderedImage img")).to_have_count(stored)
    assert stored >= 2


def test_a_notebook_that_is_saved_and_reopened_has_no_dead_widget(notebook, opened):
    explorer = notebook.run(SOURCE)
    expect(explorer.get_by_role("button", name="Run 100")).to_be_visible()
    expect(notebook.page.get_by_text("Run the cell to use it")).to_be_hidden()
    notebook.save()
    notebook.execute("shutil.copy('play.ipynb', 'saved.ipynb')")

    panel = opened("saved.ipynb")
    expect(panel.locator(".jp-RenderedSVG img:visible")).to_have_count(2)
    expect(panel.get_by_role("img", name="The plot for slope = 2")).to_be_visible()
    panel.get_by_role("slider", name="slope").fill("2")
    expect(panel.get_by_role("img", name="The plot for slope = 3")).to_be_visible()
    expect(panel.locator(".jp-OutputArea img:visible")).to_have_count(3)
    expect(panel.get_by_text("Run the cell to use it")).to_be_visible()
    expect(panel.get_by_text("model not found")).to_have_count(1)  # the explorer's
    expect(panel.get_by_text("model not found")).to_be_hidden()
