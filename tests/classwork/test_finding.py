"""Nobody vanishes from an export, and each copy is a student's own."""

import gc
import pickle
import shutil
import unicodedata

import pytest
from class_files import write, zipped

from fivetowers._classwork import archives, copies
from fivetowers._classwork.copies import Copies
from fivetowers._classwork.finding import find_hand_ins

MOODLE = {
    "Ann Lee_101_assignsubmission_file/my_bot.py": "ann",
    "Ann Lee_101_assignsubmission_file/setup.py": "",
    "Ann Lee_102_assignsubmission_file_/other.ipynb": "other ann",
    "Bo Ek_103_assignsubmission_file/project.zip": zipped(
        {"project/bot.py": "bo", "__MACOSX/project/._bot.py": "", "project/env/pyvenv.cfg": ""}
        | {"project/env/lib/site.py": ""}
    ),
    "Bo Ek_103_assignsubmission_file/w.txt": "7",
    "Bo Ek_103_assignsubmission_onlinetext/onlinetext.html": "",
    "Cy Oh_104_assignsubmission_file/report.pdf": "",
    "Di Wu_105_assignsubmission_file/all.rar": "",
    "Ed Ng_106_assignsubmission_file/torn.zip": zipped({"bot.py": "ed"})[:40],
    "Flo Ito_107_assignsubmission_file_bot.py": "flo",
    "Flo Ito_107_assignsubmission_file_lib.py": "flo's helper",
    "Gus Ray_108_assignsubmission_file/a.zip": zipped({"b.zip": zipped({"c\\bot.py": "gus"})}),
}


def contents(found):
    return {each.name: each.path.read_text() for each in found.hand_ins}


def beside(found, name):
    [hand_in] = [each for each in found.hand_ins if each.name == name]
    return {path.name for path in hand_in.path.parent.iterdir()}


@pytest.mark.parametrize("form", ["folder", "zip", "wrapped zip", "zip in a folder"])
def test_every_student_of_a_moodle_export_has_a_hand_in_or_a_line(tmp_path, form):
    path, files = {
        "folder": ("", MOODLE),
        "zip": ("all.zip", {"all.zip": zipped(MOODLE)}),
        "wrapped zip": ("all.zip", {"all.zip": zipped({f"a/{k}": v for k, v in MOODLE.items()})}),
        "zip in a folder": ("", {"all.zip": zipped(MOODLE)}),
    }[form]
    found = find_hand_ins(write(tmp_path, files) / path)
    assert contents(found) == {
        "Ann Lee (101)": "ann",
        "Ann Lee (102)": "other ann",
        "Bo Ek": "bo",
        "Flo Ito/bot": "flo",
        "Flo Ito/lib": "flo's helper",
        "Gus Ray": "gus",
    }
    assert "w.txt" in beside(found, "Bo Ek")
    assert beside(found, "Flo Ito/bot") == {"bot.py", "lib.py"}
    said = "\n".join(found.unread)
    assert "Cy Oh has no .py file or notebook, only report.pdf" in said
    assert "setup.py was not run" in said
    assert "all.rar was not unpacked" in said
    assert "Ed Ng_106_assignsubmission_file/torn.zip was not read: it is cut off" in said
    assert {path.name for path in tmp_path.iterdir()} == {name.split("/")[0] for name in files}


def test_a_canvas_export_gives_each_student_their_files_under_the_names_they_gave(tmp_path):
    files = {
        "leeann_11_2001_my_bot-2.py": "ann",
        "leeann_11_2002_w-1.txt": "",
        "ekbo_LATE_12_2003_my_bot.py": "bo",
        "ohcy_13_2004_code.zip": zipped({"bot.py": "cy"}),
        "wudi_14_text.html": "",
        "nged_15_2005_bot-1.py": "first",
        "nged_15_2006_bot-2.py": "second",
    }
    found = find_hand_ins(write(tmp_path, files))
    assert contents(found) == {
        "leeann": "ann",
        "ekbo": "bo",
        "ohcy": "cy",
        "nged/bot-1": "first",
        "nged/bot-2": "second",
    }
    assert beside(found, "leeann") == {"my_bot.py", "my_bot-2.py", "w.txt", "w-1.txt"}
    assert [line.split(",")[0] for line in found.unread] == ["wudi has no .py file or notebook"]


