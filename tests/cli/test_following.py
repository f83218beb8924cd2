"""`fivetowers analyse --follow` loses nothing and guesses nothing."""

import dataclasses
import json
import re
import shutil
from pathlib import Path

import pytest

import fivetowers as ft
from fivetowers._cli import analyse, main
from fivetowers._play.companion.companion import Companion

QUICK = "mcts:simulations=2"
COMPANIONS = Path(__file__).parents[1] / "play" / "autosave-v2.json"  # edited, and corrected
TABLES = COMPANIONS.with_name("autosave-v1.json")
DEAL = "c9 c5 s1 t2 n3"


@pytest.fixture
def follow(tmp_path, monkeypatch, capsys):
    """Gives the exit status and all that was printed. A function among the lines is called."""
    monkeypatch.chdir(tmp_path)

    def run(arguments, *lines):
        pending = [*lines, "quit"]

        def answer(question):
            print(question)
            while callable(line := pending.pop(0)):
                line()
            return line

        monkeypatch.setattr("builtins.input", answer)
        status = main(["analyse", "--follow", f"--bot={QUICK}", *arguments.split()])
        return status, "".join(capsys.readouterr())

    return run


def read(path):
    return json.loads(Path(path).read_text(encoding="utf-8"))


@pytest.mark.parametrize(
    "other",
    [
        ft.Game(3, 0, deals="manual").to_dict(),
        ft.Game(start=ft.Game(seed=1).state, seed=0, deals="manual").to_dict(),
        read(COMPANIONS) | {"start": ft.State().to_dict(), "history": []},
        ft.State().to_dict(),
        None,
    ],
)
def test_nothing_else_is_overwritten(follow, other):
    Path("other.json").write_text(json.dumps(other))
    assert follow("--save other.json")[0] == 2
    assert "Not saved" in follow("", DEAL, "save other.json")[1]
    assert read("other.json") == other


@pytest.mark.parametrize("out", ["game.json", "copy.json"])
def test_a_companions_names_edits_and_waiting_entries_are_kept(follow, out):
    shutil.copy(COMPANIONS, "game.json")
    before = read("game.json")
    _, said = follow(f"game.json --save {out}", "c2 c1", "undo")
    assert "no longer fits" in said
    assert "Seat " not in said
    after = read(out)
    assert before["table"]["waiting"] != [] != before["table"]["earlier"]
    assert after == before | {"table": before["table"] | {"version": after["table"]["version"]}}
    follow(f"{out} --save {out}", "c2 c1")
    assert Companion(out, QUICK).view().round == 4


def test_a_tables_game_is_not_rewritten_by_a_look_and_keeps_its_seats(follow):
    shutil.copy(TABLES, "game.json")
    follow("game.json --save game.json", "show")
    assert read("game.json") == read(TABLES)
    follow("game.json --save game.json", "undo")
    assert read("game.json")["history"] != read(TABLES)["history"]
    assert read("game.json")["table"]["seats"] == read(TABLES)["table"]["seats"]


def test_a_terminal_and_a_companion_on_one_file_keep_each_others_entries(follow):
    companion = Companion(ft.State(), QUICK, autosave="tonight")

    def enter(text):
        companion.handle({"do": "enter", "text": text})
        companion.save()

    enter(DEAL)
    [path] = Path("tonight").iterdir()
    _, said = follow(f"{path} --save {path}", lambda: enter("1"), "2")
    assert "was changed by another program" in said
    follow(f"{path} --save {path}", "3")
    enter("4")
    bids = {ft.Game.load(each).state.bids for each in Path("tonight").iterdir()}
    assert bids == {(1, 3), (1, 4)}


@pytest.mark.parametrize("number", ["1", "2"])
def test_it_asks_which_build_was_made(follow, number):
    _, said = follow("--save game.json", f"{DEAL}/2/p/c", number)
    tower = ft.Game.load("game.json").state.towers(0)["candy"]
    assert f"{number}: candy {tower[0]} {tower[1]}\n" in said


def test_a_needless_pass_is_booked_to_nobody_else(follow):
    _, said = follow("--players 3 --save game.json", DEAL, "5", "p", "p", "q/1")
    assert (said.count("Not done"), "Not entered: q / 1" in said) == (1, True)
    assert ft.Game.load("game.json").state.bids == (5, 0, 0)


def test_a_build_is_the_one_advised_with_the_bid_or_the_advice_says_so(follow, monkeypatch):
    def play(*lines):
        return follow("", "c15 s15 t15 r15 c3", "p", *lines)[1]

    def worst_build_first(state, spec):
        analysis = ft.analyse(state, spec)
        order = -1 if state.phase == "build" else 1
        return dataclasses.replace(analysis, moves=analysis.moves[::order])

    bid = re.findall(r"Best: bid (\d)", play())[-1]
    assert "changed its mind" not in play(bid)
    monkeypatch.setattr(analyse, "analyse", worst_build_first)
    assert "A longer search has changed its mind since the bid." in play(bid)
