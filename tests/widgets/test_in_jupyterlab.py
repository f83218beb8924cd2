"""The table in real JupyterLab, used with a mouse and a keyboard."""

import json
import re

import pytest
from jupyter_lab import PLAY_NOTEBOOK
from play_driver import PAIRS, SAND, SCRAP, TREE, position
from playwright.sync_api import expect

PEOPLE = {"Ann": "human", "Bo": "human"}
QUICK = """from fivetowers._play.common import jobs
from fivetowers._play.study import study
from fivetowers._play.table import referee
jobs.PACE_SECONDS, referee.ADVISER = 0, "mcts:seconds=0.02"
study.REVIEWER = "mcts:simulations=10"
"""
# It reads all the buttons at once, since a bot's move could come between two looks.
NEXT_BUTTON = """table => table.getAttribute("aria-disabled") === "false" &&
    ["Review game", "Confirm", "Suggest", "Bid 1", "Pass"]
        .map(name => table.querySelector(`button[aria-label="${name}"]:enabled`))
        .find(Boolean)"""


def button(table, name):
    return table.get_by_role("button", name=name, exact=True)


def card(table, name):
    return table.get_by_role("button", name=re.compile(rf"^{name}\b"))


def seat(table, name):
    return table.get_by_role("region", name=name, exact=True)


def expect_tower(table, suit, values):
    tower = seat(table, "Ann").get_by_role("group", name=f"{suit} tower")
    expect(tower.locator(".ft-storey")).to_have_text([str(value) for value in values])


def expect_moves(table, *moves):
    expect(table.locator(".ft-entry:not(.ft-aside)")).to_have_text(list(reversed(moves)))


def set_out(notebook, start):
    return notebook.run(f"table = ft.play({PEOPLE}, start=ft.State.from_dict({start})); table")


def play_to_the_end(table):
    """Take one card whenever that is a legal bid, with the build that is suggested."""
    root = table.element_handle()
    while True:
        wanted = table.page.wait_for_function(NEXT_BUTTON, arg=root).get_attribute("aria-label")
        if wanted == "Review game":
            break
        table.locator(f"button[aria-label='{wanted}']").click()
    expect(table.get_by_text("Game over")).to_be_visible()


def expect_score_sheet(notebook, table):
    totals = table.get_by_role("table", name="score sheet").locator("[role=cell]:last-child")
    shown = [int(total.replace("\N{MINUS SIGN}", "-")) for total in totals.all_inner_texts()]
    notebook.execute(f"assert sorted(table.game.state.scores(), reverse=True) == {shown}")


@pytest.fixture
def quick_bots(notebook):
    """The bot that suggests, with little time to think."""
    notebook.execute(
        "from fivetowers._play.table import referee\n"
        "adviser, referee.ADVISER = referee.ADVISER, 'mcts:seconds=0.02'"
    )
    yield
    notebook.execute("referee.ADVISER = adviser")


def test_a_newcomer_plays_the_first_cell_to_the_end(notebook, quick_bots):
    cells = json.loads(PLAY_NOTEBOOK.read_text())["cells"]
    assert not any(cell.get("outputs") for cell in cells)
    table = notebook.run("".join(cells[0]["source"]))
    expect(table.get_by_role("region")).to_have_count(2)
    expect(seat(table, "Casual")).to_be_visible()
    play_to_the_end(table)
    notebook.execute("table = _; assert len(table.game.state.powers) == 4")
    expect_score_sheet(notebook, table)
    expect(table.get_by_role("log")).to_contain_text("Casual built")


@pytest.mark.release
def test_five_players_from_the_panel_fit_a_laptop_to_the_end(notebook, quick_bots):
    table = notebook.run("table = ft.play(); table")
    button(table, "New game").click()
    button(table, "5 players").click()
    for number in range(2, 6):
        table.get_by_label(f"Seat {number} player").select_option("greedy")
    table.get_by_label("Seat 1 name").fill("Ann")
    table.get_by_role("checkbox", name="pairs").uncheck()
    table.get_by_label("Seed").fill("soon")
    button(table, "Start game").click()
    expect(table.get_by_role("alert")).to_contain_text("The seed is a whole number")
    table.get_by_label("Seed").fill("7")
    button(table, "Start game").click()
    expect(seat(table, "Ann")).to_be_visible()
    notebook.execute("assert (table.game.seed, len(table.game.state.powers)) == (7, 3)")
    play_to_the_end(table)
    expect_score_sheet(notebook, table)
    expect(table).to_be_in_viewport(ratio=0.99)


