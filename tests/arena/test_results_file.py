"""Results on disk: resumed, reopened, or refused and left as they are."""

import copy
import functools
import gc
import json
import os
import pickle
import shutil
import sys
from pathlib import Path

import pytest
from class_files import write
from contestants import Leader, Passer, outcome, play

import fivetowers as ft
from fivetowers._evaluation.network.weights import SHIPPED

SAMPLE = Path(__file__).parents[1] / "samples" / "match-v1.jsonl"
NEWEST = SAMPLE.with_name("match-v3.jsonl")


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


@pytest.mark.parametrize("sample", [SAMPLE, SAMPLE.with_name("match-v2.jsonl"), NEWEST])
def test_each_version_still_opens(sample):
    result = ft.MatchResult.load(sample)
    assert (result.games, [bot.spec for bot in result.bots]) == (6, ["greedy", "random"])
    assert result.bots[0].adjusted is not None
    scores = [json.loads(line)["scores"] for line in sample.read_text().splitlines()[1:]]
    assert [result.game(number).state.scores() for number in range(6)] == scores


@pytest.mark.parametrize(
    "other",
    [
        {"seed": 1},
        {"players": 3},
        {"powers": []},
        {"luck": True},
        {"bots": ["random", "greedy"]},
        {"move_limit": 5},
        {"start_limit": 5},
    ],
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
    ours, stored = (json.loads(file.read_text().splitlines()[0]) for file in (path, NEWEST))
    assert ours.keys() == stored.keys()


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
        (b'"version":3', b'"version":4', "version 4 .* upgrade"),
        (b'"version":3', b'"version":"2"', "a whole number without quotes, not '2'"),
        (b'"game":1,', b'"game":1,' + b" " * 2**22, "line 3: the line is longer than the limit"),
        (b'"game":1,', b'"game":1,,', "line 3: the line is cut off, or is not JSON"),
        (b'"game":1,', b'"g\xe9":1,', "line 3: the line is not in UTF-8"),
        (b'"library":"', b'"library":"0.0.', r"other settings \(library "),
        (b'"players":2', b'"players":9', "line 1: the number of players"),
        (b'"game":1,', b'"game":"1",', "line 3: this is not the result.*its number"),
        (b'"game":1,', b"", "line 3: .* it lacks 'game'"),
        (b'"scores"', b'"score"', "line 2: .* did you mean 'scores'"),
    ],
    ids=lambda part: repr(part)[:30],
)
def test_a_damaged_or_foreign_file_is_refused_and_kept(path, old, new, cause):
    outcome(out=path)
    damaged = path.read_bytes().replace(old, new)
    path.write_bytes(damaged)
    with pytest.raises(ValueError, match=cause):
        outcome(out=path)
    assert path.read_bytes() == damaged


@pytest.mark.parametrize(
    "saved",
    [
        lambda text: text.rstrip(),
        lambda text: text + b"\n  \n",
        lambda text: b"\n" + text.replace(b"\n", b"\n\n"),
        lambda text: b"\xef\xbb\xbf" + text.replace(b"\n", b"\r\n"),
    ],
)
def test_a_file_as_an_editor_saves_it_has_every_game_and_goes_on(path, saved):
    play(deals=2, out=path)
    path.write_bytes(edited := saved(path.read_bytes()))
    assert ft.MatchResult.load(path).games == 4
    assert outcome(out=path) == outcome()
    assert path.read_bytes().startswith(edited)
    assert path.read_bytes().count(b'"game"') == ft.MatchResult.load(path).games == 8


@pytest.mark.parametrize("encoding", ["utf-16", "utf-16-le", "utf-16-be"])
def test_another_encoding_is_named(path, encoding):
    path.write_text(SAMPLE.read_text(), encoding)
    with pytest.raises(ValueError, match=r"line 1: the line is .* in UTF-8"):
        ft.MatchResult.load(path)


@pytest.mark.parametrize("lost", [0, 4])
def test_a_gap_costs_only_its_deal_and_is_mentioned(path, lost):
    whole = play(deals=6, out=path)
    frame, last = whole.games_frame(), whole.game(11).history
    lines = path.read_bytes().splitlines(keepends=True)
    path.write_bytes(b"".join(lines[: lost + 1] + lines[lost + 2 :]))
    result = ft.MatchResult.load(path)
    assert (result.games, result.missing, result.game(11).history) == (10, (lost,), last)
    assert result.games_frame().equals(frame[frame.deal != lost // 2].reset_index(drop=True))
    assert f"gap: 1 game missing (number {lost})" in repr(result)
    assert result.plot()._repr_png_()
    with pytest.raises(ValueError, match=f"game {lost} is missing"):
        result.game(lost)
    play(deals=6, out=path)
    assert ft.MatchResult.load(path).missing == ()


@pytest.mark.parametrize("kept", [False, True])
@pytest.mark.parametrize("copied", [copy.deepcopy, lambda x: pickle.loads(pickle.dumps(x))])
def test_a_copy_outlives_the_original_and_its_file(path, copied, kept):
    result = play(out=path if kept else None)
    frame, twin = result.games_frame(), copied(result)
    path.unlink(missing_ok=True)
    del result
    gc.collect()
    assert twin.games_frame().equals(frame)


BOT = """
import random
import my_helper
LIMITS = {"bid": [1]}
luck = random.Random()
def cap(extra=0): return LIMITS["bid"][0] + extra
class Base:
    boldness = 1
    @staticmethod
    def shyness(): return 0
class Mine(Base):
    def __init__(self, *, depth=1): self.depth = depth
    def choose(self, state):
        import my_late_helper
        luck.random()
        assert cap() + self.boldness + self.shyness() + my_helper.weight() + my_late_helper.SIZE
        return next(state.legal_actions())
"""


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("+ extra", "- extra"),
        ("extra=0", "extra=1"),
        ("depth=1", "depth=2"),
        ("boldness = 1", "boldness = 2"),
        ("return 0", "return 1"),
        ("[1]}", "[2]}"),
        ("return 7", "return 88"),
        ("SIZE = 1", "SIZE = 22"),
    ],
)
def test_any_edit_that_a_bot_can_see_is_noticed(path, tmp_path, monkeypatch, old, new):
    monkeypatch.syspath_prepend(tmp_path)

    def defined(old="", new=""):
        helpers = {"my_helper": "def weight(): return 7", "my_late_helper": "SIZE = 1"}
        for name, code in helpers.items():
            (tmp_path / f"{name}.py").write_text(code.replace(old, new))
            sys.modules.pop(name, None)
        exec(compile(BOT.replace(old, new), "cell", "exec"), names := {"__name__": "notebook"})
        return [names["Mine"], "random"]

    assert play(defined(), deals=1, out=path).bots[0].failures == 0
    assert play(defined("import random", "# a remark\nimport random"), out=path).games == 8
    with pytest.raises(ValueError, match="a bot has been edited"):
        play(defined(old, new), out=path)


