"""Every file and pickle that the release wrote is read back whole."""

import json
import pickle
from importlib.metadata import version

import pytest
from pickling import contents_of
from recording import RELEASE

import fivetowers as ft

CONTENTS = json.loads((RELEASE / "contents.json").read_text("utf-8"))
PICKLES = json.loads((RELEASE / "pickles.json").read_text("utf-8"))


@pytest.mark.parametrize("name", ["game.json", "table.json"])
def test_a_saved_game(name):
    game, saved = ft.Game.load(RELEASE / name), json.loads((RELEASE / name).read_text("utf-8"))
    assert game.state.to_dict() == CONTENTS[name]
    assert game.to_dict() == {key: value for key, value in saved.items() if key != "table"}


def test_a_table_opens_an_autosave_with_its_names(tmp_path):
    saved = ft.Game.load(RELEASE / "table.json")
    table = ft.play(start=RELEASE / "table.json", autosave=tmp_path)
    try:
        assert table.game.history[: len(saved.history)] == saved.history
        assert "Šárka" in json.dumps(table.get_state(), ensure_ascii=False, default=str)
    finally:
        table.close()


def test_a_matchs_results():
    result = ft.MatchResult.load(RELEASE / "match.jsonl")
    scores = [result.game(number).state.scores() for number in range(result.games)]
    assert scores == CONTENTS["match.jsonl"]
    assert result.names(0) == ["casual", "greedy", "greedy"]
    assert is_within(PICKLES["match"], contents_of("match", result))


@pytest.mark.usefixtures("released_weights")
def test_a_match_goes_on_from_its_results(tmp_path):
    """Only the same version may add games, so the file is given today's."""
    path, written = tmp_path / "match.jsonl", (RELEASE / "match.jsonl").read_text("utf-8")
    path.write_text(written.replace('"0.1.0"', f'"{version("fivetowers")}"'), "utf-8")
    result = ft.match(
        "casual", "greedy", deals=5, players=3, luck=True, out=path, jobs=1, progress=False
    )
    scores = [result.game(number).state.scores() for number in range(result.games)]
    assert (len(scores), scores[:12]) == (15, CONTENTS["match.jsonl"])


def test_trained_weights():
    bot = ft.bot("expectimax:rounds=1", weights=RELEASE / "trained.weights")
    moves = ft.analyse(ft.Game(players=3, seed=1).state, bot).moves
    margins = {str(move.action): move.margin for move in moves}
    assert margins == pytest.approx(CONTENTS["trained.weights"], abs=0.051)


def test_training_starts_from_trained_weights(tmp_path):
    start, out = RELEASE / "trained.weights", tmp_path / "more.weights"
    assert ft.train(out, players=3, games=8, start=start, jobs=1, progress=False).played == 8


def test_pickled_states_actions_and_games():
    state, *actions, game = objects = pickle.loads((RELEASE / "objects.pickle").read_bytes())
    assert list(map(type, objects)) == [ft.State, ft.Deal, ft.Bid, ft.Build, ft.Game]
    assert [state.to_dict(), *map(str, actions), game.state.to_dict()] == CONTENTS["objects.pickle"]
    assert game.history == ft.Game.load(RELEASE / "table.json").history


def is_within(then, now):
    """Whether `now` has all that `then` had. It may have gained keys."""
    if isinstance(then, dict):
        return all(key in now and is_within(value, now[key]) for key, value in then.items())
    if isinstance(then, list):
        return len(then) == len(now) and all(map(is_within, then, now))
    return now == (pytest.approx(then, rel=1e-4) if isinstance(then, float) else then)


@pytest.mark.usefixtures("released_weights")
@pytest.mark.parametrize("name", sorted(PICKLES.keys() - {"review"}))
def test_a_pickled_bot_or_result(name, monkeypatch):
    monkeypatch.chdir(RELEASE)  # some name a file
    result = pickle.loads((RELEASE / "pickles" / f"{name}.pickle").read_bytes())
    for each in (pickle.loads(pickle.dumps(result)), result):
        contents = contents_of(name, each)
        then = PICKLES[name]
        if name.startswith("analyst") and then["spec"].startswith(("mcts", "master")):
            # It spends the same budget in another way.
            then, contents = ({**one, "visits": sum(one["visits"])} for one in (then, contents))
        assert is_within(then, contents), contents
        assert " object at 0x" not in repr(each)
