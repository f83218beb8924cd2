"""The switch that sets the bots' level during a game."""

import json
from pathlib import Path

import pytest
from play_driver import PEOPLE, SCRAP, Simple, last_round

import fivetowers as ft
from fivetowers._play.table import referee


def switch(table, label, seen=None):
    table.send(next(e.message for e in table.view.levels if e.label == label), seen)


def chosen(table):
    return [each.label for each in table.view.levels if each.chosen]


def names(table):
    return [seat.name for seat in table.view.board.seats]


@pytest.fixture
def stand_ins(monkeypatch):
    """Bots by spec, which the table gets instead of the real ones."""
    bots, make_bot = {}, referee.make_bot
    monkeypatch.setattr(
        referee, "make_bot", lambda spec, seed: make_bot(bots.get(spec, spec), seed)
    )
    return bots


def test_the_table_starts_on_casual_and_the_panel_offers_each_level_once(open_table):
    table = open_table()
    assert chosen(table) == ["Casual"]
    labels = [label for label, _ in table.view.setup.choices.values()]
    named = {1: "Beginner", 5: "Casual", 9: "Strong", 12: "Master"}
    assert labels[1:13] == [named.get(rung, f"Level {rung}") for rung in range(1, 13)]
    assert labels[13:] == ["MCTS bot", "Greedy bot", "UCT bot", "Random bot"]


def test_a_level_is_the_same_by_its_number_and_by_its_name(open_table):
    table = open_table(["human", "level9", "strong"])
    assert (chosen(table), names(table)) == (["Strong"], ["You", "Strong 1", "Strong 2"])
    assert [seat.player for seat in table.view.setup.seats] == ["human", "strong", "strong"]


@pytest.mark.parametrize("version", [1, 2])
@pytest.mark.parametrize("spec", ["beginner", "casual:seed=3", "strong", "master:simulations=9"])
def test_a_released_autosave_plays_on_at_its_level(open_table, version, spec):
    saved = json.loads(Path(__file__).with_name("autosave-v1.json").read_text("utf-8"))
    saved["table"]["version"], saved["table"]["seats"][1]["player"] = version, spec
    Path("old.json").write_text(json.dumps(saved))
    table = open_table(start="old.json")
    table.work()
    assert (chosen(table), table.view.notices) == ([spec.partition(":")[0].title()], [])
    assert table.view.prompt.yours


def test_the_switch_sets_every_bot_with_a_spec_and_keeps_names(open_table):
    table = open_table({"Ann": "human", "Bo": "casual", "": "greedy", "Own": Simple()})
    assert chosen(table) == []
    switch(table, "Master")
    assert chosen(table) == ["Master"]
    assert names(table) == ["Ann", "Bo", "Master", "Own"]
    players = [seat.player for seat in table.view.setup.seats]
    assert players == ["human", "master", "master", "the object in seat 3"]


def test_there_is_no_switch_without_such_a_bot(open_table):
    assert open_table(PEOPLE).view.levels == open_table(["human", Simple()]).view.levels == []


def test_a_half_made_build_is_kept_and_a_late_click_still_counts(open_table):
    table = open_table(start=ft.State.from_dict(SCRAP))
    seen = table.view
    table.click("candy10")
    switch(table, "Strong", seen)
    assert (chosen(table), table.tower("candy")) == (["Strong"], [14])


def test_the_new_level_answers_for_a_bot_that_was_thinking(open_table, stand_ins):
    class Bold:
        def choose(self, state):
            return ft.Bid(2) if state.phase == "bid" else next(state.legal_actions())

    stand_ins.update(casual=Simple(lambda: switch(table, "Master")), master=Bold())
    table = open_table(seed=1)
    table.press("Bid 1")
    table.work()
    assert table.moves[:2] == ["bid 1", "bid 2"]


def test_suggest_stays_on_mcts_and_outlasts_a_switch(open_table, stand_ins):
    stand_ins["mcts"] = Simple(lambda: switch(table, "Beginner"))
    table = open_table(start=ft.State.from_dict(SCRAP))
    table.press("Suggest")
    table.work()
    assert (chosen(table), "Confirm" in table.controls) == (["Beginner"], True)


def test_the_level_is_saved_at_once_but_not_before_the_first_move(open_table):
    table = open_table(["human", "human", "casual"])
    switch(table, "Strong")
    assert not Path("saved-games").exists()
    table.press("Bid 1")
    switch(table, "Master")
    (path,) = Path("saved-games").iterdir()
    assert chosen(open_table(start=path)) == ["Master"]


def test_only_a_level_is_accepted(open_table):
    table = open_table()
    table.send({"do": "level", "level": "mastr"})
    assert "did you mean 'master'" in table.view.notices[0]
    assert chosen(table) == ["Casual"]


def test_a_finished_game_keeps_its_players(open_table):
    table = open_table(["random", "random"], seed=1)
    table.work()
    assert table.view.over
    assert [each.usable for each in table.view.levels] == [False] * 4
    switch(table, "Master")
    assert table.view.notices == ["The game is over: choose the next one's level under Play again."]
    assert chosen(table) == []
    assert names(table) == ["Random 1", "Random 2"]


@pytest.mark.parametrize(
    ("seats", "offered"),
    [
        (["human", "casual"], "Up to level 6"),
        (["level7", "human"], "Down to level 6"),
        (["human", "level8"], "Up to level 9 (Strong)"),
        (["human", "master"], None),
        (["level1", "human"], None),
    ],
)
def test_a_finished_game_offers_the_next_level(open_table, stand_ins, seats, offered):
    stand_ins.update(level1="greedy", level7="greedy")
    table = open_table(seats, start=last_round(), seed=2)
    if seats[0] == "human":
        table.press("Bid 1")
        table.work()
        table.click("candy3")
        table.press("Confirm")
    table.work()
    assert table.view.over
    assert [label for label in table.controls if "level" in label] == [offered] * bool(offered)
    if offered:
        table.press(offered)
        next_bot = "Strong" if "Strong" in offered else "Level 6"
        assert (table.view.round, next_bot in names(table)) == (1, True)