def test_a_factory_is_known_by_its_arguments_and_a_name_by_its_spec(path):
    def shy(amount):
        return ft.bot("uct", simulations=amount)

    for first, other in [
        (functools.partial(shy, 1), functools.partial(shy, 2)),
        ("greedy", "casual"),
    ]:
        path.unlink(missing_ok=True)
        play({"Ann": first, "Bo": "random"}, deals=1, out=path)
        with pytest.raises(ValueError, match="a bot has been edited"):
            play({"Ann": other, "Bo": "random"}, out=path)


def test_what_a_bot_changes_as_it_plays_is_no_edit(path):
    class Counting(Passer):
        seen = []  # noqa: RUF012

        def choose(self, state):
            self.seen.append(state.cycle)
            return super().choose(state)

    assert [play([Counting, "random"], deals=n, out=path).games for n in (1, 2, 3)] == [2, 4, 6]


def reader(how):
    """A factory whose bot passes, unless `how()` is true."""

    class Reading:
        def __init__(self):
            self.bot = ft.bot("greedy") if how() else Passer()

        def choose(self, state):
            return self.bot.choose(state)

    return Reading


@pytest.mark.parametrize(
    ("how", "jobs"),
    [
        (lambda: Path("data/w.txt").read_text(), 1),
        (lambda: Path("data/w.txt").read_text(), 2),
        (lambda: os.path.exists("data/new.txt"), 1),
        (lambda: len(list(Path("data").glob("*.txt"))) > 1, 1),
    ],
)
def test_a_file_that_a_bot_reads_or_looks_for_is_part_of_it(tmp_path, monkeypatch, how, jobs):
    monkeypatch.chdir(tmp_path)
    write(tmp_path, {"data/w.txt": ""})
    bots, options = {"mine": reader(how), "rival": "random"}, {"deals": 1, "jobs": jobs}
    play(bots, out="match.jsonl", **options)
    write(tmp_path, {"unrelated.txt": "1"})
    assert play(bots, out="match.jsonl", deals=2).bots[0].mean_score == 0
    assert ft.tournament(bots, out="games", **options).matches[0, 1].bots[0].mean_score == 0
    write(tmp_path, {"data/w.txt": "1", "data/new.txt": ""})
    with pytest.raises(ValueError, match=r"data/.*, on which mine depends, has changed"):
        play(bots, out="match.jsonl")
    assert ft.tournament(bots, out="games", **options).matches[0, 1].bots[0].mean_score > 0


def test_weights_that_a_factory_names_count_though_they_were_loaded_before(path, tmp_path):
    shutil.copy(SHIPPED / "2-players.weights", weights := str(tmp_path / "mine.weights"))

    def mine():
        return ft.bot("expectimax", rounds=1, weights=weights)

    mine()
    play([mine, "random"], deals=1, out=path)
    shutil.copy(SAMPLE.with_name("weights-v1.weights"), weights)
    with pytest.raises(ValueError, match=r"mine\.weights, on which"):
        play([mine, "random"], out=path)


def test_a_bots_log_is_no_change(path, tmp_path):
    def log():
        header = "" if os.path.exists(tmp_path / "log.csv") else "moves"
        with (tmp_path / "log.csv").open("a") as file:
            print(header, file=file)

    assert [play([reader(log), "random"], deals=n, out=path).games for n in (1, 2)] == [2, 4]


def test_forfeited_games_are_played_again(path, monkeypatch):
    class Moody(Passer):
        def choose(self, state):
            assert state.to_move == 0 or os.getenv("MOOD") == "good"
            return super().choose(state)

    assert play([Moody, "random"], out=path).bots[0].failures == 4
    monkeypatch.setenv("MOOD", "good")
    assert outcome([Moody, "random"], out=path) == outcome([Moody, "random"])
    assert path.read_bytes().count(b'"game"') == 12
    loaded = ft.MatchResult.load(path)
    assert (loaded.games, list(loaded.failures()), loaded.game(1).state.phase) == (8, [], "over")


@pytest.mark.parametrize("run", [ft.match, ft.tournament])
def test_a_second_run_on_the_same_results_is_refused(path, run):
    options, refusals = {"deals": 1, "jobs": 1, "out": path, "progress": False}, []

    def second_run():
        with pytest.raises(ValueError, match="another run is writing") as refusal:
            run("greedy", "random", **options)
        refusals.append(refusal)

    assert run(reader(second_run), "random", **options).games == 2
    assert refusals
    assert not list(path.parent.rglob("*.lock"))
