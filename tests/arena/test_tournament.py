"""Tournaments: their schedules, their resuming, and what they show."""

import csv
import math
import time

import pytest
from contestants import Bidder, Passer

import fivetowers as ft
from fivetowers._arena.tournament.schedules import mixed_tables


def tournament(*bots, **options):
    return ft.tournament(*bots, **{"deals": 2, "jobs": 1, "progress": False} | options)


def contents(folder):
    return {file.name: file.read_bytes() for file in folder.glob("*.jsonl")}


def test_a_tournament_ranks_resumes_and_takes_new_bots(tmp_path):
    options = {"deals": 6, "jobs": 1, "progress": False, "out": tmp_path / "games"}
    two = ft.tournament("greedy", "random", **options)
    written = (tmp_path / "games" / "0-against-1.jsonl").read_bytes()
    three = ft.tournament("greedy", "random", "strong", **options)
    assert (tmp_path / "games" / "0-against-1.jsonl").read_bytes() == written
    assert two.ratings[1].elo == pytest.approx(two.matches[0, 1].bots[1].elo)
    greedy, weak, strong = three.ratings
    assert weak.elo < greedy.elo == 0 < strong.elo
    assert three.to_frame().spec.tolist() == ["greedy", "random", "strong"]
    assert three.plot()._repr_png_().startswith(b"\x89PNG")
    crowd = ft.tournament("greedy", "random", deals=2, players=3, jobs=1, progress=False)
    assert list(crowd.matches) == [(0, 1), (1, 0)]


def test_a_bad_constructor_gets_a_row_and_the_rest_play_on():
    class Broken(Passer):
        def __init__(self):
            self.weights = {}["nothing"]

    result = tournament(Broken, Bidder, "greedy", "random")
    broken, needy, greedy, weak = result.standings
    assert "KeyError: 'nothing'" in broken.error
    assert 'self.weights = {}["nothing"]' in broken.error
    assert "'amount'" in needy.error
    assert (math.isnan(broken.elo), greedy.elo, result.games) == (True, 0, 4)
    assert weak.elo < 0
    assert result.to_dict()["bots"][0]["elo"] is None
    assert "Bidder could not be loaded" in repr(result)
    assert result.plot()._repr_png_()


def test_with_nobody_to_play_there_are_still_rows(tmp_path):
    result = tournament(Bidder, "greedy")
    assert (result.games, len(result.to_frame())) == (0, 2)
    result.save_html(tmp_path / "page.html")
    assert "could not be loaded" in (tmp_path / "page.html").read_text("utf-8")
    assert result.plot()._repr_png_()


def test_a_late_or_changed_entrant_replays_only_its_own_games(tmp_path):
    tournament({"bo": "random", "cy": "greedy", "di": Passer}, "casual", out=tmp_path)
    before = contents(tmp_path)
    entrants = {"al": "beginner", "bo": "random", "cy": "strong", "di": Passer}
    result = tournament(entrants, "casual", out=tmp_path)
    after = contents(tmp_path)
    assert {name for name in before if after[name] != before[name]} == {
        name for name in before if "cy" in name
    }
    assert all(name.startswith("al-") for name in after.keys() - before.keys())
    assert sorted(contents(tmp_path / "replaced").values()) == sorted(
        content for name, content in before.items() if "cy" in name
    )
    assert result.ratings == tournament(entrants, "casual").ratings
    with pytest.raises(ValueError, match=r"other settings \(move_limit "):
        tournament(entrants, "casual", out=tmp_path, move_limit=3)
    assert contents(tmp_path) == after


def test_any_names_have_files_of_their_own_in_the_folder(tmp_path):
    names = ["Ann", "ann", "../ann", "Zoë", "Zoe", "李", "王", "x" * 300]
    result = tournament(dict.fromkeys(names, Passer), deals=1, out=tmp_path)
    assert len({name.lower() for name in contents(tmp_path)}) == len(result.matches) == 28