@pytest.mark.release
def test_tree_cards_pay_for_a_bid_of_six(notebook):
    table = set_out(notebook, TREE)
    button(table, "Bid 6").click()
    card(table, "tree 3: Pay").click()
    card(table, "tree 7: Pay").click()
    card(table, "tree 1").click()
    expect(table.get_by_role("status")).to_contain_text("a player who pays adds no tree card")
    for name in ("candy 11", "scary 4", "scrap 15", "sand 2"):
        card(table, name).click()
    button(table, "Confirm").click()
    expect(table.get_by_role("log")).to_contain_text("Ann paid")
    expect_tower(table, "tree", [12])
    button(table, "Discards").click()
    expect(table.get_by_role("dialog").locator(".ft-chip")).to_have_text(["1", "3", "7"])


@pytest.mark.release
def test_a_tree_card_asks_whether_to_pay_or_tear_down(notebook):
    table = set_out(notebook, TREE | {"bids": [2, 0]})
    card(table, "tree 3").click()
    button(table, "Pay").click()
    card(table, "tree 7").click()
    button(table, "Tear down").click()
    expect_tower(table, "tree", [12])
    expect(seat(table, "Ann").get_by_role("group", name="rubble")).to_have_text("Rubble7")


def test_scrap_recovers_a_card_that_was_torn_down(notebook):
    notebook.page.emulate_media(reduced_motion="no-preference")
    table = set_out(notebook, SCRAP)
    card(table, "candy 11").click()
    expect(table.get_by_role("status")).to_contain_text("Candy 11 does not fit on candy 10")
    for name in ("candy 10: Tear down", "candy 11: Build", "scrap 15", "candy 10: Recover"):
        card(table, name).click()
    button(table, "Confirm").click()
    expect(table.get_by_role("log")).to_contain_text("recovered")
    expect_tower(table, "candy", [14, 11, 10])
    expect(seat(table, "Ann")).to_contain_text("No rubble")


@pytest.mark.release
def test_sand_slides_beneath(notebook):
    table = set_out(notebook, SAND)
    card(table, "sand 12").click()
    card(table, "sand 4").click()
    expect(table.get_by_role("status")).to_contain_text("all on top or all beneath")
    card(table, "sand 8").click()
    button(table, "Confirm").click()
    expect(table.get_by_role("log")).to_contain_text("beneath")
    expect_tower(table, "sand", [8, 12, 11, 7, 6])


@pytest.mark.release
def test_a_sand_card_that_fits_both_ways_asks_which(notebook):
    table = set_out(notebook, position({"sand": [7]}, "sand9 tree1 tree2 tree3 tree4", [1, 0]))
    card(table, "sand 9").click()
    button(table, "Build on top").click()
    expect_tower(table, "sand", [7, 9])
    button(table, "Undo").click()
    card(table, "sand 9: Build").click()
    button(table, "Build beneath").click()
    expect_tower(table, "sand", [9, 7])


@pytest.mark.release
def test_a_pair_scores_as_it_is_built(notebook):
    table = set_out(notebook, PAIRS)
    expect(seat(table, "Ann")).to_contain_text("pairs 0")
    card(table, "scary 11").click()
    expect(seat(table, "Ann")).to_contain_text("pairs +3")
    expect(seat(table, "Ann").locator(".ft-score")).to_have_text("9")


def test_a_round_is_played_by_keyboard(notebook):
    table = set_out(notebook, TREE)
    keys = notebook.page.keyboard
    button(table, "Rules").focus()
    keys.press("Enter")
    expect(table.get_by_role("dialog", name="How to play")).to_be_focused()
    keys.press("Escape")
    expect(button(table, "Rules")).to_be_focused()
    keys.press("1")
    expect_moves(table, "Ann bid 1")
    keys.press("p")
    expect(button(table, "Suggest")).to_be_enabled()
    card(table, "candy 11").focus()
    keys.press("ArrowRight")
    keys.press("Tab")
    expect(card(table, "tree 1")).to_be_focused()
    keys.press("Enter")
    expect(button(table, "Confirm")).to_be_focused()
    keys.press("Space")
    expect(table.get_by_role("log")).to_contain_text("Ann built")
    expect_tower(table, "tree", [12, 7, 3, 1])
    expect(button(table, "Pass")).to_be_focused()


