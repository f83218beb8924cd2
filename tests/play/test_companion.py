"""The companion."""

from pathlib import Path

from play_driver import SCRAP, Driver

import fivetowers as ft
from fivetowers._play.companion import Companion

QUICK = "mcts:simulations=30"
DEAL = "candy 11 3, tree 0, scrap 15, sand 7"


def fill(companion, **texts):
    for field, text in texts.items():
        companion.send({"do": "type", "field": field.replace("_", " "), "text": text})


def enter(companion, *texts):
    for text in texts:
        fill(companion, Type_a_move=text)
        companion.send({"do": "enter"})


def test_a_position_is_clicked_and_typed():
    companion = Driver(Companion(spec=QUICK))
    for card in ("candy14", "tree5", "candy10", "tree5"):
        companion.send({"do": "pick", "card": card})
    fill(companion, Display="Pink 11, šrotová 15; scary1 tree2 sand3", Bids_so_far="2, pass")
    fill(companion, Seat_1_name="Bo")
    companion.send({"do": "use"})
    assert companion.state == ft.State.from_dict(SCRAP)
    assert [seat.name for seat in companion.view.board.seats] == ["Seat 0", "Bo"]
    assert companion.analysis.moves
    companion.send({"do": "edit"})
    companion.send({"do": "pick", "switch": "starter_rotates"})
    companion.send({"do": "use"})
    assert companion.state == ft.State.from_dict(SCRAP | {"house": ["starter_rotates"]})


def test_an_impossible_position_is_refused_and_stays():
    companion = Driver(Companion(spec=QUICK))
    for texts, cause in [
        ({"Seat_0_towers": "candy 7 12"}, "candy 12 does not fit on candy 7"),
        ({"Seat_0_towers": "candy 7", "Discards": "candy 7"}, "candy 7"),
        ({"Discards": "cnady 7"}, "Discards: 'cnady 7' is not a card"),
        ({"Discards": "", "Bids_so_far": "two"}, "'two'"),
    ]:
        fill(companion, **texts)
        form = companion.view.form
        companion.send({"do": "use"})
        assert cause in companion.view.notices[0]
        assert companion.view.form == form


def test_a_seat_that_is_taken_away_comes_back_with_its_cards():
    companion = Driver(Companion(spec=QUICK))
    companion.send({"do": "pick", "choice": "players", "value": 3})
    fill(companion, Seat_2_towers="sand 4")
    for choice, value in [("starter", 2), ("players", 2), ("players", 3)]:
        companion.send({"do": "pick", "choice": choice, "value": value})
    companion.send({"do": "use"})
    assert (companion.state.towers(2)["sand"], companion.state.starter) == ([4], 1)


def test_moves_are_entered_taken_back_saved_and_resumed():
    companion = Driver(Companion(ft.State(), QUICK, names=["Ann", "Bo"], autosave="tonight"))
    enter(companion, "candy 11 11 3 2 1")
    assert companion.view.notices == ["Candy 11 is not left in the draw pile."]
    assert companion.view.entry == "candy 11 11 3 2 1"
    enter(companion, DEAL, "5")
    assert companion.moves == ["bid 5", "pass"]
    companion.press("Undo")
    assert companion.moves == []
    enter(companion, "bid 1", "pass")
    companion.click("sand7")
    companion.press("Confirm")
    assert companion.view.prompt.title == "Enter the deal: 5 cards"
    usable = [card for card in companion.view.deck if card.message]
    assert len(usable) == 75

    [path] = Path("tonight").iterdir()
    assert ft.Game.load(path).history == companion.game.history
    later = Driver(Companion(spec=QUICK, autosave="tonight"))
    assert "Ann: 2" in later.view.offer.summary
    later.send({"do": "resume"})
    assert later.state == companion.state
