"""Results on disk: resumed, reopened, or refused and left as they are."""

import json
import shutil
from pathlib import Path

import pytest
from contestants import Leader, Passer, outcome, play

import fivetowers as ft
from fivetowers._evaluation.network.weights import SHIPPED

SAMPLE = Path(__file__).parents[1] / "samples" / "match-v1.jsonl"


@pytest.fixture
def path(tmp_path):
    return tmp_path / "match.jsonl"


def test_a_killed_match_resumes_with_no_game_lost_or_repeated(path):
    whole = outcome(out=path)
    lines = path.read_bytes().splitlines(keepends=True)
    kept = [lines[0], lines[6], lines[2], lines[1], lines[2]]  # out of order, and one twice
    path.write_bytes(b"".join(kept) + lines[3][:20])
    assert outcome(out=path) == whole
    resumed = path.read_bytes().splitlines(keepends=True)
    assert resumed[:5] == kept
    assert [json.loads(line)["game"] for line in resumed[5:]] == [2, 3, 4, 6, 7]
    assert len(ft.MatchResult.load(path).games_frame()) == 16


def test_a_file_serves_more_deals_or_fewer(path):
    outcome(deals=2, out=path)
    assert outcome(deals=5, out=path) == outcome(deals=5)
    five_deals = path.read_bytes()
    assert outcome(deals=3, out=path) == outcome(deals=3)
    assert path.read_bytes() == five_deals


def test_a_version_1_file_still_opens():
    result = ft.MatchResult.load(SAMPLE)
    assert (result.games, [bot.spec for bot in result.bots]) == (6, ["greedy", "random"])
    assert result.bots[0].adjusted is not None
    scores = [json.loads(line)["scores"] for line in SAMPLE.read_text().splitlines()[1:]]
    assert [result.game(number).state.scores() for number in range(6)] == scores


@pytest.mark.parametrize(
    "other",
    [{"seed": 1}, {"players": 3}, {"powers": []}, {"luck": True}, {"bots": ["random", "greedy"]}],
    ids=str,
)
def test_other_settings_are_refused(path, other):
    outcome(deals=1, out=path)
    before = path.read_bytes()
    with pytest.raises(ValueError, match=rf"other settings \({next(iter(other))} "):
        outcome(out=path, **other)
    assert path.read_bytes() == before


def test_other_weights_under_the_same_name_are_refused(path, tmp_path):
    weights = tmp_path / "mine.weights"
    bots = [f"expectimax:rounds=1,weights={weights}", "random"]
    shutil.copy(SHIPPED / "2-players.weights", weights)
    play(bots, deals=1, out=path)
    shutil.copy(SAMPLE.with_name("weights-v1.weights"), weights)
    with pytest.raises(ValueError, match=r"other settings \(weights "):
        play(bots, out=path)


def share_of_the_points(extra):
    return lambda state: [(x + extra) / (sum(state.scores()) + 2 * extra) for x in state.scores()]


@pytest.mark.parametrize(
    ("first", "same", "other"),
    [
        (True, SHIPPED / "2-players.weights", "heuristic"),
        ("heuristic", ft.evaluator("heuristic"), True),
        (True, "network", SAMPLE.with_name("weights-v1.weights")),
        (Leader(1), ft.evaluator(Leader(1)), Leader(2)),
        (share_of_the_points(100), share_of_the_points(100), share_of_the_points(200)),
    ],
)
def test_luck_from_two_evaluators_is_never_mixed(path, first, same, other):
    play(deals=1, luck=first, out=path)
    assert outcome(deals=2, luck=same, out=path) == outcome(deals=2, luck=first)
    before = path.read_bytes()
    with pytest.raises(ValueError, match=r"other settings \(luck_evaluator "):
        play(deals=3, luck=other, out=path)
    assert path.read_bytes() == before
    assert ft.MatchResult.load(path).bots[0].adjusted is not None


def test_the_shipped_networks_luck_adds_no_key_to_the_file(path):
    play(deals=1, luck=True, out=path)
    ours, released = (json.loads(file.read_text().splitlines()[0]) for file in (path, SAMPLE))
    assert ours.keys() == released.keys()


def test_an_entrants_model_is_known_by_its_contents(path):
    def bots(model):
        return [ft.bot("expectimax", rounds=1, evaluator=model), "random"]

    play(bots(Leader(1)), deals=1, out=path)
    assert play(bots(ft.evaluator(Leader(1))), deals=2, out=path).games == 4
    with pytest.raises(ValueError, match=r"other settings \(code "):
        play(bots(Leader(2)), out=path)


def test_an_object_is_known_by_its_code_and_its_contents(path):
    class Mine(Passer):
        pass

    bot = Mine()
    assert outcome([bot, "random"], out=path) == outcome([Mine(), "random"], out=path)
    bot.boldness = 2
    with pytest.raises(ValueError, match=r"other settings \(code "):
        outcome([bot, "random"], out=path)
    Mine.choose = lambda self, state: next(state.legal_actions())
    with pytest.raises(ValueError, match=r"other settings \(code "):
        outcome([Mine(), "random"], out=path)


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        (b'"format"', b'"my notes"', "does not hold a match's results"),
        (b'"version":1', b'"version":2', "version 2 .* upgrade"),
        (b'"library":"', b'"library":"0.0.', r"other settings \(library "),
        (b'"players":2', b'"players":9', "line 1: the number of players"),
        (b'"game":1,', b'"game":"1",', "line 3: this is not the result"),
    ],
)
def test_a_damaged_or_foreign_file_is_refused_and_kept(path, old, new, cause):
    outcome(out=path)
    damaged = path.read_bytes().replace(old, new)
    path.write_bytes(damaged)
    with pytest.raises(ValueError, match=cause):
        outcome(out=path)
    assert path.read_bytes() == damaged
