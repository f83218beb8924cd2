"""Input as people write it gives the same result as the clean form, or names its ambiguity."""

import json

import pytest

import fivetowers as ft
from fivetowers._names import read_cards

CLEAN = {
    "powers": ["tree", "pairs"],
    "players": [{"towers": {"candy": [14, 10], "scrap": [3]}, "rubble": ["sand3"]}, {}],
    "display": ["scary11", "tree2"],
    "bids": [1],
}
AS_WRITTEN = {
    "BIDS": [1],
    "Display": ["Strašidelná 11", "GREEN 02"],
    "Players": [{"Rubble": ["piskova3"], "Towers": {"Gray": [3], "dortová": [14, 10]}}, {}],
    "Powers ": ["Pairs", "TREE"],
}


@pytest.mark.parametrize("spelling", ["Candy 11", "CANDY11", "pink 11", "Dortová 11", "dortova11"])
def test_spellings_of_a_card(spelling):
    assert ft.Deal([spelling]) == ft.Deal(["candy11"])


def test_a_suit_holds_until_the_next():
    assert read_cards("candy 14 10, grey3; Písková 0") == ["candy14", "candy10", "scrap3", "sand0"]
    for text, culprit in [("14 candy", "'14'"), ("candy 3 tree", "'tree'"), ("sand 16", "sand 16")]:
        with pytest.raises(ValueError, match=culprit):
            read_cards(text)


def test_a_position_in_any_case_order_and_language():
    assert ft.State.from_dict(AS_WRITTEN) == ft.State.from_dict(CLEAN)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be"])
def test_a_game_as_windows_saves_it(tmp_path, encoding):
    saved = ft.Game(start=ft.State.from_dict(CLEAN), seed=1).to_dict()
    saved |= {"start": AS_WRITTEN, "history": ["Pass", "Place Purple 11"]}
    text = json.dumps(
        {key.title(): saved[key] for key in sorted(saved)}, ensure_ascii=False, indent=2
    )
    (tmp_path / "game.json").write_bytes(text.replace("\n", "\r\n").encode(encoding))
    assert ft.Game.load(tmp_path / "game.json").state.towers(0)["scary"] == [11]


def test_two_spellings_of_one_key_are_refused():
    with pytest.raises(ft.InvalidPosition, match="'candy' and 'pink' mean the same"):
        ft.State.from_dict(CLEAN | {"players": [{"towers": {"candy": [3], "pink": [9]}}, {}]})


def test_a_spec_in_any_case():
    assert repr(ft.bot(" MCTS: Seconds = 2")) == "mcts:seconds=2.0"