def test_in_a_plain_folder_a_name_says_whose_it_is(tmp_path):
    names = {
        "Ann.py": "Ann",
        unicodedata.normalize("NFD", "Zoë (2).PY"): "Zoë (2)",
        "bo.py": "bo.py",
        "bo.ipynb": "bo.ipynb",
        "cy/bot.py": "cy/bot",
        "di/di.py": "di",
        "Dee/12-final-project.ipynb": "Dee",
        "Hal/my_bot.py": "Hal",
        "al/final.py": "al/final",
        "jo/Jo_bot.py": "Jo_bot",
        "ed/src/player.py": "ed/src/player",
    }
    litter = [".ipynb_checkpoints/bo.ipynb", "cy/venv/pyvenv.cfg", "cy/venv/a.py", "Thumbs.db"]
    others = {"flo.zip": zipped({"project/bot.py": "flo/bot"}), "gus.py.txt": ""}
    found = find_hand_ins(write(tmp_path, names | dict.fromkeys(litter, "") | others))
    assert contents(found) == {name: name for name in [*names.values(), "flo/bot"]}
    assert found.unread == [
        "cy/venv was not read: it is a virtual environment",
        "Not run, as they are neither .py files nor notebooks: gus.py.txt",
    ]


def test_a_zip_writes_nothing_outside_its_folder_and_no_more_than_the_limit(tmp_path, monkeypatch):
    monkeypatch.setattr(archives, "MOST_MEGABYTES", 1)
    outside, deep = tmp_path / "outside.py", zipped({"bot.py": ""})
    for _ in range(5):
        deep = zipped({"again.zip": deep})
    half = zipped({"w.txt": "0" * 600_000})
    files = {
        "ann.zip": zipped({"../bot.py": "", str(outside): "", "..\\a.py": "", "bot.py": "ann"}),
        "bo.zip": zipped({"bot.py": "#" * 2**21}),
        "cy.zip": zipped({"a.zip": half, "b.zip": half}),
        "di.zip": deep,
        "ed.zip": zipped({"bot.py": "ed"}).replace(b"KM\x01\x00", b"KM\x02\x00"),
    }
    found = find_hand_ins(write(tmp_path / "in", files))
    said = "\n".join(found.unread)
    assert contents(found) == {"ann/bot": "ann"}
    assert not outside.exists()
    assert said.count("its path leads out of the zip") == 3
    assert "bo.zip was not read: it would unpack past the limit of 1 MB" in said
    assert "cy.zip/b.zip was not read: it would unpack past" in said
    assert "inside 4 other zips" in said
    assert "Not read from ed.zip: bot.py" in said


def test_what_was_unpacked_goes_with_the_callers_hand_ins(tmp_path):
    [hand_in] = find_hand_ins(write(tmp_path, {"ann.zip": zipped({"bot.py": ""})})).hand_ins
    path = pickle.loads(pickle.dumps(hand_in)).path
    gc.collect()
    assert path.exists()
    del hand_in
    gc.collect()
    assert not path.exists()


def test_a_shared_folder_is_copied_once_and_mended_for_the_next_student(tmp_path, monkeypatch):
    files = {f"{n}.py": "" for n in range(30)} | {"models/w.txt": "1", "games/seed": ""}
    hand_ins, copied, copy_file = (
        find_hand_ins(write(tmp_path, files)).hand_ins,
        [],
        shutil.copyfile,
    )
    monkeypatch.setattr(shutil, "copyfile", lambda *both: copied.append(copy_file(*both)))
    with Copies(leave_out=[tmp_path / "games"]) as lender:
        for hand_in in hand_ins:
            copy = lender.lend(hand_in)
            assert (copy.folder / "models/w.txt").read_text() == "1"
            assert {path.name for path in copy.folder.iterdir()} == {
                *(f"{n}.py" for n in range(30)),
                "models",
            }
            write(copy.folder, {"models/w.txt": "2", "logs/mine.txt": ""})
            lender.take_back(copy)
        assert len(copied) == 31 + 29
        assert lender.lend(hand_ins[0]).folder != lender.lend(hand_ins[1]).folder
    assert (tmp_path / "models/w.txt").read_text() == "1"
    assert not copy.folder.exists()


@pytest.mark.posix
def test_beyond_the_limits_of_a_copy_files_can_still_be_read(tmp_path, monkeypatch):
    monkeypatch.setattr(copies, "MOST_FILES", 2)
    write(tmp_path, {"a.txt": "a", "data/b.txt": "b", "c.txt": "c", "z.py": "z"})
    with Copies() as lender:
        copy = lender.lend(find_hand_ins(tmp_path / "z.py").hand_ins[0])
        assert [(copy.folder / name).read_text() for name in ("data/b.txt", "c.txt")] == ["b", "c"]
        assert (copy.folder / "data").is_symlink()
        assert not copy.path.is_symlink()
