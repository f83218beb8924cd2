"""The track record, its screen and its drills."""

import shutil
from pathlib import Path

import pytest
from play_driver import short_game

import fivetowers as ft


def played(*specs, seed):
    game, bots = ft.Game(len(specs), seed), [ft.bot(spec, seed=seed) for spec in specs]
    while game.state.phase != "over":
        game.play(bots[game.state.to_move].choose(game.state))
    return game


def record_of(*arguments, **options):
    return ft.track_record(*arguments, progress=False, **options)


@pytest.mark.release
def test_bots_of_known_level_are_judged_near_it_and_a_rise_shows():
    weak = [played("level3", "strong", seed=seed) for seed in range(3)]
    good = [played("level10", "strong", seed=seed) for seed in range(3)]
    assert record_of(weak).level == pytest.approx(3, abs=2)
    assert record_of(good, seat=0).level == pytest.approx(10, abs=1.5)
    record = record_of(weak + good)
    assert record.trend == pytest.approx(record_of(good).level - record_of(weak).level)
    assert record.trend_is_clear
    assert record_of(weak).level_range[0] < 3 < record_of(weak).level_range[1]
    assert record.to_frame().level.tolist() == record.levels


@pytest.fixture
def table_with_a_game(open_table):
    """Ann has passed at every turn."""
    game = short_game()
    table = open_table({"Ann": "human", "Bo": "human"}, start=game.start, seed=5)
    for action in game.history:
        if isinstance(action, ft.Bid) and table.view.prompt.yours:
            table.send({"do": "bid", "amount": action.amount})
        elif isinstance(action, ft.Build):
            table.presenter._referee.play(action)
        table.work()
    assert table.game.history == game.history
    return table


def test_a_player_is_found_in_a_folder_by_name(table_with_a_game):
    record = record_of("saved-games", name="ann")
    assert list(record.mistakes) == ["bidding too low"]
    assert record.mistakes != record_of("saved-games", name="Bo").mistakes
    with pytest.raises(ValueError, match="unknown player 'Anne'"):
        record_of("saved-games", name="Anne")
    with pytest.raises(ValueError, match="nothing to judge"):
        record_of([ft.Game()])
    with pytest.raises(ValueError, match="seat"):
        record_of("saved-games", seat=2)


def open_drills(table):
    table.send({"do": "progress", "open": True})
    table.work()
    return table.view.progress.controls[0]


def test_a_drill_comes_back_until_it_is_solved_at_the_first_try(table_with_a_game, open_table):
    table = table_with_a_game
    drills = record_of("saved-games", name="Ann").drills
    table.send(open_drills(table).message)
    for is_first_time in (True, False):
        for drill in drills:
            assert [f"{c.suit}{c.value}" for c in table.view.board.display] == drill.state.display
            if is_first_time:
                table.press("Pass")
            table.send({"do": "try", "move": str(drill.best.action)})
            assert ("will come back" in table.view.panel.reply) == is_first_time
            if "Next drill" in table.controls:
                table.press("Next drill")
    assert table.view.panel.title == "All solved"
    assert not open_drills(open_table({"Ann": "human", "Bo": "casual"})).usable


def test_a_version_1_file_of_drills_still_opens(table_with_a_game):
    assert open_drills(table_with_a_game).usable
    shutil.copy(Path(__file__).with_name("drills-v1.json"), "saved-games/drills.json")
    assert not open_drills(table_with_a_game).usable
