"""Every file that a release wrote is read back whole, and so are its pickled states and games."""

import json
import pickle

import pytest
from releases import RELEASES

import fivetowers as ft

pytestmark = pytest.mark.parametrize("release", RELEASES, ids=lambda release: release.name)


def contents(release, name):
    """What the release itself read from that file."""
    return json.loads((release / "contents.json").read_text("utf-8"))[name]


@pytest.mark.parametrize("name", ["game.json", "table.json"])
def test_a_saved_game(release, name):
    game, saved = ft.Game.load(release / name), json.loads((release / name).read_text("utf-8"))
    assert game.state.to_dict() == contents(release, name)
    assert game.to_dict() == {key: value for key, value in saved.items() if key != "table"}


def test_a_table_opens_an_autosave_with_its_names(release, tmp_path):
    saved = ft.Game.load(release / "table.json")
    table = ft.play(start=release / "table.json", autosave=tmp_path)
    try:
        assert table.game.history[: len(saved.history)] == saved.history
        assert "Šárka" in json.dumps(table.get_state(), ensure_ascii=False, default=str)
    finally:
        table.close()


def test_a_matchs_results(release):
    result = ft.MatchResult.load(release / "match.jsonl")
    scores = [result.game(number).state.scores() for number in range(result.games)]
    assert scores == contents(release, "match.jsonl")
    assert result.names(0) == ["casual", "greedy", "greedy"]
    assert result.games_frame().score.tolist() == [score for game in scores for score in game]
    assert result.bots[0].adjusted is not None


def test_trained_weights(release):
    bot = ft.bot("expectimax:rounds=1", weights=release / "trained.weights")
    moves = ft.analyse(ft.Game(players=3, seed=1).state, bot).moves
    margins = {str(move.action): move.margin for move in moves}
    assert margins == pytest.approx(contents(release, "trained.weights"), abs=0.051)


def test_training_starts_from_trained_weights(release, tmp_path):
    start, out = release / "trained.weights", tmp_path / "more.weights"
    assert ft.train(out, players=3, games=8, start=start, jobs=1, progress=False).played == 8


def test_pickled_states_actions_and_games(release):
    state, *actions, game = objects = pickle.loads((release / "objects.pickle").read_bytes())
    assert list(map(type, objects)) == [ft.State, ft.Deal, ft.Bid, ft.Build, ft.Game]
    read = [state.to_dict(), *map(str, actions), game.state.to_dict()]
    assert read == contents(release, "objects.pickle")
    assert game.history == ft.Game.load(release / "table.json").history
