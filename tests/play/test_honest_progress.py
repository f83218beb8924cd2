"""A track record weighs decisions, owns up to its doubt, and counts only the player's own moves."""

import json
import math
import os
import shutil
from pathlib import Path

import numpy as np
import pytest
from play_driver import PEOPLE, SCRAP

import fivetowers as ft
from fivetowers._analysis import grades, track_record
from fivetowers._analysis.level import Loss, level_of
from fivetowers._bots.ladder import TEMPERATURES
from fivetowers._play.progress import progress
from fivetowers._play.table import referee

SAMPLE = Path(__file__).parents[1] / "samples" / "table-v3.json"
FOLDER = Path("saved-games")


@pytest.fixture(autouse=True)
def _quick_judges(monkeypatch):
    monkeypatch.setattr(track_record, "JUDGE", "mcts:simulations=5")
    monkeypatch.setattr(grades, "QUICK_JUDGE", "mcts:simulations=20")
    monkeypatch.setattr(referee, "ADVISER", "greedy")
    yield
    track_record.judged.cache_clear()


def record_of(games=FOLDER, **options):
    return ft.track_record(games, progress=False, **options)


def played(spec, seed, actions=1000):
    game, bot = ft.Game(seed=seed), ft.bot(spec, seed=seed)
    while game.state.phase != "over" and len(game.history) < actions:
        game.play(bot.choose(game.state))
    return game


def save(name, game, player="Ann", **more):
    seats = [{"name": player, "player": "human"}, {"name": "", "player": "greedy"}]
    FOLDER.mkdir(exist_ok=True)
    table = {"version": 2, "seats": seats, **more}
    (FOLDER / name).write_text(json.dumps(game.to_dict() | {"table": table}))


def shown(table):
    table.send({"do": "progress", "open": True})
    table.work()
    return table.view.progress


def test_one_bid_gives_no_level(open_table):
    table = open_table(PEOPLE, seed=1)
    table.press("Bid 5")
    record, view = (
        record_of(),
        shown(open_table({table.view.board.seats[0].name: "human", "Bo": "greedy"})),
    )
    assert np.isnan([record.level, *record.level_range, *record.levels, record.trend]).all()
    assert view.summary == "Too little to judge: only 1 decision so far, and a level takes 10."
    assert (view.levels, len(view.controls)) == ([], 1)


def test_games_of_one_move_weigh_as_three_decisions():
    games = [played("level2", 1), played("level2", 2, 30)]
    scraps = [played("level11", seed, 2) for seed in (3, 4, 5)]
    alone, padded = record_of(games), record_of(games + scraps)
    assert padded.decisions == alone.decisions + 3 > 33
    share = alone.decisions / padded.decisions
    assert padded.mistakes == pytest.approx({k: share * v for k, v in alone.mistakes.items()})
    assert [math.isnan(level) for level in padded.levels] == [False, False, True, True, True]


def made_up_losses(rng, level, count):
    """Of a bot of that level, in positions with six moves each."""
    losses = []
    for _ in range(count):
        points = np.append(0, rng.exponential(5, 5).clip(0, 15))
        odds = np.exp(-points / np.array(TEMPERATURES)[:, None])
        chances = odds / odds.sum(axis=1, keepdims=True)
        losses.append(Loss.among(rng.choice(points, p=chances[level - 1]), points, chances))
    return losses


def test_the_range_holds_the_true_level_and_narrows_with_more_decisions():
    rng, widths, hits = np.random.default_rng(0), {}, []
    for count in (10, 60):
        found = [(n, level_of(made_up_losses(rng, n, count))) for n in (2, 5, 8, 11) * 20]
        hits += [level.lowest <= true <= level.highest for true, level in found]
        widths[count] = np.mean([level.highest - level.lowest for _, level in found])
    assert np.mean(hits) >= 0.92
    assert widths[60] < 0.6 * widths[10]


def test_a_few_perfect_moves_do_not_prove_the_top_level():
    perfect = [loss._replace(points=0) for loss in made_up_losses(np.random.default_rng(0), 1, 10)]
    assert level_of(perfect).likeliest == 12
    assert level_of(perfect).lowest < 10


