"""A Game's deck, history and undo, and its file."""

import copy
import json
import pickle
from collections import Counter
from pathlib import Path

import numpy as np
import pytest
from positions import deck, position

import fivetowers as ft

SAMPLE = Path(__file__).parents[1] / "samples" / "game-v1.json"


def play_on(game, moves=1000, seed=0):
    rng = np.random.default_rng(seed)
    for _ in range(moves):
        if game.state.phase != "over":
            game.play(game.state.random_action(rng))
    return game


def dealt_by_cycle(game):
    state, dealt = game.start, {1: [], 2: []}
    for action in game.history:
        state = state.apply(action)
        if isinstance(action, ft.Deal):
            dealt[state.cycle].append(action.cards)
    assert state == game.state
    return dealt


def test_a_seed_always_deals_the_same_cards():
    assert ft.Game(seed=7).state.display == ["scary14", "scary15", "tree0", "scrap1", "sand0"]
    assert ft.Game(seed=8).state.display != ft.Game(seed=7).state.display


def test_a_drawn_seed_is_recorded():
    game = ft.Game()
    assert ft.Game(seed=game.seed).state == game.state
    assert len({ft.Game().seed for _ in range(3)}) > 1


@pytest.mark.parametrize("players", [2, 5])
def test_the_first_pass_deals_the_whole_deck_whatever_is_played(players):
    one, other = (dealt_by_cycle(play_on(ft.Game(players, seed=3), seed=seed)) for seed in (1, 2))
    assert one[1] == other[1]
    assert Counter(card for cards in one[1] for card in cards) == deck(players)


def test_the_second_pass_deals_shared_cards_in_one_order():
    games = [dealt_by_cycle(play_on(ft.Game(seed=3), seed=seed))[2] for seed in (1, 2)]
    one, other = ({card: n for n, cards in enumerate(deals) for card in cards} for deals in games)
    shared = sorted(one.keys() & other.keys(), key=lambda card: (one[card], other[card]))
    assert len(shared) > 10
    assert [other[card] for card in shared] == sorted(other[card] for card in shared)


def test_the_shuffle_is_fair_to_cards_that_come_twice():
    dealt = Counter(card for seed in range(1100) for card in ft.Game(4, seed).state.display)
    chi_square = sum((dealt[card] - 50 * n) ** 2 / (50 * n) for card, n in deck(4).items())
    assert chi_square < 124  # the 99.9% point for 79 degrees of freedom


def test_an_illegal_move_changes_nothing():
    game = play_on(ft.Game(seed=1), moves=4)
    before = game.to_dict()
    for action in (ft.Bid(40), ft.Deal(game.state.draw_pile[:5]), ft.Build([])):
        with pytest.raises(ft.IllegalAction):
            game.play(action)
    assert game.to_dict() == before


@pytest.mark.parametrize("players", [2, 4])
def test_undo_at_any_point_brings_the_same_cards_again(players):
    whole = play_on(ft.Game(players, seed=5))
    game = ft.Game(players, seed=5)
    for move in (action for action in whole.history if not isinstance(action, ft.Deal)):
        before = game.state, game.history
        game.play(move)
        assert game.undo() == move
        assert (game.state, game.history) == before
        game.play(move)
    assert game.history == whole.history


def test_the_first_deal_is_not_a_move_to_take_back():
    game = ft.Game(seed=1)
    with pytest.raises(ft.IllegalAction, match="no move to take back"):
        game.undo()
    assert game.state.phase == "bid"


def test_manual_deals_wait_and_can_be_taken_back():
    start = ft.State.from_dict(position(seats=3, candy=[14]))
    game = ft.Game(start=start, deals="manual")
    assert (game.state, game.history) == (start, ())
    deal = ft.Deal(start.draw_pile[:5])
    for action in (deal, ft.Bid(0), ft.Bid(0), ft.Bid(0)):
        game.play(action)
    assert ft.Game.from_dict(game.to_dict()).state.phase == "deal"
    assert [game.undo() for _ in range(4)][-1] == deal
    assert game.state == game.start == start


