"""Saving after every move, and offering the game back."""

import json
import os
import shutil
from pathlib import Path

import pytest
from play_driver import PEOPLE, Simple

import fivetowers as ft

SAMPLE = Path(__file__).with_name("autosave-v1.json")


def saves():
    return sorted(Path("saved-games").glob("*"))


def resume(table):
    table.send({"do": "resume", "file": table.view.offer.file})


def listed(table):
    table.send({"do": "shelf"})
    return table.view.shelf.rows


def backdate_saves():
    """Some file systems cannot tell which of two quick writes came first."""
    for path in saves():
        os.utime(path, (0, path.stat().st_mtime - 10))


def test_every_move_is_saved_as_a_game_file(open_table):
    table = open_table(PEOPLE)
    assert saves() == []
    for label in ("Bid 1", "Pass", "Undo"):
        table.press(label)
        (path,) = saves()
        assert ft.Game.load(path).history == table.game.history


def test_nothing_is_written_without_a_folder(open_table):
    open_table(PEOPLE, autosave=None).press("Bid 1")
    assert list(Path().iterdir()) == []


def test_a_new_table_offers_the_game_back_and_leaves_its_file_alone(open_table):
    first = open_table({"Ann": "human", "Bo": "human"}, seed=1)
    first.press("Bid 1")
    backdate_saves()
    (original,) = saves()
    written = original.read_bytes()
    second = open_table()
    assert second.view.offer.summary == "Ann: 0, Bo: 0, round 1"
    resume(second)
    second.press("Bid 2")
    assert (first.moves, second.moves) == (["bid 1"], ["bid 1", "bid 2"])
    assert original.read_bytes() == written
    (offered,) = listed(open_table())
    assert offered.file != original.name


def test_a_new_game_keeps_the_last_ones_file(open_table):
    table = open_table(PEOPLE)
    table.press("Bid 1")
    table.send(table.new_game)
    table.press("Bid 2")
    assert {ft.Game.load(path).history[-1] for path in saves()} == {ft.Bid(1), ft.Bid(2)}
    assert len(listed(table)) == 2


def test_a_game_in_which_no_person_has_moved_is_neither_saved_nor_offered(open_table):
    open_table(["greedy", "human"], seed=1).work()
    assert saves() == []
    undone = open_table(PEOPLE)
    undone.press("Bid 1")
    undone.press("Undo")
    assert (len(saves()), open_table().view.offer, listed(open_table())) == (1, None, [])


def test_any_game_of_the_list_is_resumed_with_its_coach_or_reviewed(open_table):
    for seed in range(22):
        table = open_table({f"Ann {seed}": "human", "Bo": "human"}, seed=seed)
        table.press("Bid 1")
        table.send({"do": "coach", "warns": seed == 0})
        backdate_saves()
    table = open_table()
    assert len(listed(table)) == 20
    table.send(table.view.shelf.more.message)
    oldest = table.view.shelf.rows[-1]
    assert (oldest.players, "with the coach" in oldest.details) == ("Ann 0: 0, Bo: 0", True)
    again, review, download = oldest.controls
    assert ft.Game.from_dict(json.loads(table.send(download.message).text)).seed == 0
    table.send(review.message)
    table.work()
    assert [move.name for move in table.view.panel.moves] == ["Ann 0"]
    table.send(table.view.leave)
    table.send(again.message)
    assert (table.game.seed, table.view.coach["warns"], table.view.shelf) == (0, True, None)


def test_only_this_notebooks_game_is_offered(open_table, monkeypatch):
    for name in ("mine", "other"):
        monkeypatch.setenv("JPY_SESSION_NAME", f"/home/{name}.ipynb")
        open_table({name: "human", "Bo": "human"}).press("Bid 1")
        backdate_saves()
    monkeypatch.setenv("JPY_SESSION_NAME", "/home/mine.ipynb")
    table = open_table()
    assert table.view.offer.summary.startswith("mine")
    assert "other.ipynb" in listed(table)[0].details


def test_a_game_that_goes_on_at_two_tables_is_listed_twice(open_table):
    first = open_table(PEOPLE, seed=1)
    first.press("Bid 1")
    resume(second := open_table())
    first.press("Bid 2")
    backdate_saves()
    second.press("Bid 3")
    assert len(listed(open_table())) == 2


def test_finished_and_damaged_games_are_not_offered(open_table):
    open_table(["random", "random"], seed=1).work()
    Path("saved-games/game-cut.json").write_text(SAMPLE.read_text()[:200])
    assert len(saves()) == 2
    assert open_table().view.offer is None


def test_a_failed_save_is_shown_and_play_goes_on(open_table):
    Path("saved-games").write_text("a file is in the way")
    table = open_table(PEOPLE)
    table.press("Bid 1")
    assert "could not be saved" in table.view.notices[0]
    Path("saved-games").unlink()
    table.press("Bid 2")
    assert table.view.notices == []
    assert ft.Game.load(saves()[0]).state.bids == (1, 2)


def test_a_users_bot_is_seated_again_or_else_replaced_with_a_notice(open_table):
    table = open_table(["human", "human", Simple()], seed=1)
    table.press("Bid 1")
    with_bot, without = open_table(["human", "human", Simple()]), open_table()
    resume(with_bot)
    resume(without)
    assert with_bot.view.board.seats[2].name == "Simple"
    assert with_bot.view.notices == []
    assert "your own Simple bot, so Casual plays for it" in without.view.notices[0]


def test_a_version_1_autosave_still_opens(open_table):
    Path("saved-games").mkdir()
    shutil.copy(SAMPLE, "saved-games/game-sample.json")
    offered = open_table()
    resume(offered)
    for table in (offered, open_table(start=SAMPLE)):
        assert [seat.name for seat in table.view.board.seats] == ["Zoë", "Greedy"]
        assert table.game.history == ft.Game.load(SAMPLE).history


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"version": 4}, "upgrade fivetowers"),
        ({"advised": [{"round": 1}]}, "each of table.advised has a round"),
        ({"waiting": [{"round": 1}]}, "each of table.waiting has a round"),
        ({"earlier": 3}, "table.earlier is a list of games"),
        ({"seats": []}, "a list of 2 seats"),
        ({"seats": [{}, {}]}, r"table.seats\[0\] needs a name"),
    ],
)
def test_a_bad_table_in_a_file_is_refused(open_table, change, cause):
    saved = json.loads(SAMPLE.read_text())
    saved["table"] |= change
    Path("bad.json").write_text(json.dumps(saved))
    with pytest.raises(ValueError, match=f"bad.json: .*{cause}"):
        open_table(start="bad.json")
