"""The study board, the coach, the review and the companion, used in real JupyterLab."""

import json
import re

import pytest
from play_driver import SCRAP, last_round, short_game
from playwright.sync_api import expect
from test_in_jupyterlab import PEOPLE, button, card, expect_tower, seat

GAME = f"ft.Game.from_dict({short_game().to_dict()})"
NAMES = "names=['Ann', 'Bo']"


def test_pointing_previews_a_move_and_clicking_tries_it(notebook):
    start = f"ft.State.from_dict({SCRAP})"
    board = notebook.run(f"board = ft.study({start}, 'mcts:seconds=1000', {NAMES}); board")
    effort = board.locator(".ft-effort")
    expect(effort).not_to_have_text(effort.inner_text())
    button(board, "Stop").click()
    expect(board.get_by_text("Done")).to_be_visible()

    combination = board.locator("[data-move*='tear candy10'][data-move*='recover candy10']").first
    combination.hover()
    expect_tower(board, "candy", [14, 11, 10])
    expect(board.get_by_role("note", name="why")).to_contain_text("It is better to")
    board.get_by_text("5 Towers").hover()
    expect_tower(board, "candy", [14, 10])
    combination.click()
    expect(board.get_by_text("Bo to bid")).to_be_visible()
    button(board, "Main line").click()
    expect(board.get_by_text("Ann to build")).to_be_visible()


@pytest.mark.release
def test_stepping_comparing_and_watching_a_simulation(notebook):
    board = notebook.run("board = ft.study(ft.Game(seed=2), 'mcts:simulations=200'); board")
    button(board, "Bid 2").click()
    expect(board.get_by_text("Seat 1 to bid")).to_be_visible()
    board.press("ArrowLeft")
    expect(board.get_by_text("Seat 0 to bid")).to_be_visible()
    expect(board.get_by_text("Done")).to_be_visible()
    button(board, "Think longer").click()
    expect(board.locator(".ft-effort")).to_contain_text("400 simulations")

    button(board, "Compare").click()
    board.get_by_label("Bot B").fill("uct:simulations=77")
    board.get_by_label("Bot B").press("Enter")
    expect(board.get_by_text(re.compile("^77 simulations"))).to_be_visible()

    button(board, "Tree").click()
    button(board, "One simulation").click()
    expect(board.locator(".ft-step b")).to_have_text(
        ["1. Select", "2. Expand", "3. Evaluate", "4. Back up"]
    )
    expect(board.get_by_text(re.compile("^401 simulations"))).to_be_visible()
    root = board.get_by_role("group", name="Seat 0 to bid").first
    button(root, "pass").click()
    expect(button(root, "pass")).to_have_attribute("aria-expanded", "true")


@pytest.mark.release
def test_a_users_bot_fails_is_asked_again_and_shows_its_move(notebook):
    board = notebook.run(
        "class Mine:\n"
        "    answers = {}\n"
        "    def choose(self, state): return self.answers['<b>bid</b>']\n"
        "ft.study(ft.Game(seed=2), Mine())"
    )
    expect(board.get_by_role("alert")).to_contain_text("KeyError: '<b>bid</b>'")
    notebook.execute("Mine.answers['<b>bid</b>'] = ft.Bid(2)")
    button(board, "Ask again").click()
    expect(board.locator("button.ft-candidate")).to_have_text(["bid 2"])
    expect(button(board, "Think longer")).to_be_disabled()
    button(board, "Compare").click()
    expect(board.locator("[data-move='bid 2']")).to_contain_text("its move")
    expect(board).not_to_contain_text("NaN")


def test_the_explorer_grows_a_tree_from_its_root(notebook):
    explorer = notebook.run("ft.explore(ft.Game(seed=2).state, 'uct')")
    button(explorer, "One simulation").click()
    expect(explorer.locator(".ft-node.ft-expanded")).to_have_count(1)
    button(explorer, "Run 100").click()
    expect(explorer.get_by_text(re.compile("^101 simulations"))).to_be_visible()


def test_the_coach_then_the_review_and_its_puzzle(notebook):
    start = f"ft.State.from_dict({last_round().to_dict()})"
    table = notebook.run(f"ft.play({PEOPLE | {'Bo': 'greedy'}}, start={start})")
    button(table, "Coach").click()
    for name in ("Win-chance bar", "Warn me"):
        table.get_by_role("checkbox", name=name).click()
        expect(table.get_by_role("checkbox", name=name)).to_be_checked()
    button(table, "Close").click()
    expect(table.get_by_role("group", name="win chances")).to_have_text("100% Ann")
    button(table, "Hint").click()
    expect(table.get_by_role("note", name="hint")).to_contain_text("Bid 1, for candy 3")
    expect(table.locator(".ft-advised")).to_have_attribute("aria-label", "candy 3")
    expect(table.locator(".ft-future-win")).to_have_text(["100% to win", "0% to win"])
    button(table, "Pass").click()
    button(table, "Take it back").click()
    button(table, "Pass").click()
    button(table, "Play on").click()

    button(table, "Review game").click()
    expect(table.get_by_role("img", name="win-chance graph")).to_be_visible()
    with notebook.page.expect_download() as download:
        button(table, "Export as HTML").click()
    assert "Ann played “pass”" in download.value.path().read_text(encoding="utf-8")
    button(table, "Replay puzzle 1").click()
    button(table, "Bid 1").click()
    expect(table.get_by_text("Solved")).to_be_visible()
    button(table, "Back to table").click()
    expect(table.get_by_text("Game over")).to_be_visible()


