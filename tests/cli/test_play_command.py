"""`fivetowers play` copies the notebooks and starts a JupyterLab that needs its token."""

import contextlib
import json
import os
import re
import shutil
import subprocess
import sys
import threading
import time
import urllib.error
import urllib.request
from pathlib import Path

import pytest
from jupyterlab.labapp import LabApp

from fivetowers._cli import main


@pytest.fixture
def launches(monkeypatch, tmp_path, tmp_path_factory):
    """The flags of each JupyterLab that would have started."""
    calls = []
    monkeypatch.setattr(LabApp, "launch_instance", lambda argv: calls.append(argv))
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", os.defpath)
    monkeypatch.setenv("JUPYTER_DATA_DIR", str(tmp_path_factory.mktemp("jupyter")))
    return calls


def test_notebooks_are_copied_but_never_over_the_users(launches, tmp_path):
    notebook = tmp_path / "fivetowers-notebooks" / "play.ipynb"
    assert main(["play"]) == 0
    assert json.loads(notebook.read_bytes())["cells"]
    notebook.write_text("mine")
    assert main(["play"]) == 0
    assert notebook.read_text() == "mine"
    assert len(launches) == 2


def test_older_lessons_are_kept_and_the_newer_ones_are_put_beside_them(launches, tmp_path, capsys):
    released = Path(__file__).parents[1] / "released" / "0adc7c7" / "tutorials"
    shutil.copytree(released, tmp_path / "old")
    assert main(["play", "--dir", "old"]) == 0
    [newer] = (tmp_path / "old").glob("newer-lessons-*")
    assert re.search(
        rf"newer versions of 1-the-game.*{re.escape(str(newer))}", capsys.readouterr().err
    )
    for file in released.iterdir():
        assert (tmp_path / "old" / file.name).read_bytes() == file.read_bytes()
        assert (newer / file.name).read_bytes() != file.read_bytes()

    answered = newer / "1-the-game.ipynb"
    answered.write_bytes(answered.read_bytes().replace(b"my_build = ...", b"my_build = 1"))
    assert main(["play", "--dir", str(newer)]) == 0
    assert capsys.readouterr().err == ""


@pytest.mark.posix
def test_the_terminal_finds_our_commands_though_no_environment_is_active(launches):
    assert main(["play"]) == 0
    assert Path(shutil.which("fivetowers")).parent == Path(sys.executable).parent
    assert os.environ["PATH"].endswith(os.defpath)


def test_other_flags_go_to_jupyterlab(launches, tmp_path):
    flags = ["--no-browser", "--port", "8890", "--ip=localhost", "--ServerApp.port_retries=0"]
    assert main(["play", *flags[:3], "--dir", "my games/new", *flags[3:]]) == 0
    assert launches[0] == [
        f"--ServerApp.root_dir={tmp_path / 'my games' / 'new'}",
        "--LabApp.default_url=/lab/tree/play.ipynb",
        "--LabApp.expose_app_in_browser=True",
        "--TerminalsExtensionApp.terminal_manager_class=fivetowers._cli.terminal.Terminals",
        *flags,
    ]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ([], "required"),
        (["paly"], "'paly'"),
        (["play", "--dir"], "expected one argument"),
        (["play", "--dir", "taken"], "is a file"),
        (["play", "--dir", "taken/below"], "taken"),
        (["play", "--no-browsr"], "did you mean '--no-browser'"),
        (["play", "--notebook-dir=here"], "--dir"),
        (["play", "here"], "--dir"),
    ],
)
def test_a_mistake_is_one_line_and_status_2(launches, tmp_path, capsys, arguments, cause):
    (tmp_path / "taken").touch()
    assert main(arguments) == 2
    [line] = capsys.readouterr().err.splitlines()
    assert line.startswith("fivetowers: ")
    assert cause in line
    assert launches == []
    assert os.listdir(tmp_path) == ["taken"]


@pytest.fixture
def start(tmp_path):
    """Starts the real command, away from the user's own Jupyter."""
    home = {f"JUPYTER_{name}_DIR": str(tmp_path / name) for name in ("CONFIG", "DATA", "RUNTIME")}
    command = [sys.executable, "-m", "fivetowers", "play", "--no-browser", "--allow-root"]
    with contextlib.ExitStack() as cleanup:

        def start(*flags):
            server = subprocess.Popen(
                [*command, "--dir", str(tmp_path / "games"), *flags],
                env=os.environ | home,
                stderr=subprocess.PIPE,
                text=True,
            )
            cleanup.enter_context(server)
            cleanup.callback(server.kill)
            watchdog = threading.Timer(120, server.kill)
            cleanup.callback(watchdog.cancel)
            watchdog.start()
            return server

        yield start


def fetch(server, url):
    """JupyterLab prints its link a moment before it listens."""
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    while server.poll() is None:
        try:
            with direct.open(url) as reply:
                return json.load(reply)
        except urllib.error.HTTPError:
            raise
        except urllib.error.URLError:
            time.sleep(0.05)
    pytest.fail("JupyterLab stopped")


def test_the_real_server_is_local_needs_its_token_and_opens_the_game(start):
    server = start("--port=0")
    link = re.compile(r"(http://127\.0\.0\.1:\d+)/lab/tree/play\.ipynb\?token=(\w+)")
    found = next(filter(None, map(link.search, server.stderr)), None)
    assert found, "JupyterLab printed no link to the game"
    address, token = found.groups()
    assert fetch(server, f"{address}/api/contents/play.ipynb?token={token}")["type"] == "notebook"
    with pytest.raises(urllib.error.HTTPError, match="403"):
        fetch(server, f"{address}/api/contents/play.ipynb")


@pytest.mark.release
def test_a_value_that_jupyterlab_refuses_is_a_mistake_too(start):
    server = start("--port=abc")
    [line] = server.stderr
    assert "'abc'" in line
    assert server.wait() == 2
