"""`fivetowers analyse`."""

import io
import json

import pytest

import fivetowers as ft
from fivetowers._cli import main

BOT = "--bot=mcts:simulations=20"


@pytest.fixture(autouse=True)
def _own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def write(name, content):
    with open(name, "w") as file:
        json.dump(content, file)
    return name


@pytest.mark.parametrize("form", [lambda game: game, lambda game: game.state])
def test_it_ranks_the_moves_of_a_game_or_a_position(form, capsys):
    game = ft.Game(3, seed=4)
    file = write("file.json", form(game).to_dict())
    best = ft.analyse(game.state, BOT[6:]).moves[0]
    assert main(["analyse", file, BOT, "--json"]) == 0
    first = json.loads(capsys.readouterr().out)["moves"][0]
    assert (first["action"], first["win"]) == (str(best.action), best.win)
    assert main(["analyse", file, BOT]) == 0
    assert f"Best: {best.action}. {first['why']}" in capsys.readouterr().out


def test_a_finished_game_is_reviewed(capsys, tmp_path):
    game = ft.Game(seed=1)
    while game.state.phase != "over":
        game.play(next(game.state.legal_actions()))
    game.save("game.json")
    assert main(["analyse", "game.json", BOT, "--json", "--html", "review.html"]) == 0
    review = json.loads(capsys.readouterr().out)
    assert {move["move"] for move in review["moves"]} == {"pass"}
    assert "played “pass”" in (tmp_path / "review.html").read_text(encoding="utf-8")


def test_following_a_real_game(capsys, monkeypatch):
    typed = [
        "Pink 11 3, tree 0, grey 15",
        "Pink 11 3, tree 0, grey 15, sand 7",
        "9",
        "4",
        "undo",
        "5",
        "place candy 3, place candy 11",
    ]
    monkeypatch.setattr("sys.stdin", io.StringIO("\n".join(typed)))
    flags = ["--follow", BOT, "--house=starter_rotates", "--powers=none", "--save=game.json"]
    assert main(["analyse", *flags]) == 0
    said = capsys.readouterr().out
    assert said.count("Not done:") == 3
    assert "the bid was 5, but that is 2 cards" in said
    assert "Seat 1 must pass." in said
    assert "Best: place" in said
    game = ft.Game.load("game.json")
    assert (game.state.bids, game.state.house, game.state.powers) == (
        (5, 0),
        ("starter_rotates",),
        (),
    )
    assert main(["analyse", *flags]) == 2
    assert ft.Game.load("game.json").state == game.state


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ([], "name a FILE"),
        (["missing.json"], "missing.json"),
        (["bad.json"], "bad.json: seat 0's candy tower: candy 7 does not fit on candy 3"),
        (["due.json"], "a deal is due"),
        (["due.json", "--bot=random"], "does not rank moves"),
        (["due.json", "--players=3"], "its own players"),
    ],
)
def test_a_mistake_is_one_line(arguments, cause, capsys):
    write("bad.json", {"powers": [], "players": [{"towers": {"candy": [3, 7]}}, {}]})
    write("due.json", ft.State().to_dict())
    assert main(["analyse", *arguments]) == 2
    [line] = capsys.readouterr().err.splitlines()
    assert cause in line
