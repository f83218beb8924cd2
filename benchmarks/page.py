"""The web page in Chromium, at a phone's size: its download, start, speed, clicks and memory.

Run `make site` first.
"""

import json
import shutil
import statistics
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

import psutil
from report import report, run_parts

import fivetowers as ft

ROOT = Path(__file__).parents[1]
sys.path += [str(ROOT / "tests" / "site"), str(ROOT / "tests" / "widgets")]
from hosting import hosted, phone  # noqa: E402

TURNS = 7
BARE_PAGE = """<script>new Worker("bare.js", {type: "module"}).onmessage =
    () => (document.body.innerHTML = "<button aria-label=Pass>Pass</button>")</script><body>"""
BARE_WORKER = """import { loadPyodide } from "./pyodide.mjs";
const wheel = fetch("numpy.whl").then((response) => response.arrayBuffer());
const python = await loadPyodide();
python.unpackArchive(await wheel, "wheel");
python.runPython("import numpy");
postMessage(null);"""
SEARCH = """
import time, fivetowers as ft
bot, state = ft.bot("mcts:simulations=3000,solver=false"), ft.Game({players}, {seed}).state
ft.analyse(state, "mcts:simulations=1")
started = time.perf_counter()
speed = bot.analyse(state).simulations / (time.perf_counter() - started)
speed"""
# From the click until the browser has painted a frame in which the selected element has changed.
TIMED_CLICK = """(button, selector) => new Promise((done, fail) => {
    setTimeout(() => fail(new Error(`${button.textContent} did not change ${selector}`)), 5000);
    const text = () => document.querySelector(selector)?.outerHTML;
    const [before, started] = [text(), performance.now()];
    const observer = new MutationObserver(() => {
        if (text() === before) return;
        observer.disconnect();
        requestAnimationFrame(() => setTimeout(() => done(performance.now() - started)));
    });
    observer.observe(document.body, { subtree: true, childList: true, characterData: true });
    button.click();
})"""


def download() -> None:
    with hosted() as host, phone(host) as visitor:
        visitor.visit().wait_until_kept()
        megabytes = sum(size for _, size in host.sent) / 1e6
    report("Sent before the first move", f"{megabytes:.1f} MB", "at most 15", megabytes <= 15)


def start() -> None:
    with tempfile.TemporaryDirectory() as folder:
        bare = shutil.copytree(ROOT / "web" / "node_modules" / "pyodide", Path(folder, "bare"))
        shutil.copy(next((ROOT / "build" / "site").glob("numpy-*.whl")), bare / "numpy.whl")
        (bare / "index.html").write_text(BARE_PAGE)
        (bare / "bare.js").write_text(BARE_WORKER)
        with hosted() as ours, hosted(bare) as peer, phone(ours) as visitor:

            def seconds(host: Any) -> float:
                (page := visitor.context.new_page()).goto(host.address)
                ready = "document.querySelector('[aria-label=Pass]') && performance.now()"
                milliseconds = page.wait_for_function(ready, polling=10).json_value()
                time.sleep(1)
                page.close()
                return float(milliseconds) / 1000

            turns = [(seconds(ours), seconds(peer)) for _ in range(TURNS + 1)][1:]
    ratio = statistics.median(one / other for one, other in turns)
    figure = f"{statistics.median(one for one, _ in turns):.1f} s, {ratio:.2f} times a bare Pyodide"
    report("From the cache to a playable game", figure, "at most 1.5", ratio <= 1.5)


def speed() -> None:
    with hosted() as host, phone(host) as visitor:
        tab = visitor.visit()
        for players in (2, 4):
            ratios = []
            for seed in range(2 * TURNS + 1):
                exec(code := SEARCH.format(players=players, seed=seed), native := {})
                ratios.append(tab.python(code) / native["speed"])
            ratio = statistics.median(ratios)
            name = f"mcts against native, {players} players"
            report(name, f"{ratio:.2f} times", "at least 0.6", ratio >= 0.6)


def clicks() -> None:
    """The study board steps through a whole game, so the solver is at work for some clicks."""
    times: dict[str, list[float]] = {}
    with hosted() as host, phone(host) as visitor, tempfile.TemporaryDirectory() as folder:

        def click(kind: str, name: str, changes: str) -> None:
            time.sleep(0.15)
            times.setdefault(kind, []).append(tab.button(name).evaluate(TIMED_CLICK, changes))

        tab = visitor.visit("?seed=7&level=master")
        for _ in range(20):
            tab.tap("Bid 1")
            tab.page.get_by_text("Master is thinking").wait_for()
            click("Undo, while Master thinks", "Undo", ".ft-prompt-title")
        for players in (2, 5):
            game, bot = ft.Game(players, 7), ft.bot("strong")
            while game.state.phase != "over":
                game.play(bot.choose(game.state))
            (path := Path(folder, "game.json")).write_text(json.dumps(game.to_dict()))
            tab.open_file(path)
            tab.page.get_by_text(f"Seat {players - 1}").first.wait_for()
            while tab.button("Next").is_enabled():
                click(f"Next on the study board, {players} players", "Next", ".ft-ticks")
            for name in ("Rollout", "Review") * 5:
                tab.tap("Moves", "Previous", name)
                click("Leaving a rollout or a review", "Moves", ".ft-levels")
    for kind, found in times.items():
        middle, late = (
            statistics.median(found),
            statistics.quantiles(found, n=20, method="inclusive")[-1],
        )
        figure = f"median {middle:.0f} ms, 95% within {late:.0f}, at most {max(found):.0f}"
        report(f"{kind} ({len(found)} clicks)", figure, "within 100", late <= 100)


def memory() -> None:
    """All that the tab's process holds for itself, after each game and its review."""
    with hosted() as host, phone(host, reduced_motion="reduce") as visitor:
        tab, sizes = visitor.visit(), []
        tab.hurry()
        debugger = visitor.context.new_cdp_session(tab.page)
        for _ in range(10):
            while tab.press_next() != "Review game":
                pass
            tab.page.locator(".ft-graph").wait_for()
            tab.tap("Back to table")
            tab.page.get_by_role("button", name="to level").tap()
            debugger.send("HeapProfiler.collectGarbage")
            family = psutil.Process().children(recursive=True)
            tabs = [each for each in family if "--type=renderer" in " ".join(each.cmdline())]
            sizes.append(max(each.memory_full_info().uss for each in tabs) / 1e6)
    figure = f"{sizes[-1]:.0f} MB, and game by game {' '.join(f'{size:.0f}' for size in sizes)}"
    report("Memory after ten games", figure, "under 300", sizes[-1] < 300)
    growth = statistics.linear_regression(range(5), sizes[5:]).slope
    report("Its growth in the last five", f"{growth:+.1f} MB a game", "under 1", growth < 1)


if __name__ == "__main__":
    parts = (download, start, speed, clicks, memory)
    run_parts(__doc__, {part.__name__: part for part in parts})