def test_a_short_first_pile_is_dealt_before_the_reshuffle():
    cards = list(deck(2))
    game = ft.Game(start=ft.State.from_dict(position(discard=cards[2:])), seed=1)
    assert (game.state.display, game.state.cycle) == (cards[:2], 1)
    game.play(ft.Bid(0))
    game.play(ft.Bid(0))
    assert (len(game.state.display), game.state.cycle, game.state.discard) == (5, 2, [])


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"players": 6}, "2 to 5"),
        ({"seed": -1}, "seed must be a whole number from 0"),
        ({"seed": 1.5}, "seed must be a whole number"),
        ({"seed": True}, "seed must be a whole number"),
        ({"powers": ["trees"]}, "did you mean 'tree'"),
        ({"deals": "manul"}, "did you mean 'manual'"),
        ({"start": position()}, "State.from_dict"),
        ({"start": ft.State(3), "players": 2}, "the start has 3 players"),
        ({"start": ft.State(2), "powers": []}, "its own powers"),
    ],
)
def test_bad_arguments_are_named(arguments, message):
    with pytest.raises(ValueError, match=message):
        ft.Game(**arguments)


def test_a_game_describes_and_draws_itself():
    game = ft.Game(seed=7)
    assert repr(game) == "<Game of 2 players, seed 7, after 1 action: seat 0 to bid, scores [0, 0]>"
    assert game._repr_svg_() == game.state._repr_svg_()


@pytest.mark.parametrize("players", [2, 5])
@pytest.mark.parametrize("moves", [0, 1, 30, 70, 150, 1000])
def test_a_loaded_or_copied_game_goes_on_as_the_first_does(tmp_path, players, moves):
    game = play_on(ft.Game(players, seed=np.int64(9)), moves)
    game.save(tmp_path / "game.json")
    twins = ft.Game.load(tmp_path / "game.json"), pickle.loads(pickle.dumps(game)), copy.copy(game)
    play_on(game, seed=1)
    for twin in twins:
        assert play_on(twin, seed=1).history == game.history


def test_the_recorded_deals_count_for_more_than_the_seed():
    game = play_on(ft.Game(4, seed=1), moves=30)
    loaded = ft.Game.from_dict(game.to_dict() | {"seed": 2})
    assert loaded.state == game.state
    assert play_on(loaded).state.phase == "over"


def test_the_sample_of_version_1_still_loads_and_deals_as_it_did():
    game = ft.Game.load(SAMPLE)
    assert (game.state.phase, game.state.scores()) == ("over", [8, 32, 0, 34])
    assert game.to_dict() == json.loads(SAMPLE.read_text())
    again = ft.Game(start=game.start, seed=game.seed)
    for action in game.history:
        if not isinstance(action, ft.Deal):
            again.play(action)
    assert again.history == game.history


def test_the_tables_own_notes_are_ignored():
    saved = ft.Game(seed=1).to_dict()
    assert ft.Game.from_dict(saved | {"table": {"seats": ["you", "mcts"]}}).to_dict() == saved


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"format": "chess"}, "not a saved game"),
        ({"version": 2, "clock": 60}, "version 2 .* upgrade"),
        ({"version": "1"}, "'version' must be a whole number"),
        ({"histroy": []}, "unknown key 'histroy': did you mean 'history'"),
        ({"seed": None}, "seed must be a whole number"),
        ({"deals": ["auto"]}, "way of dealing"),
        ({"table": []}, "'table' is an object"),
        ({"start": position(candy=[3, 12])}, "start: .*candy"),
        ({"start": None}, "start: "),
        ({"history": "pass"}, "'history' is a list"),
        ({"history": [3]}, r"history\[0\] \(3\): .*string"),
        ({"history": ["pass"]}, r"history\[0\] \('pass'\): .*deal"),
        ({"history": ["deal tree1 tree2 tree3 tree4 tree5", "bid 9"]}, r"history\[1\] \('bid 9'\)"),
    ],
)
def test_a_faulty_file_is_refused_with_the_place_and_the_cause(tmp_path, change, message):
    path = tmp_path / "game.json"
    path.write_text(json.dumps(ft.Game(seed=1).to_dict() | change))
    with pytest.raises(ValueError, match=f"game.json: .*{message}"):
        ft.Game.load(path)


@pytest.mark.parametrize("missing", ["version", "seed", "deals", "start", "history"])
def test_a_missing_key_is_named(missing):
    saved = ft.Game(seed=1).to_dict()
    del saved[missing]
    with pytest.raises(ValueError, match=f"'{missing}' is missing"):
        ft.Game.from_dict(saved)


def test_a_position_is_not_a_saved_game():
    with pytest.raises(ValueError, match="looks like a position"):
        ft.Game.from_dict(position())


def test_a_file_cut_off_anywhere_is_refused(tmp_path):
    whole, path = SAMPLE.read_bytes().rstrip(), tmp_path / "game.json"
    for length in range(1, len(whole), 97):
        path.write_bytes(whole[:length])
        with pytest.raises(ValueError, match=r"game\.json: line \d+, column \d+: .*cut off"):
            ft.Game.load(path)
