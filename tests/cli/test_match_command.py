"""`fivetowers match`."""

import json
import os
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

from fivetowers._cli import main

COMMAND = [sys.executable, "-m", "fivetowers", "match"]
SAMPLES = Path(__file__).parents[1] / "samples"
MY_BOT = """
import time
class Slow:
    def choose(self, state):
        time.sleep(0.002)
        return next(state.legal_actions())
"""


def test_json_has_the_fixed_keys(capsys, tmp_path):
    files = [f"--csv={tmp_path / 'games.csv'}", f"--plot={tmp_path / 'plot.svg'}"]
    flags = ["--deals=3", "--players=3", "--jobs=1", "--powers=tree,sand", "--json", *files]
    assert main(["match", "greedy", "random", *flags]) == 0
    result = json.loads(capsys.readouterr().out)
    assert (result["games"], [bot["spec"] for bot in result["bots"]]) == (9, ["greedy", "random"])
    for bot in result["bots"]:
        assert bot["low"] <= bot["win_share"] <= bot["high"]
        assert isinstance(bot["mean_score"], float)
    assert len((tmp_path / "games.csv").read_text().splitlines()) == 1 + 9 * 3
    assert "<svg" in (tmp_path / "plot.svg").read_text(encoding="utf-8")


def hear():
    """A shell's background job ignores Ctrl-C, and so would its children."""
    signal.signal(signal.SIGINT, signal.SIG_DFL)


def test_the_same_command_resumes_after_ctrl_c_and_after_a_kill(tmp_path):
    (tmp_path / "mine.py").write_text(MY_BOT)
    results = tmp_path / "results.jsonl"
    command = [*COMMAND, "mine:Slow", "random", "--deals=20", "--jobs=2", f"--out={results}"]
    if os.name == "posix":
        stops, options = [(signal.SIGINT, 130, 3), (signal.SIGKILL, -9, 15)], {"preexec_fn": hear}
    else:  # SIGTERM kills outright there, and Ctrl-C cannot be sent to one process
        stops, options = [(signal.SIGTERM, 1, 15)], {}
    for stop, status, lines in stops:
        process = subprocess.Popen(command, cwd=tmp_path, stderr=subprocess.PIPE, **options)
        while not results.exists() or len(results.read_bytes().splitlines()) < lines:
            assert process.poll() is None, process.stderr.read()
            time.sleep(0.01)
        process.send_signal(stop)
        # The pipe closes only when the workers have gone too.
        assert b"Traceback" not in process.communicate(timeout=60)[1]
        assert process.returncode == status
    assert json.loads(subprocess.check_output([*command, "--json"], cwd=tmp_path))["games"] == 40
    games = [json.loads(line)["game"] for line in results.read_text().splitlines()[1:]]
    assert sorted(games) == list(range(40))


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["greedy", "random"], "--deals"),
        (["greedy", "--deals=1"], "at least 2 bots"),
        (["greedy", "mcts:secnods=1", "--deals=1"], "did you mean 'seconds'"),
        (["greedy", "mcts:fast", "--deals=1"], "key=value"),
        (["greedy", "nowhere:Bot", "--deals=1"], "No module named 'nowhere'"),
        (["greedy", "json:codecs", "--deals=1"], "an object with choose(state)"),
        (["greedy", "random", "--deals=1", "--plot=plot.doc"], ".png"),
        (["greedy", "random", "--deals=1", "--out=same", "--csv=same"], "a file of their own"),
    ],
)
def test_a_mistake_is_one_line(arguments, cause, capsys):
    assert main(["match", *arguments]) == 2
    [line] = capsys.readouterr().err.splitlines()
    assert cause in line


@pytest.mark.parametrize("jobs", ["1", "2"])
def test_a_bots_prints_go_to_standard_error(tmp_path, jobs):
    (tmp_path / "chatty.py").write_text(
        "import os\nprint('loading')\n"
        + MY_BOT.replace("time.sleep(0.002)", "print('thinking ∞'); os.write(1, b'raw')"),
        encoding="utf-8",
    )
    command = [*COMMAND, "chatty:Slow", "random", "--deals=1", "--json", "--jobs", jobs]
    environment = os.environ | {"PYTHONIOENCODING": "cp1252"}
    run = subprocess.run(command, cwd=tmp_path, capture_output=True, env=environment)
    assert json.loads(run.stdout)["bots"][0]["failures"] == 0
    assert all(word in run.stderr for word in (b"loading", b"thinking", b"raw"))


def test_a_narrow_encoding_loses_neither_the_result_nor_the_csv(tmp_path):
    command = [*COMMAND, "strong", "random", "--deals=2", "--jobs=1", "--csv=r.csv"]
    environment = os.environ | {"PYTHONIOENCODING": "cp1252"}
    assert rb"to +\u221e)" in subprocess.check_output(command, cwd=tmp_path, env=environment)
    assert len((tmp_path / "r.csv").read_text().splitlines()) == 9


@pytest.mark.posix
def test_on_a_full_disk_the_old_plot_stays_and_is_named(tmp_path):
    import resource

    def fill_up():
        resource.setrlimit(resource.RLIMIT_FSIZE, (5000, 5000))

    (tmp_path / "old.png").write_bytes(b"Matplotlib")
    command = [*COMMAND, "greedy", "random", "--deals=1", "--jobs=1", "--plot=old.png"]
    run = subprocess.run(command, cwd=tmp_path, capture_output=True, preexec_fn=fill_up)
    assert (run.returncode, run.stderr.endswith(b"'old.png'\n")) == (2, True)
    assert [(f.name, f.read_bytes()) for f in tmp_path.iterdir()] == [("old.png", b"Matplotlib")]


@pytest.mark.parametrize(
    "command",
    [
        "analyse game.json --html game.json",
        "analyse game.json --html link.json",
        "analyse game.json --bot mcts:weights=my.weights --html my.weights",
        "match mcts:weights=my.weights random --deals 1 --csv my.weights",
        "match my_slow_bot:Slow random --deals 1 --csv my_slow_bot.py",
        "tournament . random --deals 1 --html my_slow_bot.py",
        "sweep mcts weights=my.weights --csv ./my.weights",
    ],
)
def test_no_command_overwrites_what_it_reads(command, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.delitem(sys.modules, "my_slow_bot", raising=False)
    shutil.copy(SAMPLES / "game-v1.json", "game.json")
    shutil.copy(SAMPLES / "weights-v2.weights", "my.weights")
    os.link("game.json", "link.json")
    Path("my_slow_bot.py").write_text(MY_BOT)
    before = {file: file.read_bytes() for file in tmp_path.glob("*.*")}
    assert main(command.split()) == 2
    assert "would overwrite" in capsys.readouterr().err
    assert {file: file.read_bytes() for file in tmp_path.glob("*.*")} == before


def test_analyse_tells_a_matchs_results_and_opens_one_of_its_games(capsys):
    results = str(SAMPLES / "match-v1.jsonl")
    assert main(["analyse", results]) == 2
    assert "a match's results" in capsys.readouterr().err
    assert main(["analyse", results, "--game=1", "--json", "--bot=mcts:simulations=2"]) == 0
    assert json.loads(capsys.readouterr().out)["phase"] == "over"