def test_a_hinted_bid_and_its_build_are_left_out_after_undo_and_resume(open_table):
    table = open_table(PEOPLE, seed=1)
    table.press("Hint")
    for label in ("Bid 1", "Undo", "Bid 2", "Pass"):
        table.press(label)
    resumed = open_table()
    resumed.send({"do": "resume", "file": resumed.view.offer.file})
    resumed.presenter._referee.play(next(resumed.game.state.legal_actions()))
    for label in ("Pass", "Bid 1"):
        resumed.send({"do": "bid", "amount": int(label != "Pass")})
    first, second = record_of(seat=0), record_of(seat=1)
    assert (first.decisions, first.advised, second.decisions, second.advised) == (1, 2, 2, 0)
    assert "leaves out 2 moves made with the coach's help" in repr(first)


def test_a_suggested_build_is_left_out_but_not_the_bid_before_it(open_table):
    table = open_table(PEOPLE, seed=1)
    for label in ("Bid 2", "Pass", "Suggest", "Confirm", "Undo"):
        table.press(label)
        table.work()
    table.presenter._referee.play(next(table.game.state.legal_actions()))
    table.work()
    assert (record_of().decisions, record_of().advised) == (1, 1)


def test_a_hint_in_a_resumed_game_is_saved_before_any_move(open_table):
    open_table(PEOPLE, seed=1).press("Bid 1")
    table = open_table(start=next(FOLDER.iterdir()))
    table.press("Hint")
    tables = [json.loads(path.read_text())["table"] for path in FOLDER.iterdir()]
    hinted = [{"round": 1, "phase": "bid", "seat": 1}]
    assert sorted((each["advised"] for each in tables), key=len) == [[], hinted]


@pytest.mark.parametrize("answer", [["Play on"], ["Take it back", "Bid 5"]], ids=str)
def test_a_move_that_the_coach_warned_of_counts_as_it_was_first_made(open_table, answer):
    start = ft.State.from_dict(
        SCRAP | {"display": ["candy9", "scary15", "tree15", "scrap15", "sand15"], "bids": []}
    )
    table = open_table(PEOPLE, start=start, coach=True)
    for label in ("Pass", *answer):
        table.press(label)
    assert [drill.action for drill in record_of().drills] == [ft.Bid(0)]


def test_a_version_3_autosave_opens_with_its_advice():
    record = record_of(SAMPLE)
    assert (record.decisions, record.advised) == (2, 1)
    assert [str(drill.action) for drill in record.drills if "sand0" in drill.state.display] == [
        "pass"
    ]


def test_a_copied_folder_gives_the_same_record(open_table):
    save("game-20260101-100000-aaaaaaaa.json", played("level1", 1, 44))
    save("game-20260102-100000-bbbbbbbb.json", played("level10", 2, 20))
    sequel = {"continues": "game-20260102-100000-bbbbbbbb.json"}
    save("game-20260103-100000-cccccccc.json", played("level10", 2, 44), **sequel)
    records = []
    for direction in (1, -1):
        copy = shutil.copytree(FOLDER, f"copy{direction}")
        for place, path in enumerate(sorted(Path(copy).iterdir())):
            os.utime(path, (0, 1e9 + direction * place))
        records.append(record_of(copy))
    assert repr(records[0]) == repr(records[1])
    earlier, later = records[0].levels
    assert records[1].levels == [earlier, later]
    assert earlier < later


def test_every_file_that_is_left_out_is_named(open_table, monkeypatch):
    save("game-1.json", played("greedy", 1, 4))
    save("game-2.json", played("greedy", 2, 8))
    save("game-3.json", played("greedy", 2, 8))
    save("game-4.json", played("greedy", 4, 4), player="Bo")
    save("game-5.json", played("greedy", 5, 4), version=99)
    save("game-6.json", played("greedy", 6, 2), advised=[{"round": 1, "phase": "bid", "seat": 0}])
    (FOLDER / "game-7.json").write_text('{"format": "fivet')
    (FOLDER / "notes.json").write_text("[]")
    causes = {
        "game-3.json": "an earlier file has all",
        "game-4.json": "nobody called 'Ann'",
        "game-5.json": "upgrade fivetowers",
        "game-6.json": "on advice",
        "game-7.json": "cannot be read",
        "notes.json": "cannot be read",
    }
    record = record_of(name="Ann")
    assert record.left_out.keys() == causes.keys()
    assert all(cause in record.left_out[name] for name, cause in causes.items())
    assert all(name in repr(record) for name in causes)
    table = open_table({"Ann": "human", "Bo": "human"})
    assert dict(shown(table).left_out) == record.left_out
    monkeypatch.setattr(progress, "MOST_DECISIONS", 2)
    assert "older than" in dict(shown(table).left_out)["game-1.json"]
    with pytest.raises(ValueError, match=r"(?s)unknown player 'Cy'.*game-7.json"):
        record_of(name="Cy")