def test_a_gauntlet_gives_everyone_the_same_deals_against_the_levels():
    result = tournament({"Ann": "casual", "Bo": Passer}, against=["greedy", "random"])
    assert list(result.matches) == [(0, 2), (0, 3), (1, 2), (1, 3)]
    seeds = [match.game(0).seed for match in result.matches.values()]
    assert seeds[0] == seeds[2] != seeds[1] == seeds[3]
    assert result.ratings[2].elo == 0 > result.ratings[1].elo
    assert result.crosstable().loc["Bo", "greedy"] == 0
    assert result.match("greedy", "Bo") is result.matches[1, 2]


@pytest.mark.parametrize("players", [3, 4, 5])
def test_mixed_tables_seat_everyone_and_a_newcomer_adds_only_its_own(players):
    keys = {bot: f"student {bot}" for bot in range(30)}
    before, after = (set(mixed_tables(each, players)) for each in (keys, keys | {30: "late"}))
    assert {len(set(fixture.bots)) for fixture in after} == {players}
    assert all(30 in fixture.bots for fixture in after - before)
    assert min(sum(bot in fixture.bots for fixture in before) for bot in keys) >= 5


def test_at_mixed_tables_one_who_never_finishes_spoils_nobodys_rating():
    sound = {name: name for name in ("random", "greedy", "casual", "strong")}
    alone = tournament(sound, players=3, mixed=True, deals=4)
    spoilt = tournament(sound | {"cheat": Bidder(9)}, players=3, mixed=True, deals=4)
    assert alone.ratings[0].elo < alone.ratings[1].elo < alone.ratings[3].elo
    assert [r.elo for r in spoilt.ratings[:4]] == pytest.approx([r.elo for r in alone.ratings])
    assert spoilt.standings[4].forfeits == spoilt.standings[4].games > 0


def test_ratings_say_when_they_are_luck_adjusted():
    result = tournament("level2", "level3", deals=12, luck=True)
    assert result.to_dict()["luck_adjusted"]
    assert "luck-adjusted Elo  raw wins" in repr(result)
    assert result.plot().axes[0].get_xlabel().startswith("Luck-adjusted Elo")
    assert "adjusted" not in repr(tournament("greedy", "random"))


def test_a_bot_that_always_hangs_is_withdrawn():
    asked = []

    class Sleeper:
        def choose(self, state):
            asked.append(state)
            time.sleep(0.1)

    sleeper = tournament(Sleeper, Passer, deals=50, move_limit=0.05).standings[0]
    assert (sleeper.forfeits, len(asked)) == (100, 8)
    assert "withdrawn" in sleeper.fault


def test_the_frame_the_csv_and_the_page_agree_and_names_stay_text(tmp_path):
    name = '=<script>alert("x")</script>'
    result = tournament({name: "greedy", "Bo": Passer, "Cy": Bidder(9)}, out=tmp_path, anchor="Bo")
    result.to_csv(tmp_path / "board.csv")
    result.save_html(tmp_path / "board.html")
    rows = list(csv.DictReader((tmp_path / "board.csv").read_text("utf-8-sig").splitlines()))
    frame, page = result.to_frame(), (tmp_path / "board.html").read_text("utf-8")
    assert [float(row["elo"]) for row in rows] == pytest.approx(frame.elo.tolist(), abs=0.1)
    assert (frame.forfeits.tolist(), frame.elo[1]) == ([0, 0, 8], 0)
    assert (rows[0]["name"], rows[0]["against Bo"], rows[1]["against Bo"]) == (
        f"'{name}",
        "1",
        "",
    )
    assert f"{frame.elo[0]:+.0f}" in page
    assert "&lt;script&gt;" in page
    assert not any(word in page for word in ("<script", "src=", "href=", str(tmp_path)))


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"mixed": True}, "3 to 5 players"),
        ({"anchor": "gredy"}, "did you mean 'greedy'"),
        ({"against": []}, "against names no bot"),
        ({"against": "levl3"}, "did you mean 'level3'"),
    ],
)
def test_a_mistake_is_named_before_any_file_is_made(tmp_path, options, cause):
    with pytest.raises(ValueError, match=cause):
        tournament("greedy", "random", out=tmp_path / "games", **options)
    assert not list(tmp_path.iterdir())
