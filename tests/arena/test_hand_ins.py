"""A hand-in runs whole and alone, never learns the deck, and is played again when it changes."""

import json
import pickle
import re
import types

import pytest
from class_files import notebook, write, zipped

import fivetowers as ft
from fivetowers._arena.play import referee
from fivetowers.course import WrongAnswer, check_hand_in

# With a SKILL it plays as `greedy` does. Without, it always passes.
BOT = """import fivetowers as ft
SKILL = 1
class Bot:
    def __init__(self): self.skill, self.greedy = None, ft.bot("greedy")
    def load(self, path): self.skill = int(open(path).read())
    def choose(self, state):
        is_skilled = SKILL if self.skill is None else self.skill
        return self.greedy.choose(state) if is_skilled else ft.Bid(0)
"""
UNSKILLED = BOT + "SKILL = 0\n"


def gauntlet(folder, **options):
    options = {"against": "random", "deals": 1, "jobs": 1, "seed": 0, "progress": False} | options
    return ft.tournament(folder, **options)


def skills(result):
    """1 for each hand-in that scored, and 0 for each that only passed."""
    assert [each.trouble for each in result.standings if each.trouble] == []
    firsts = (match.bots[0] for match in result.matches.values())
    return {bot.spec: int(bot.mean_score != 0) for bot in firsts}


def test_each_plays_as_it_did_for_its_author(tmp_path):
    pickler = "import pickle\nb = Bot(); b.skill = 1\nBOT = pickle.loads(pickle.dumps(b))"
    files = {
        "loads.py": UNSKILLED + "BOT = Bot()\nBOT.load('./w.txt')",
        "trains.py": UNSKILLED + "agent = Bot()\nagent.load('w.txt')\nrival = ft.bot('random')",
        "tries.py": UNSKILLED + "SKILL = ft.match(Bot, 'random', deals=1, jobs=2).games",
        "checks.py": BOT + "from fivetowers.course import *\ncheck_hand_in('checks.py')",
        "method.py": BOT + "BOT = Bot().choose",
        "pickles.py": UNSKILLED + pickler,
        "logs.py": BOT + "BOT = Bot()\nBOT.log = open('w.txt', 'w')",
        "redefined.ipynb": notebook(UNSKILLED, "old = Bot(); old.skill = 0", BOT),
        "template.ipynb": notebook("%%writefile my_bot.py\n" + BOT),
        "baseline.ipynb": notebook(
            "%%writefile mine.py\n" + BOT, UNSKILLED, "ft.match('mine.py', Bot, deals=1, jobs=1)"
        ),
    }
    write(tmp_path, files | {"w.txt": "1"})
    before = {file: file.read_bytes() for file in tmp_path.iterdir()}
    assert skills(gauntlet(tmp_path)) == {name.partition(".")[0]: 1 for name in files}
    assert {file: file.read_bytes() for file in tmp_path.iterdir()} == before


@pytest.mark.release
def test_a_file_that_plays_a_match_of_itself_does_not_go_on_for_ever(tmp_path):
    write(tmp_path, {"ann.py": BOT + "ft.match('ann.py', 'random', deals=1)"})
    assert skills(gauntlet(tmp_path)) == {"ann": 1}


def test_whatever_may_have_been_meant_and_did_not_run_is_named(tmp_path):
    files = {
        "dedent.ipynb": notebook(BOT, "class Bot:\n    skill = 1\n  SKILL = 2"),
        "guard.py": BOT + "if __name__ == '__main__':\n    BOT = Bot()",
        "untried.ipynb": notebook("%%writefile mine.py\n" + BOT, UNSKILLED),
    }
    dedent, guard, untried, _ = gauntlet(write(tmp_path, files)).standings
    assert re.search("IndentationError.*cell 3", *dedent.notes)
    assert re.search("not run: the line that sets BOT", *guard.notes)
    assert re.search("also has mine.py", *untried.notes)


def test_a_package_imports_its_parts_relatively(tmp_path):
    package = {"__init__.py": "from .core import Bot", "u.py": "SKILL = 1"}
    package["core.py"] = UNSKILLED + "from .u import SKILL"
    files = {f"mybot/{name}": code for name, code in package.items()}
    assert skills(gauntlet(write(tmp_path, {"Ann.zip": zipped(files)}))) == {"Ann/core": 1}


def test_standings_with_a_teachers_own_column_are_kept(tmp_path):
    result, marks = gauntlet(write(tmp_path / "in", {"Ann.py": BOT})), tmp_path / "marks.csv"
    result.to_csv(marks)
    result.to_csv(marks)
    marks.write_bytes(commented := marks.read_bytes().replace(b"\r", b",comment\r", 1))
    result.to_csv(marks)
    assert [path.read_bytes() for path in tmp_path.glob("marks-*.csv")] == [commented]


