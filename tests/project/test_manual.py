"""The manual is true: its examples print what it says, and what it names exists."""

import doctest
import io
import os
import re
import subprocess
import sys
import tomllib
from contextlib import redirect_stdout
from pathlib import Path
from xml.etree import ElementTree

import ipywidgets
import pytest

from fivetowers._bots.kinds import BOTS
from fivetowers._bots.ladder import RUNGS
from fivetowers._settings import Range, switch

ROOT = Path(__file__).parents[2]
DOCS, PACKAGE = ROOT / "docs", ROOT / "search" / "fivetowers"
PAGES = [ROOT / "README.md", *sorted(DOCS.glob("*.md"))]
SEARCHES = [name for name, kind in BOTS.items() if kind.search and name not in (*RUNGS, "greedy")]

EXAMPLE = re.compile(
    r"^```python\n(?P<code>.*?)^```\n(?:\s*This prints:\s*^```text\n(?P<claim>.*?)^```)?",
    re.MULTILINE | re.DOTALL,
)
LOOSELY = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE | doctest.DONT_ACCEPT_TRUE_FOR_1


def run_examples(text, name):
    """Run a page's examples in order, and hold each to the output that is shown after it."""
    examples = EXAMPLE.findall(text)
    claims = [claim for _, claim in examples if claim]
    assert len(claims) == text.count("This prints"), "a claim does not follow its example"
    names, checker = {"__name__": "__main__"}, doctest.OutputChecker()
    for code, claim in examples:
        if "fivetowers.pettingzoo" in code:
            pytest.importorskip("pettingzoo")
        if "import pyspiel" in code:
            pytest.importorskip("pyspiel")
        with redirect_stdout(io.StringIO()) as output:
            exec(compile(code, name, "exec"), names)
        if claim and not checker.check_output(claim, output.getvalue(), LOOSELY):
            fault = checker.output_difference(doctest.Example(code, claim), output.getvalue(), 0)
            raise AssertionError(f"{name} is wrong about this example:\n{code}\n{fault}")


def section(page, title):
    """The text under a heading, up to the next heading of the same or a higher rank."""
    rank = title.count("#")
    text = (DOCS / page).read_text("utf-8").split(f"\n{title}\n")[1]
    return re.split(rf"^#{{1,{rank}}} ", text, flags=re.MULTILINE)[0]


