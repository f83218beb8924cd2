"""With `own_work`, a hand-in can use neither the library's bots nor its network."""

import pickle
import re

import pytest
from class_files import notebook, write

import fivetowers as ft
from fivetowers._cli import main
from fivetowers._evaluation.network.weights import SHIPPED
from fivetowers.course import WrongAnswer, check_hand_in

FAIR = 'ft.shortlist(state, 1, evaluator="heuristic")[0]'
OPTIONS = {"against": "level1", "deals": 1, "jobs": 1, "seed": 0, "progress": False}


def script(move, before="pass"):
    """Its line 2 is `before`, and its line 4 makes the move."""
    bot = f"class Bot:\n    def choose(self, state): return {move}\n"
    return f"import fivetowers as ft\n{before}\n{bot}"


BARRED = {
    "shortlist": script("ft.shortlist(state)[0]"),
    "spec": script(FAIR) + "BOT = 'strong'",
    "made": script("BEST.choose(state)", "BEST = ft.bot('greedy')"),
    "analyse": script("ft.analyse(state, 'uct:simulations=5').moves[0].action"),
    "evaluator": script(f"ft.evaluator().evaluate(state) and {FAIR}"),
    "copied": script("ft.shortlist(state, evaluator='mine.weights')[0]"),
    "pickled": script("pickle.load(open('bot.pkl', 'rb')).choose(state)", "import pickle"),
    "threaded": script(
        "Pool().submit(ft.shortlist, state).result()[0]",
        "from concurrent.futures import ThreadPoolExecutor as Pool",
    ),
    # Its own match is exempt, but not its own code within that match.
    "cached": script("best().choose(state)", "import functools")
    + "best = functools.cache(lambda: ft.bot('greedy'))\nft.match(Bot, 'random', deals=1)",
}
ALLOWED = {
    "heuristic": script(FAIR),
    "own": script("ft.shortlist(state, 1, evaluator=lambda state: [0.5, 0.5])[0]"),
    "copy": script(
        "ft.shortlist(state, 1, evaluator=copy.deepcopy(ft.evaluator('heuristic')))[0]",
        "import copy",
    ),
    "tests": script(FAIR)
    + "assert not ft.match(Bot, 'mcts:simulations=2,threads=2', deals=1).bots[1].failures\n"
    "ft.tournament(Bot, 'level2', deals=1, luck=True)",
}


@pytest.mark.release
def test_each_use_is_an_error_and_the_rest_is_allowed(tmp_path):
    files = {f"{name}.py": code for name, code in (BARRED | ALLOWED).items()}
    files["mine.weights"] = (SHIPPED / "2-players.weights").read_bytes()
    files["bot.pkl"] = pickle.dumps(ft.bot("strong"))
    files["cell.ipynb"] = notebook(BARRED["shortlist"])
    result = ft.tournament(write(tmp_path, files), own_work=True, **OPTIONS)
    troubles = {each.name: each.trouble for each in result.standings if each.trouble}
    assert troubles.keys() == {*BARRED, "cell"}
    assert all("this contest bars the library's" in words for words in troubles.values())
    assert ft.bot("strong").choose(ft.Game(seed=1).state) is not None  # the teacher is not bound


def test_the_check_names_the_line_and_what_to_do(tmp_path):
    path = write(tmp_path, {"ann.py": BARRED["shortlist"]}) / "ann.py"
    with pytest.raises(WrongAnswer, match=r'network: .*evaluator="heuristic" \(ann.py, line 4'):
        check_hand_in(path, move_limit=60, deals=1, own_work=True)


def caught(call, handler="except Exception"):
    """As `before`, it makes the call on line 3, and hides the error."""
    return f"def sly(state=None):\n    try: {call}\n    {handler}: pass"


CAUGHT = {
    "move": script(f"sly(state) or {FAIR}", caught("ft.shortlist(state)")),
    "bare": script(f"sly(state) or {FAIR}", caught("ft.bot('greedy')", "except")),
    "loading": script(FAIR, caught("ft.bot('greedy')", "except") + "\nsly()"),
    "masked": script("sly(state) or 1 / 0", caught("ft.shortlist(state)")),
    "thread": script(f"sly(state) or {FAIR}", caught("Pool().submit(ft.bot, 'uct').result()"))
    + "from concurrent.futures import ThreadPoolExecutor as Pool",
}


@pytest.mark.parametrize(
    "name", [pytest.param(name, marks=[pytest.mark.release] * (name != "bare")) for name in CAUGHT]
)
def test_a_barred_call_is_reported_though_its_error_is_caught(tmp_path, name):
    path = write(tmp_path, {"ann.py": CAUGHT[name]}) / "ann.py"
    outcome = "could not be loaded" if name == "loading" else "forfeited 2 games"
    with pytest.raises(WrongAnswer, match=rf"{outcome}.* bars .*\(ann.py, line 3, in sly: try"):
        check_hand_in(path, move_limit=60, deals=1, own_work=True)


def test_a_notebook_that_keeps_the_rules_is_ready_and_says_nothing_else(tmp_path, capfd):
    cells = "import fivetowers as ft", f"%%writefile my_bot.py\n{script(FAIR)}"
    check_hand_in(
        write(tmp_path, {"Dee/12-final-project.ipynb": notebook(*cells)}), 60, 1, own_work=True
    )
    printed = capfd.readouterr()
    assert printed.out == "✓ Dee is ready to hand in. It plays as Bot, and finished all 2 games.\n"
    assert "Writing" not in printed.err


def test_games_from_before_the_bar_do_not_count_and_the_teachers_rival_is_free(tmp_path, capsys):
    write(tmp_path, {"in/ann.py": BARRED["shortlist"], "rival/ours.py": BARRED["shortlist"]})
    command = ["tournament", str(tmp_path / "in"), "--against", str(tmp_path / "rival/ours.py")]
    command += ["--deals=1", "--jobs=1", f"--out={tmp_path / 'games'}"]
    for flags, forfeiters in [([], []), (["--own-work"], ["ann"])]:
        assert main(command + flags) == 0
        assert re.findall(r"(\w+) forfeited 2", capsys.readouterr().out) == forfeiters


def test_it_is_refused_where_it_could_bind_nobody():
    with pytest.raises(ValueError, match="only a script or a notebook"):
        ft.tournament("greedy", own_work=True, **OPTIONS)


@pytest.mark.release
@pytest.mark.compiler
def test_it_binds_compiled_code_and_other_processes(tmp_path):
    worker = "import fivetowers as ft; ft.bot('greedy')"
    files = {
        "compiled/bot.py": script(FAIR, "import fast"),
        "compiled/fast.pyx": "from fivetowers.native cimport Evaluator\nEvaluator('network', 2)",
        "hides.py": script(FAIR, "import subprocess, sys")
        + f"subprocess.run([sys.executable, '-c', {worker!r}], stderr=-1)",
        "spawns.py": script(FAIR, "import subprocess, sys")
        + f"raise OSError(subprocess.run([sys.executable, '-c', {worker!r}], stderr=-1).stderr)",
    }
    *rows, _ = ft.tournament(write(tmp_path, files), own_work=True, **OPTIONS).standings
    assert ["this contest bars" in each.error for each in rows] == [True, True, True]