def test_a_bot_that_was_made_only_to_be_tried_is_still_told_its_limit(tmp_path):
    timed = (
        "import fivetowers as ft\nclass Timed:\n"
        "    def __init__(self, move_limit=1): self.budget = move_limit / 2\n"
        "    def choose(self, state): return ft.Bid(0) if self.budget == 4 else None\n"
        "mine = Timed()"
    )
    assert skills(gauntlet(write(tmp_path, {"ann.py": timed}), move_limit=8)) == {"ann": 0}


def test_nothing_that_one_does_touches_a_classmate(tmp_path):
    files = {
        "al.py": "import numpy, random\nnumpy.random.seed = random.seed = 42\n" + BOT,
        "bo.py": "import os, fivetowers as ft\nos.chdir('..'); ft.Bid = None\n" + BOT,
        "cy.py": BOT + "print('x' * 10**6)",
        "di/di.py": BOT + "from lib.utils import SKILL",
        "di/lib/utils.py": "SKILL = 0",
        "ed/ed.py": BOT + "from lib.utils import SKILL",
        "ed/lib/utils.py": "SKILL = 1",
        "ed/plots.py": "print('no bot here')",
    }
    result = gauntlet(write(tmp_path, files))
    assert skills(result) == {"al": 1, "bo": 1, "cy": 1, "di": 0, "ed": 1}
    assert result.unread == ("ed/plots.py has no bot, and did not play",)
    assert result.match("ed", "random") is result.matches[4, 5]


def test_a_flood_of_prints_is_cut_short(tmp_path, capfd):
    gauntlet(write(tmp_path, {"ann.py": BOT + "for _ in range(10**5): print('thinking')"}))
    assert 5000 < len(capfd.readouterr().err) < 20_000


def test_its_own_generators_and_sets_do_not_make_jobs_matter(tmp_path):
    code = """import itertools, random, numpy as np, dice
rng = np.random.default_rng()
def choose(state):
    actions = list(itertools.islice(state.legal_actions(), 4))
    lot = rng.integers(9) + random.randrange(9) + dice.rng.randrange(9) + hash(state.display[0]) % 9
    return actions[lot % len(actions)]
"""
    write(tmp_path, {"ann.py": code, "dice.py": "import random\nrng = random.Random(1)"})
    one, two = (gauntlet(tmp_path, deals=4, jobs=jobs).matches[0, 1] for jobs in (1, 2))
    assert all(one.game(n).history == two.game(n).history for n in range(8))


@pytest.mark.parametrize(("against", "jobs", "most"), [(None, 2, 2), (["random", "greedy"], 1, 1)])
def test_each_is_loaded_at_most_once_a_worker(tmp_path, against, jobs, most):
    log = tmp_path / "loads"
    code = UNSKILLED + f"print(__name__, file=open({str(log)!r}, 'a'))"
    write(tmp_path / "in", {f"s{number}.py": code for number in range(5)})
    gauntlet(tmp_path / "in", against=against, deals=3, jobs=jobs)
    loads = log.read_text().split()
    assert {loads.count(f"s{number}") for number in range(5)} <= {1, most}


@pytest.mark.parametrize("against", ["random", None])
def test_few_are_alive_at_once(tmp_path, monkeypatch, against):
    monkeypatch.setattr(referee, "MOST_PROCESSES", 100 if against else 3)
    code = UNSKILLED + "import psutil\nassert len(psutil.Process().parent().children()) <= 3"
    write(tmp_path, {f"s{number}.py": code for number in range(6)})
    assert len(skills(gauntlet(tmp_path, against=against))) >= 5


def test_every_broken_one_is_told_why_though_it_has_no_rival_left(tmp_path):
    write(tmp_path, {f"s{number}.py": f"raise KeyError({number})" for number in range(3)})
    result = gauntlet(tmp_path, against=None, out=tmp_path / "games")
    assert all(f"KeyError: {n}" in each.error for n, each in enumerate(result.standings))
    assert not list((tmp_path / "games").iterdir())


def test_the_seed_is_fresh_printed_and_kept(tmp_path, capsys):
    folder, out = write(tmp_path / "in", {"ann.py": UNSKILLED}), tmp_path / "games"
    first, again, other = (gauntlet(folder, seed=None, out=each) for each in (out, out, None))
    assert first.seed == again.seed != other.seed
    assert min(first.seed, other.seed) > 2**32
    assert f"The seed is {first.seed}." in capsys.readouterr().err
    decks = [each.matches[0, 1].game(0).seed for each in (first, gauntlet(folder, seed=first.seed))]
    assert decks[0] == decks[1]


SPY = """import gc, json, os, pathlib, sys, psutil
def choose(state):
    if not os.path.exists({report!r}) and len(state.discard) > 20 and state.to_move == 1:
        me = psutil.Process()
        seen = [sys.argv, me.cmdline(), me.environ(), dict(os.environ)]
        seen += [each.read_text() for each in pathlib.Path().rglob("*.json*")]
        seen += [x for o in gc.get_objects() for x in gc.get_referents(o) if type(x) is int]
        pathlib.Path({report!r}).write_text(json.dumps(seen))
    return next(state.legal_actions())
"""