def test_the_level_is_switched_by_mouse_and_by_keyboard(notebook):
    table = notebook.run("ft.play(5, seed=1)")
    chosen = table.get_by_role("group", name="Bot level").get_by_role("button", pressed=True)
    expect(chosen).to_have_text("Casual")
    button(table, "Beginner").click()
    expect(seat(table, "Beginner 4")).to_be_visible()
    for key in ("ArrowRight", "ArrowRight", "Enter"):
        notebook.page.keyboard.press(key)
    expect(chosen).to_have_text("Strong")
    expect(chosen).to_be_focused()
    expect(seat(table, "Strong 4")).to_be_visible()


@pytest.mark.release
def test_seats_added_in_the_panel_take_the_present_level(notebook):
    table = notebook.run("ft.play(['human', 'strong'])")
    button(table, "New game").click()
    button(table, "3 players").click()
    expect(table.get_by_label("Seat 3 player")).to_have_value("strong")


def test_a_slow_double_click_makes_one_move(notebook):
    table = notebook.run(f"ft.play({PEOPLE}, seed=1)")
    mouse = notebook.page.mouse
    button(table, "Pass").click()
    expect_moves(table, "Ann passed")
    mouse.down(click_count=2)
    mouse.up(click_count=2)
    button(table, "Bid 2").dblclick()
    expect(button(table, "Suggest")).to_be_enabled()
    expect_moves(table, "Ann passed", "Bo bid 2")


@pytest.mark.release
def test_the_page_and_the_kernel_stay_live_while_a_bot_thinks(notebook):
    table = notebook.run(
        "import threading\n"
        "go = threading.Event()\n"
        "class Slow:\n"
        "    def choose(self, state): go.wait(); return ft.Bid(0)\n"
        "ft.play(['human', Slow()], seed=1)"
    )
    button(table, "Bid 1").click()
    expect(table.get_by_role("status")).to_contain_text("Slow is thinking")
    button(table, "Undo").click()
    button(table, "Bid 2").click()
    expect_moves(table, "You bid 2")
    notebook.execute("go.set()")
    expect_moves(table, "You bid 2", "Slow passed")


@pytest.mark.release
def test_two_tables_are_independent(notebook):
    tables = notebook.run(f"display(ft.play({PEOPLE}, seed=1), ft.play({PEOPLE}, seed=1))")
    button(tables.nth(0), "Bid 1").click()
    button(tables.nth(1), "Bid 3").click()
    expect_moves(tables.nth(1), "Ann bid 3")
    expect_moves(tables.nth(0), "Ann bid 1")


def test_a_name_stays_text(notebook):
    name = "<img src=x onerror=alert(1)>"
    table = notebook.run(f"ft.play({ ({name: 'human', 'Bo': 'human'}) })")
    button(table, "Pass").click()
    expect_moves(table, f"{name} passed")
    expect(table.locator("img")).to_have_count(0)


@pytest.mark.release
def test_the_table_follows_the_theme(notebook):
    table = notebook.run("ft.play()")
    for theme in ("Dark", "Light"):
        notebook.set_theme(theme)
        expect(table).to_have_css("color-scheme", theme.lower())


@pytest.mark.release
def test_reloading_the_page_keeps_a_half_made_build(notebook):
    table = set_out(notebook, SAND)
    card(table, "sand 12").click()
    expect_tower(table, "sand", [12, 11, 7, 6])
    notebook.wait_until_saved()
    notebook.page.reload()
    notebook.wait_for_kernel()
    card(table, "sand 8").click()
    expect_tower(table, "sand", [8, 12, 11, 7, 6])


@pytest.mark.release
def test_a_newcomer_who_never_saves_keeps_the_game_and_its_level_on_reloading(notebook):
    table = notebook.run("ft.play(seed=1)")
    button(table, "Strong").click()
    expect(seat(table, "Strong")).to_be_visible()
    button(table, "Bid 5").click()
    expect_moves(table, "You bid 5", "Strong passed")
    notebook.wait_until_saved()
    notebook.page.reload()
    notebook.wait_for_kernel()
    expect_moves(table, "You bid 5", "Strong passed")
    expect(button(table, "Strong")).to_have_attribute("aria-pressed", "true")
    button(table, "Undo").click()
    expect_moves(table)


