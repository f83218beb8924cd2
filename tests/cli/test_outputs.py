"""What the commands write: CSV files for a spreadsheet, the tournament's page, and never over."""

import csv
import html
import io
import re
import shutil
from pathlib import Path

import pytest
from class_files import write

import fivetowers as ft
from fivetowers._cli import main

GAMES = "--deals=1 --jobs=1"
WRITERS = {
    "games.csv": f"match greedy random {GAMES} --csv",
    "standings.csv": f"tournament greedy random {GAMES} --csv",
    "sweep.csv": f"sweep uct simulations=1,2 {GAMES} --csv",
    "board.html": f"tournament greedy random {GAMES} --html",
    "results.jsonl": f"match greedy random {GAMES} --out",
    "plot.pdf": f"match greedy random {GAMES} --plot",
}
OTHERS = {
    "marks.csv": "file,lesson,right,of,elo,false_alarm,notes\nann.ipynb,8,2,2,1,1,\n",
    "register.csv": "name;elo\nAnn;1\n",
    "thesis.pdf": "%PDF-1.7",
    "index.html": "<!doctype html><title>My course</title>",
}


class Crasher:
    def choose(self, state):
        raise RuntimeError("x" * 300)


def read(path):
    assert path.read_bytes().startswith(b"\xef\xbb\xbf")
    return list(csv.DictReader(path.read_text("utf-8-sig").splitlines()))


def test_an_output_replaces_a_file_of_its_own_kind_and_no_other(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, command in [*WRITERS.items()] * 2:
        assert main([*command.split(), name]) == 0
    for name, text in OTHERS.items():
        Path(name).write_text(text)
    shutil.copy(Path(__file__).parents[1] / "samples" / "game-v1.json", "game.json")
    Path("a.ipynb").write_text("{")
    before = {path.name: path.read_bytes() for path in tmp_path.iterdir()}
    more = {"marks.csv": "grade a.ipynb --csv", "": "analyse game.json --html", "-": "train --out"}
    for own, command in (WRITERS | more).items():
        for name in before.keys() - {own, own == "marks.csv" and "standings.csv"}:
            assert main([*command.split(), name]) == 2, (command, name)
    monkeypatch.setattr("sys.stdin", io.StringIO("save marks.csv\nsave board.html\n"))
    assert main(["analyse", "--follow"]) == 0
    with pytest.raises(ValueError, match="would overwrite a file of another kind"):
        ft.match("greedy", "random", deals=1, jobs=1, progress=False).to_csv("marks.csv")
    assert {path.name: path.read_bytes() for path in tmp_path.iterdir()} == before
    assert main(["grade", "a.ipynb", "--csv=standings.csv"]) == 0
    assert Path("standings-standings-1.csv").read_bytes() == before["standings.csv"]
    assert read(Path("standings.csv"))[0]["file"] == "a.ipynb"


def test_a_sweeps_figures_are_rounded_but_not_its_settings(tmp_path):
    grid = {"exploration": [0.123456789]}
    result = ft.sweep("uct:simulations=1", grid, deals=3, jobs=1, progress=False)
    result.to_csv(tmp_path / "sweep.csv")
    [row] = read(tmp_path / "sweep.csv")
    assert row.pop("exploration") == "0.123456789"
    assert float(row["high"]) == pytest.approx(result.to_frame().high[0], rel=1e-3)
    assert all(len(re.sub(r"\D", "", cell).strip("0")) <= 5 for cell in row.values())


@pytest.fixture(scope="module")
def gauntlet():
    entrants = {"Zoë Müller-Lüdenscheidt/" + "final_" * 9: "random", "=1+1": Crasher}
    rivals = {"greedy": "greedy", "Broken": Crasher}
    return ft.tournament(entrants, against=rivals, deals=3, jobs=1, progress=False)


def test_the_page_and_the_csv_say_what_was_left_out(tmp_path):
    bot = "import fivetowers as ft\nBOT = ft.bot('random')\n!echo '<i>'"
    write(tmp_path / "in", {"ann.py": bot, "bo.zip": ""})
    result = ft.tournament(tmp_path / "in", "random", deals=1, jobs=1, progress=False)
    result.to_csv(tmp_path / "marks.csv")
    result.save_html(tmp_path / "board.html")
    page = html.unescape(text := (tmp_path / "board.html").read_text("utf-8"))
    assert read(tmp_path / "marks.csv")[0]["notes"] == "not run: !echo '<i>'"
    assert "Not run: !echo '<i>'" in page
    assert "bo.zip was not read" in page
    assert "<i>" not in text


def test_a_gauntlets_csv_has_a_column_for_each_fixed_rival_only(gauntlet, tmp_path):
    gauntlet.to_csv(tmp_path / "marks.csv")
    zoe, formula, *_ = read(tmp_path / "marks.csv")
    assert (zoe["name"][:10], formula["name"], zoe["rivals_forfeits"]) == (
        "Zoë Müller",
        "'=1+1",
        "6",
    )
    assert [key for key in zoe if key.startswith("against")] == ["against greedy", "against Broken"]
    assert "spec" not in zoe


def test_the_terminal_the_page_and_the_csv_count_forfeits_alike(gauntlet, tmp_path):
    gauntlet.to_csv(tmp_path / "marks.csv")
    gauntlet.save_html(tmp_path / "board.html")
    page, printed = (tmp_path / "board.html").read_text("utf-8"), repr(gauntlet)
    assert gauntlet.standings[0].win_share >= 0.5  # Broken forfeited half of Zoë's games
    for each, row in zip(gauntlet.standings, read(tmp_path / "marks.csv"), strict=True):
        wins, name = f"{each.win_share:.1%}", re.escape(each.name[:10])
        assert (f"{float(row['win_share']):.1%}", row["games"]) == (wins, "12")
        assert re.search(rf"^{name}.* {wins} +12 ", printed, re.MULTILINE)
        assert re.search(rf'title="{name}.*<td>{wins}</td><td class="detail">12<', page)
    assert all("as a win for its rivals" in text for text in (page, printed))


@pytest.fixture
def page():
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        yield browser.new_page(viewport={"width": 390, "height": 800})


@pytest.mark.browser
def test_the_page_fits_a_phone_and_says_what_rivals_forfeited(gauntlet, tmp_path, page):
    gauntlet.save_html(tmp_path / "board.html")
    page.goto((tmp_path / "board.html").as_uri())
    overflow = "all => all.map(each => each.scrollWidth - each.clientWidth)"
    assert page.locator("html, .wide").evaluate_all(overflow) == [0, 0, 0]
    assert "6 games played and 18 forfeited" in page.inner_text("main")
    zoe, formula = (
        page.locator(".standings tbody", has_text=x).inner_text() for x in ("Zoë", "=1")
    )
    assert f"{gauntlet.standings[0].win_share:.1%}" in zoe
    assert "Rivals forfeited 6 of its 12 games" in zoe
    assert formula.split()[:2] == [
        "=1+1",
        f"{gauntlet.standings[1].win_share:.1%}",
    ]  # no rank or Elo