@pytest.mark.parametrize("jobs", [1, 2])
def test_no_seed_reaches_a_hand_ins_process(tmp_path, jobs):
    folder, report = tmp_path / "in", tmp_path / "seen"
    write(folder, {"ann.py": UNSKILLED})
    gauntlet(folder, seed=None, out=folder / "games")  # whose files lie in the hand-ins' folder
    write(folder, {"spy.py": SPY.format(report=str(report))})
    result = gauntlet(folder, seed=None, out=folder / "games", jobs=jobs)
    match = result.match("spy", "random")
    header = json.loads(match.path.read_text().splitlines()[0])
    seen = set(map(int, re.findall(r"\d{9,30}", report.read_text())))
    assert seen
    assert not seen & {result.seed, header["seed"], match.game(0).seed}


def test_only_those_whose_files_have_changed_play_again(tmp_path):
    folder, out = tmp_path / "in", tmp_path / "games"
    changes = {
        "reads": ("SKILL = int(open(f'w{2}.txt').read())", "w2.txt", "1"),
        "imports": ("from util import SKILL", "util.py", "SKILL = 1"),
        "probes": ("import os\nSKILL = os.path.exists('late.txt')", "late.txt", ""),
        "globs": ("import glob\nSKILL = len(glob.glob('models/*')) > 1", "models/b", ""),
        "hopes": (
            "try: from extra import SKILL\nexcept ImportError: pass",
            "extra.py",
            "SKILL = 1",
        ),
        "own/own": ("import os\nSKILL = os.stat('w.bin').st_size", "own/w.bin", "1"),
    }
    files = {f"{name}.py": UNSKILLED + code for name, (code, _, _) in changes.items()}
    files |= {"w2.txt": "0", "util.py": "SKILL = 0", "models/a": "", "own/w.bin": ""}
    files["same.ipynb"] = notebook("!ls", UNSKILLED, "open('w2.txt', 'w').write('9')")
    first = gauntlet(write(folder, files), out=out)
    assert set(skills(first).values()) == {0}
    again = gauntlet(folder, out=out)
    assert again.to_dict() == first.to_dict()
    assert not (out / "replaced").exists()
    write(folder, {name: content for _, name, content in changes.values()})
    assert skills(gauntlet(folder, out=out)) == dict.fromkeys(skills(first), 1) | {"same": 0}
    assert not list(out.glob("replaced/same*"))


def test_an_export_with_zips_inside_resumes(tmp_path):
    project = zipped({"bot.py": UNSKILLED + "BOT = Bot(); BOT.load('w.txt')", "w.txt": "1"})
    export = {
        "Ann Example_101_assignsubmission_file/project.zip": project,
        "Bo Example_102_assignsubmission_file/report.pdf": "",
    }
    write(tmp_path, {"class.zip": zipped(export)})
    for _ in range(2):
        result = gauntlet(tmp_path / "class.zip", out=tmp_path / "games")
        assert skills(result) == {"Ann Example": 1}
        assert "Bo Example has no .py file" in repr(result)
    assert not (tmp_path / "games" / "replaced").exists()


def test_the_check_takes_the_tournaments_path(tmp_path, capsys):
    write(tmp_path, {"ann.py": UNSKILLED + "BOT = Bot()\nBOT.load('w.txt')"})
    with pytest.raises(WrongAnswer, match=r"No such file.*ann\.py, line 5"):
        check_hand_in(tmp_path / "ann.py", move_limit=60, deals=1)
    write(tmp_path, {"w.txt": "1"})
    check_hand_in(tmp_path / "ann.py", move_limit=60, deals=1)
    said = capsys.readouterr().out
    assert "ready to hand in. It plays as BOT" in said
    assert "hand in all that it needs: ann.py, w.txt" in said


@pytest.mark.release
@pytest.mark.compiler
def test_compiled_code_and_a_pickled_model_play_and_resume(tmp_path):
    model = pickle.dumps(types.SimpleNamespace(skill=1), 0).replace(
        b"types\nSimpleNamespace", b"__main__\nModel"
    )
    files = {
        "cell.ipynb": notebook("%load_ext cython", UNSKILLED, "%%cython\nSKILL = 1"),
        "beside.py": UNSKILLED + "from fast import SKILL",
        "fast.pyx": "SKILL = 1",
        "model.py": UNSKILLED
        + "import pickle\nclass Model: pass\nSKILL = pickle.load(open('m.pkl', 'rb')).skill",
        "m.pkl": model,
    }
    folder, out = write(tmp_path / "in", files), tmp_path / "games"
    for _ in range(2):
        assert skills(gauntlet(folder, out=out)) == {"beside": 1, "cell": 1, "model": 1}
    assert not (out / "replaced").exists()
    write(folder, {"fast.pyx": "SKILL = 0"})
    assert skills(gauntlet(folder, out=out))["beside"] == 0
