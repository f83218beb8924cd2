"""The seconds from `make play` in a fresh clone to the first move, with nothing in pip's cache.

The last commit takes turns with the first release, or with those named. This needs
git, make and chromium.
"""

import argparse
import os
import re
import shutil
import signal
import statistics
import subprocess
import tempfile
import time
from pathlib import Path

from playwright.sync_api import Browser, sync_playwright
from report import report

CHECKOUT = Path(__file__).parents[1]
FIRST_RELEASE = "0adc7c7"
CHROMIUM_FLAGS = ["--disable-gpu", "--disable-background-networking", "--disable-component-update"]
QUIET = "--no-browser --LabApp.news_url=None --LabApp.extension_manager=readonly"


def seconds_to_first_move(commit: str, browser: Browser) -> float:
    with tempfile.TemporaryDirectory() as home:
        clone = Path(home, "clone")
        subprocess.run(["git", "clone", "--quiet", CHECKOUT, clone], check=True)
        subprocess.run(["git", "-C", clone, "checkout", "--quiet", commit], check=True)
        folders = ["XDG_CACHE_HOME", "JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "IPYTHONDIR"]
        environment = os.environ | {name: f"{home}/{name}" for name in folders}
        started = time.perf_counter()
        make = subprocess.Popen(
            ["make", "-C", clone, "play", f"ARGS={QUIET}"],
            env=environment,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            start_new_session=True,
        )
        try:
            address = address_in(make)
            served = time.perf_counter() - started
            make_a_move(browser, address)
            seconds = time.perf_counter() - started
            print(f"  {commit}: {seconds:.0f} s, of which {served:.0f} before JupyterLab starts")
            return seconds
        finally:
            os.killpg(make.pid, signal.SIGTERM)
            make.communicate()


def address_in(make: subprocess.Popen[str]) -> str:
    lines = []
    for line in make.stdout or ():
        if found := re.search(r"http://127\.0\.0\.1:\d+/\S*", line):
            return found[0]
        lines.append(line)
    raise RuntimeError(f"make play failed:\n{''.join(lines)}")


def make_a_move(browser: Browser, address: str) -> None:
    page = browser.new_page()
    page.set_default_timeout(120_000)
    page.goto(address)
    page.wait_for_function(
        "window.jupyterapp?.shell.currentWidget?.sessionContext?.session?.kernel?.status == 'idle'"
    )
    page.locator(".jp-CodeCell .cm-content").first.click()
    page.keyboard.press("Shift+Enter")
    page.get_by_role("button", name="Pass", exact=True).click()
    page.get_by_role("log").get_by_text(re.compile("You passed")).first.wait_for()
    page.close()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("peers", nargs="*", default=[FIRST_RELEASE], metavar="COMMIT")
    parser.add_argument("--runs", type=int, default=2)
    arguments = parser.parse_args()
    with sync_playwright() as playwright:
        path = shutil.which("chromium")
        browser = playwright.chromium.launch(executable_path=path, args=CHROMIUM_FLAGS)
        runs = [
            [seconds_to_first_move(commit, browser) for commit in ("HEAD", *arguments.peers)]
            for _ in range(arguments.runs)
        ]
    ours, *theirs = (statistics.median(side) for side in zip(*runs, strict=True))
    for commit, peer in zip(arguments.peers, theirs, strict=True):
        figure = f"{ours:.0f} s against {peer:.0f} s, or {ours / peer:.2f}x"
        report(f"To the first move, against {commit}", figure, "at most 0.5x", ours <= peer / 2)


if __name__ == "__main__":
    main()
