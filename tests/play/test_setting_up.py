"""The arguments of `play`, and the new-game panel."""

import pytest
from play_driver import PEOPLE, Simple

import fivetowers as ft
from fivetowers._play.common.seats import BOT_CHOICES


def names(table):
    return [seat.name for seat in table.view.board.seats]


@pytest.mark.parametrize(
    ("seats", "expected"),
    [
        (None, ["You", "Casual"]),
        (3, ["You", "Casual 1", "Casual 2"]),
        (["human", "human", "greedy:seed=1"], ["Player 1", "Player 2", "Greedy"]),
        ({"Ann": "human", "Bo": Simple()}, ["Ann", "Bo"]),
    ],
)
def test_seats_are_named(open_table, seats, expected):
    assert names(open_table(seats)) == expected


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"seats": 6}, "2 to 5 seats, not 6"),
        ({"seats": []}, "2 to 5 seats, not 0"),
        ({"seats": "mcts"}, "a number of players or a list"),
        ({"seats": ft.Game()}, "goes in start="),
        ({"seats": ["human", "gredy"]}, "seat 1 .* did you mean 'greedy'"),
        ({"seats": ["human", "mcts:seconds=-1"]}, "seconds"),
        ({"seats": ["human", 7]}, "an object with choose"),
        ({"seats": ["human", Simple]}, "is a class"),
        ({"seats": {"x" * 61: "human", "Bo": "human"}}, "at most 60 characters"),
        ({"powers": ["snad"]}, "did you mean 'sand'"),
        ({"seed": "seven"}, "seed"),
        ({"start": {"players": []}}, "start is a Game, a State or"),
        ({"start": ft.Game(3), "seats": 2}, "3 players, but 2 seats"),
        ({"start": ft.Game(), "seed": 1}, "its own powers and seed"),
        ({"start": ft.Game(deals="manual")}, "pass game.state"),
        ({"autosave": True}, "a folder's path or None"),
    ],
)
def test_bad_arguments_are_refused_with_the_cause(open_table, options, cause):
    with pytest.raises(ValueError, match=cause):
        open_table(**options)


def test_the_table_plays_on_a_copy_of_the_game(open_table):
    game = ft.Game(seed=1)
    table = open_table(PEOPLE, start=game)
    table.press("Bid 1")
    table.game.play(ft.Bid(2))
    assert (len(game.history), table.moves) == (1, ["bid 1"])


@pytest.mark.parametrize("choice", BOT_CHOICES, ids=lambda choice: choice.spec)
def test_the_panel_starts_a_game_with_each_bot(open_table, choice):
    table = open_table()
    seats = [{"player": "human", "name": "Ann"}, *[{"player": choice.spec, "name": ""}] * 2]
    table.send({"do": "new", "seats": seats, "powers": ["sand"], "seed": " 7 "})
    assert names(table) == ["Ann", f"{choice.label} 1", f"{choice.label} 2"]
    assert table.game.state == ft.Game(3, 7, ["sand"]).state


def test_a_bad_seed_in_the_panel_keeps_the_present_game(open_table):
    table = open_table(PEOPLE)
    table.press("Bid 1")
    table.send({**table.new_game, "seed": "-3"})
    assert table.view.setup_error == "The seed is a whole number from 0, or empty, not '-3'."
    table.press("Bid 2")
    assert table.moves == ["bid 1", "bid 2"]


def test_the_view_is_json_and_does_not_show_the_deck(open_table):
    start = ft.Game(seed=1).state
    views = [open_table(start=start, seed=seed).json for seed in (1, 2)]
    for view in views:
        del view["setup"]["seed"]
    assert views[0] == views[1]
