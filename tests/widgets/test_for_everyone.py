"""Another browser, a finger, and an accessibility audit of each screen."""

import re
import shutil
from pathlib import Path

import pytest
from jupyter_lab import (
    KERNEL_IS_CONNECTED,
    PATIENCE_SECONDS,
    PLAY_NOTEBOOK,
    RUN_IN_KERNEL,
    notebook_page,
    serve,
)
from play_driver import short_game
from playwright.sync_api import Locator, expect
from test_in_jupyterlab import NEXT_BUTTON, QUICK, button, expect_score_sheet, play_to_the_end

pytestmark = [pytest.mark.release, pytest.mark.browser, pytest.mark.timeout(600)]
AXE = Path(__file__).parents[2] / ".ci" / "js" / "node_modules" / "axe-core" / "axe.min.js"
GAME = f"ft.Game.from_dict({short_game().to_dict()})"
# Each call, and the buttons that lead from one of its screens to the next.
TOURS = {
    "ft.play(seed=7, coach=True)": [
        *("Hint", "Compare with: Pass", "Rules", "Close", "Discards", "Close", "New game", "Close"),
        *("Bid 5", "Play on", "Saved games", "Close", "Coach", "Your progress", "Close"),
        *("Coach", "Learn in five minutes", "Skip", "Bid 3", "Next"),
    ],
    f"ft.play(['human', 'casual'], start={GAME})": [
        *("Review game", "Replay puzzle 1", "Show answer", "All moves"),
    ],
    f"ft.study({GAME}, 'mcts:simulations=50')": ["Compare", "Rollout", "Tree", "One simulation"],
    "ft.companion()": ["Use this position"],
    "ft.explore(ft.Game(seed=2).state)": ["Run 100"],
}


def test_a_whole_game_by_touch(tmp_path, monkeypatch):
    monkeypatch.setattr(Locator, "click", Locator.tap)
    with notebook_page(tmp_path, touch=True) as notebook:
        notebook.execute(f"{QUICK}import fivetowers as ft")
        table = notebook.run("table = ft.play(); table")
        play_to_the_end(table)
        expect_score_sheet(notebook, table)
        assert notebook.errors == []


def test_a_newcomer_plays_to_the_end_in_firefox(tmp_path):
    """By Selenium, since Playwright drives only a build of its own."""
    from selenium import webdriver
    from selenium.common import ElementClickInterceptedException, StaleElementReferenceException
    from selenium.webdriver.support.wait import WebDriverWait

    assert shutil.which("geckodriver"), "this needs `geckodriver` and `firefox` on PATH"
    options, service = (
        webdriver.FirefoxOptions(),
        webdriver.FirefoxService(shutil.which("geckodriver")),
    )
    options.add_argument("--headless")
    with serve(tmp_path) as address, webdriver.Firefox(options, service) as browser:
        redrawn = [StaleElementReferenceException, ElementClickInterceptedException]
        wait = WebDriverWait(browser, PATIENCE_SECONDS, 0.05, redrawn)

        def press_next(_):
            table = browser.find_element("css selector", ".ft-root")
            if found := browser.execute_script(f"return ({NEXT_BUTTON})(arguments[0])", table):
                label = found.get_attribute("aria-label")
                found.click()
                return label
            return None

        browser.set_window_size(1366, 900)
        browser.set_script_timeout(PATIENCE_SECONDS)
        browser.get(address.format(PLAY_NOTEBOOK.name))
        wait.until(lambda _: browser.execute_script(f"return {KERNEL_IS_CONNECTED}"))
        reply = browser.execute_script(f"return ({RUN_IN_KERNEL})(arguments[0])", QUICK)
        assert reply["status"] == "ok", reply
        wait.until_not(lambda _: browser.find_elements("id", "jupyterlab-splash"))
        browser.execute_script("window.jupyterapp.commands.execute('notebook:run-cell')")
        pressed = []
        while "Review game" not in pressed:
            pressed.append(wait.until(press_next))
        wait.until(lambda _: browser.find_elements("css selector", ".ft-graph"))
        assert "Confirm" in pressed


@pytest.mark.parametrize("theme", ["Light", "Dark"])
def test_axe_finds_no_fault_on_any_screen(theme, tmp_path):
    assert AXE.exists(), "this needs axe-core: run `make lint-js` once"
    faults = {}
    with notebook_page(tmp_path) as notebook:
        notebook.page.emulate_media(reduced_motion="reduce")
        notebook.page.add_script_tag(path=AXE)
        notebook.set_theme(theme)
        notebook.execute(f"{QUICK}import fivetowers as ft")
        for call, labels in TOURS.items():
            screen = notebook.run(call)
            for label in [None, *labels]:
                if label:
                    button(screen, label).click()
                    expect(screen).to_have_attribute("aria-disabled", "false")
                    expect(screen.get_by_text(re.compile("^(Judging|Reviewing)"))).to_have_count(0)
                for rule in screen.evaluate("root => axe.run(root).then(all => all.violations)"):
                    for node in rule["nodes"]:
                        where = f"{call[:12]} {label}: {node['html'][:120]}"
                        faults.setdefault((rule["id"], node["failureSummary"]), where)
    assert not faults, "\n".join(f"{where}\n  {fault}" for fault, where in faults.items())