@pytest.fixture
def no_autosave(notebook):
    notebook.command("docmanager:toggle-autosave")
    notebook.page.wait_for_function("!jupyterapp.commands.isToggled('docmanager:toggle-autosave')")
    yield
    notebook.command("docmanager:toggle-autosave")


@pytest.mark.release
def test_with_autosave_off_a_reload_loses_the_output_but_not_the_game(notebook, no_autosave):
    notebook.run(f"ft.play({PEOPLE}, seed=1)")
    notebook.command("notebook:clear-cell-output")
    notebook.command("docmanager:save")
    table = notebook.run()
    button(table, "Bid 1").click()
    expect_moves(table, "Ann bid 1")
    notebook.page.reload()
    notebook.wait_for_kernel()
    expect(table).to_have_count(0)
    button(notebook.run(), "Resume").click()
    expect_moves(table, "Ann bid 1")


@pytest.mark.release
def test_the_game_is_offered_back_after_the_kernel_dies(notebook):
    table = notebook.run(f"ft.play({PEOPLE}, seed=1)")
    button(table, "Bid 1").click()
    expect_moves(table, "Ann bid 1")
    notebook.restart_kernel()
    button(table, "Pass").click()
    expect(table.get_by_role("alert")).to_contain_text("The kernel is not answering")
    table = notebook.run("import fivetowers as ft; ft.play()")
    button(table, "Resume").click()
    button(table, "Bid 2").click()
    expect_moves(table, "Ann bid 1", "Bo bid 2")


@pytest.mark.release
def test_the_keyboard_is_at_the_table_and_stays_in_its_dialogs(notebook):
    table, keyboard = notebook.run(f"ft.play({PEOPLE}, seed=1)"), notebook.page.keyboard
    expect(table).to_be_focused()
    for key, prompt in [("p", "Bo, your bid"), ("p", "Ann, your bid"), ("1", "Bo, your bid")]:
        keyboard.press(key)
        expect(table.get_by_text(prompt)).to_be_visible()
    keyboard.type("uuu")
    expect(button(table, "Undo")).to_be_disabled()
    button(table, "Rules").click()
    for key in ["Tab"] * 4 + ["Shift+Tab"] * 4:
        keyboard.press(key)
        expect(table.get_by_role("dialog").locator(":focus")).to_have_count(1)
    keyboard.press("Escape")

    button(table, "New game").click()
    table.get_by_label("Seat 2 player").select_option("greedy")
    expect(table.get_by_label("Seat 2 name")).to_have_value("Bo")
    table.get_by_label("Seed").fill("x")
    keyboard.press("Enter")
    expect(table.get_by_role("alert")).to_contain_text("The seed is a whole number")
    table.get_by_label("Seed").fill("4")
    expect(table.get_by_role("alert")).to_have_count(0)
    keyboard.press("Enter")
    expect(table.get_by_role("dialog")).to_have_count(0)


@pytest.mark.release
def test_a_saved_game_is_reviewed_and_resumed_from_the_list(notebook):
    table = notebook.run(f"ft.play({PEOPLE}, seed=1)")
    button(table, "Bid 2").click()
    expect(table.get_by_text("Bo, your bid")).to_be_visible()
    table = notebook.run("ft.play()")
    button(table, "Saved games").click()
    button(table.get_by_role("dialog"), "Review").click()
    expect(table.get_by_text("Ann: bid 2")).to_be_visible()
    button(table, "Back to table").click()
    button(table.get_by_role("dialog"), "Resume").click()
    expect(table.get_by_text("Bo, your bid")).to_be_visible()


@pytest.mark.release
def test_in_a_small_window_a_dialog_opens_in_view_of_the_notebook(notebook):
    page, laptop = notebook.page, notebook.page.viewport_size
    table = notebook.run("ft.play(5, seed=1)")
    page.set_viewport_size({"width": 600, "height": 640})
    try:
        for labels in (["Discards"], ["Menu", "Rules"], ["Menu", "New game"]):
            for label in labels:
                button(table, label).click()
            expect(table.get_by_role("dialog")).to_be_in_viewport(ratio=0.99)
            button(table, "Close").click()
    finally:
        page.set_viewport_size(laptop)