@pytest.mark.parametrize(
    "page", [page for page in PAGES if "```python" in page.read_text("utf-8")], ids=lambda p: p.name
)
def test_a_pages_examples_print_what_it_says(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    try:
        run_examples(page.read_text("utf-8"), page.name)
    finally:
        ipywidgets.Widget.close_all()


@pytest.mark.parametrize(
    ("right", "wrong", "message"),
    [
        ("[11, 0]", "[12, 0]", "is wrong about this example"),
        ("[11, 0]", "[11, ...]\nand more", "is wrong about this example"),
        ("This prints:", "So it is. This prints:", "does not follow its example"),
    ],
)
def test_a_wrong_claim_fails(right, wrong, message):
    text = (DOCS / "rules.md").read_text("utf-8")
    with pytest.raises(AssertionError, match=message):
        run_examples(text.replace(right, wrong), "rules.md")


@pytest.mark.release
@pytest.mark.compiler
def test_the_cython_example_compiles_and_plays_a_game(tmp_path):
    cell = re.search(r"```cython\n(.*?)```", (DOCS / "native.md").read_text("utf-8"), re.DOTALL)[1]
    script = f"""
import IPython, fivetowers as ft
shell = IPython.InteractiveShell.instance()
shell.run_line_magic("load_ext", "cython")
shell.run_cell({cell!r}).raise_error()
chances = shell.user_ns["chances_in_a_random_game"](ft.Game(seed=3).state, 1)
assert 0 < chances[0] < 1 and chances[-1] in (0, 0.5, 1)
"""
    folders = {"IPYTHONDIR": str(tmp_path), "XDG_CACHE_HOME": str(tmp_path)}
    subprocess.run([sys.executable, "-c", script], env=os.environ | folders, check=True)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        file = page.parent / target if target else page
        assert file.exists(), target
        if anchor:
            titles = re.findall(r"^#+ (.*)", file.read_text("utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", t.lower()).replace(" ", "-") for t in titles]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_table_has_the_line_that_makes_it_one(page):
    prose = re.sub(r"^```.*?^```", "", page.read_text("utf-8"), flags=re.MULTILINE | re.DOTALL)
    for line in re.findall(r"\n\n\|.*\n(.*)", prose):
        assert re.fullmatch(r"(\| :?-+:? )+\|", line)


def value_of(cell):
    """The number, switch or word that a table's cell shows."""
    text = cell.strip("`")
    if power := re.fullmatch(r"(\d+)([⁻⁰¹²³⁴-⁹]+)( \N{MINUS SIGN} 1)?", text):
        exponent = power[2].translate(str.maketrans("⁻⁰¹²³⁴⁵⁶⁷⁸⁹", "-0123456789"))
        return int(power[1]) ** int(exponent) - bool(power[3])
    try:
        return float(text)
    except ValueError:
        return {"true": True, "false": False, "Not set": None}.get(text, text)


@pytest.mark.parametrize("name", SEARCHES)
def test_the_tables_of_options_agree_with_the_settings(name):
    tables = section("bots.md", "### Every search") + section("bots.md", f"### `{name}`")
    rows = re.findall(r"^\| `(\w+)` \| (.*?) \| (.*?) \|", tables, re.MULTILINE)
    if name == "puct":  # as the page says
        rows = [row for row in rows if row[0] not in ("threads", "weights")]
    settings = BOTS[name].defaults
    readers = settings.options()
    assert sorted(option for option, _, _ in rows) == sorted(readers)
    for option, default, span in rows:
        actual, reader = getattr(settings, option), readers[option]
        if isinstance(actual, float):
            actual = pytest.approx(actual, rel=0.005)  # the page rounds
        assert value_of(default) == (None if actual == "" else actual), option
        if isinstance(reader, Range):
            assert [*map(value_of, span.split(" to "))] == [reader.lowest, reader.highest], option
        else:
            assert (span == "`true` or `false`") == (reader is switch), option


def test_the_usual_budgets_agree_with_the_settings():
    text = " ".join(section("bots.md", "### Every search").split())
    for name in ("uct", "mcts"):
        assert f"think for {BOTS[name].defaults.usual_seconds} seconds" in text
    assert f"`expectimax` takes {BOTS['expectimax'].defaults.usual_samples} samples" in text


def test_the_recipes_name_files_and_code_that_exist():
    quoted = set(re.findall(r"`([^`]+)`", section("extending.md", "## Changing the library")))
    paths = {text for text in quoted if re.fullmatch(r"[\w/]+(/|\.(py|pyx|pxd|js))", text)}
    assert paths
    for path in paths:
        assert ((ROOT if path.startswith(("tests/", "search/")) else PACKAGE) / path).exists(), path

    sources = [file for file in PACKAGE.rglob("*") if file.suffix in (".py", ".pyx", ".pxd", ".js")]
    words = {word for file in sources for word in re.findall(r"\w+", file.read_text("utf-8"))}
    names = [text.split(".") for text in quoted - paths if re.fullmatch(r"\w[\w.]*", text)]
    assert {part for name in names for part in name} - words == set()


def test_the_design_picture_has_every_layer_in_order():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))
    contracts = project["tool"]["importlinter"]["contracts"]
    (contract,) = [each for each in contracts if each.get("containers") == ["fivetowers"]]
    layers = re.findall(r"\w+", " ".join(contract["layers"]))
    labels = ElementTree.parse(DOCS / "images" / "design.svg").iterfind(".//*[@class='layer']")
    drawn = [name for label in labels for name in label.text.split(", ")]
    assert drawn == layers