@pytest.mark.release
def test_the_companion_follows_a_real_game(notebook):
    companion = notebook.run("companion = ft.companion(spec='mcts:simulations=50'); companion")
    for name in ("candy 10", "candy 14"):
        button(companion, name).click()
    expect(companion.get_by_label("Seat 0 towers")).to_have_value("candy 10 14")
    companion.get_by_label("Seat 0 name").press_sequentially("Ann")
    button(companion, "Use this position").click()
    expect(companion.get_by_role("alert")).to_contain_text("candy 14 does not fit on candy 10")
    expect(companion.get_by_label("Seat 0 name")).to_have_value("Ann")
    companion.get_by_label("Ann's towers").fill("pink 14 10")
    companion.get_by_label("Ann's towers").press("Enter")

    expect(companion.get_by_text("Enter the deal")).to_be_visible()
    for name in ("candy 9", "scrap 15", "scary 1", "tree 2", "sand 3"):
        button(companion, name).click()
    expect(companion.get_by_label("Type a move")).to_have_value(re.compile("sand 3"))
    button(companion, "Deal").click()
    expect(companion.get_by_role("note", name="why")).to_contain_text(re.compile("Bid|Pass"))
    button(companion, "Bid 1").click()
    expect(companion.get_by_text("Seat 1 to bid")).to_be_visible()
    companion.get_by_label("Type a move").fill("pass")
    companion.get_by_label("Type a move").press("Enter")
    card(companion.get_by_role("group", name="display"), "candy 9").click()
    button(companion, "Confirm").click()
    expect(companion.get_by_text("Enter the deal")).to_be_visible()
    expect_tower(companion, "candy", [14, 10, 9])
    expect(seat(companion, "Seat 1")).to_be_visible()


def test_a_round_of_three_takes_few_keys_at_any_speed(notebook):
    companion = notebook.run("ft.companion(ft.State(3), names=['Ann', 'Bo', 'Cy'])")
    line, keyboard = companion.get_by_label("Type a move"), notebook.page.keyboard
    expect(line).to_be_focused()
    first = "c11c3t0r15n7\n2\np\n3\ncr\n"
    assert len(first) <= 30
    keyboard.type(first + "purple 4 5 6 7 8\n1\np\np\n")
    expect(companion.get_by_text("Ann to build")).to_be_visible()
    card(companion.get_by_role("group", name="display"), "scary 5").click()
    expect_tower(companion, "scary", [5])
    keyboard.type("purple 4")
    expect(line).to_have_value("purple 4")
    expect_tower(companion, "scary", [5])
    keyboard.type("\nc1c2c3c4c5\n1\n")
    expect(line).to_have_value("c1c2c3c4c5 / 1")
    expect(companion.get_by_role("alert")).to_contain_text("Candy 3 is in this deal and in Cy's")
    line.fill("")
    button(companion, "Undo").click(click_count=5)
    expect(line).to_have_value("scary 4 5 6 7 8")


def test_a_review_shows_itself_on_the_study_board(notebook):
    board = notebook.run(f"ft.review({GAME}, 'mcts:simulations=20', progress=False)")
    expect(board.get_by_role("img", name="win-chance graph")).to_be_visible()


@pytest.mark.release
@pytest.mark.parametrize("call", ["study", "review"])
def test_a_picture_survives_in_the_saved_notebook(notebook, call):
    view = notebook.run(f"ft.{call}({GAME}, 'mcts:simulations=20', {NAMES})")
    picture = notebook.page.locator(".jp-RenderedSVG")
    expect(view).to_be_visible()
    expect(picture).to_be_hidden()
    if call == "study":
        button(view, "Last").click()
    wanted = json.dumps("Game over" if call == "study" else "Own moves")
    cell = "window.jupyterapp.shell.currentWidget.model.cells.get(0).toJSON()"
    notebook.page.wait_for_function(f"JSON.stringify({cell}).includes({wanted})")
    notebook.save()
    notebook.restart_kernel()
    notebook.page.reload()
    notebook.wait_for_kernel()
    expect(picture).to_be_visible()
