"""The teacher's page is followed to the letter, in JupyterLab's terminal after `make play`."""

import csv
import os
import re
import secrets
import shutil
import sys
import time
from contextlib import contextmanager
from pathlib import Path

import nbformat
import pytest
from class_files import write
from jupyter_lab import Notebook, _port, blank_page, running
from playwright.sync_api import expect

pytestmark = [pytest.mark.browser, pytest.mark.release, pytest.mark.posix]

ROOT = Path(__file__).parents[2]
LESSON, PROJECT = "1-the-game.ipynb", "12-final-project.ipynb"
PANEL = "jupyterapp.shell.currentWidget"
FLAGS = ["--no-browser", "--allow-root", "--LabApp.extension_manager=readonly"]


@contextmanager
def make_play(home, folder):
    """With this environment as the one that `make` has built, and which nobody has activated."""
    path = [each for each in os.get_exec_path() if not shutil.which("fivetowers", path=each)]
    command = [shutil.which("env"), f"PATH={os.pathsep.join(path)}", "SHELL=/bin/bash"]
    command += ["make", "-C", str(ROOT), "play", f"VENV={sys.prefix}", f"NOTEBOOKS={folder}"]
    command += [f"--old-file={sys.prefix}/.built", f"ARGS={' '.join(FLAGS)}"]
    with started(["-c", f"import os; os.execv({command[0]!r}, {command!r})"], home) as notebook:
        yield notebook


@contextmanager
def started(arguments, home):
    with running(arguments, home, token := secrets.token_hex()) as server, blank_page() as page:
        address = f"http://127.0.0.1:{_port(server, home)}/lab/tree/play.ipynb?token={token}"
        yield Notebook(page, address)


def type_in(page, command, status):
    page.keyboard.insert_text(f"{command}; echo $? > {status}")
    page.keyboard.press("Enter")
    deadline = time.monotonic() + 300
    while not (status.exists() and status.read_text()) and time.monotonic() < deadline:
        page.wait_for_timeout(200)
    assert status.read_text() == "0\n", command
    status.unlink()


def rows_of(path, key):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return {row[key]: row for row in csv.DictReader(file)}


def hand_in_work(folder):
    """From the students' own copies. One student breaks the project's rules."""
    blank, project = ((folder / "students" / name).read_text("utf-8") for name in (LESSON, PROJECT))
    answer = "'tear candy10, place candy11, place scrap15, recover candy10'"
    cheat = "import fivetowers as ft\ndef choose(state):\n    return ft.shortlist(state)[0]\n"
    files = {
        "handins/ann.ipynb": blank.replace("my_build = ...", f"my_build = {answer}"),
        "handins/bo.ipynb": blank,
        "bots/ann.ipynb": project,
        "bots/bo.py": cheat,
    }
    write(folder, files)


def assert_pictures_outlast_a_save(notebook):
    def open_lesson():
        notebook.command("docmanager:open", path=LESSON)
        notebook.page.wait_for_function(f"{PANEL}?.context?.path === {LESSON!r}")
        notebook.wait_for_kernel()

    open_lesson()
    for cell in (1, 3):  # the imports and the first position. The others keep their stored outputs.
        notebook.page.evaluate(f"{PANEL}.content.activeCellIndex = {cell}")
        notebook.command("notebook:run-cell")
    position = notebook.page.locator(".jp-RenderedSVG img")
    expect(position).to_have_count(1)
    notebook.save()
    notebook.page.evaluate(f"{PANEL}.dispose()")
    expect(position).to_have_count(0)
    open_lesson()
    expect(position).to_have_count(1)


@pytest.mark.timeout(900)
def test_every_command_works_in_its_order(tmp_path):
    folder, status = tmp_path / "notebooks", tmp_path / "status"
    with make_play(tmp_path / "teacher", folder) as notebook:
        text = "\n".join(c.source for c in nbformat.read(folder / "for-teachers.ipynb", 4).cells)
        first, *others = "".join(re.findall(r"```sh\n(.*?)```", text, re.DOTALL)).splitlines()
        page = notebook.page
        page.get_by_role("menuitem", name="File").click()
        page.locator(".lm-Menu-itemLabel").get_by_text("New", exact=True).click()
        page.locator(".lm-Menu-itemLabel").get_by_text("Terminal", exact=True).click()
        page.wait_for_function(f"{PANEL}?.content?.session?.connectionStatus === 'connected'")
        page.evaluate(f"{PANEL}.content.ready")
        page.locator(".jp-Terminal").click()
        for command in ("jupyter --version", first):
            type_in(page, command, status)
        hand_in_work(folder)
        for command in others:
            type_in(page, command, status)

    marks = rows_of(folder / "exercises.csv", "student")
    assert {name: row["right"] for name, row in marks.items()} == {"ann": "1", "bo": "0"}
    bots = rows_of(folder / "project.csv", "name")
    assert (bots["ann"]["games"], bots["ann"]["forfeits"]) == ("300", "0")
    assert bots["bo"]["forfeits"] == "300"
    assert float(bots["ann"]["against greedy"]) < 0.5  # the template is weaker, as the page says
    for words in (bots["bo"]["fault"], (folder / "board.html").read_text("utf-8")):
        assert "this contest bars" in words

    [command] = re.findall(r"`(fivetowers play --dir \w+)`", text)
    shutil.copytree(folder / "students", tmp_path / "student" / "students")
    with started(["-m", *command.split(), *FLAGS], tmp_path / "student") as notebook:
        assert_pictures_outlast_a_save(notebook)
