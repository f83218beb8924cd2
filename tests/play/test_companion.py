"""The companion."""

from pathlib import Path

import pytest
from play_driver import SCRAP, Driver

import fivetowers as ft
from fivetowers._play.companion.companion import Companion

QUICK = "mcts:simulations=30"
DEAL = "candy 11 3, tree 0, scrap 15, sand 7"


def fill(companion, **texts):
    for field, text in texts.items():
        companion.send({"do": "type", "field": field.replace("_", " "), "text": text})


def enter(companion, *texts):
    for text in texts:
        companion.send({"do": "enter", "text": text})


def following(*texts, players=2):
    names = ["Ann", "Bo", "Cy"][:players]
    companion = Driver(Companion(ft.State(players), QUICK, names=names, autosave="tonight"))
    enter(companion, *texts)
    assert companion.view.notices == []
    return companion


def resumed():
    companion = Driver(Companion(spec=QUICK, autosave="tonight"))
    companion.send({"do": "resume", "file": companion.view.offer.file})
    return companion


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
        ({"Seat_0_towers": "candy 7", "Discards": "candy 7"}, "in Discards and in Seat 0 towers"),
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
    assert companion.view.notices == ["Candy 11 is twice in this deal."]
    assert companion.view.entry.text == "candy 11 11 3 2 1"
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
    assert resumed().state == companion.state


ROUNDS = ["c11 c3 t0 r15 n7", "1/2", "11 15", "c9 s14 s2 t8 n5", "p/1", "s14", "c1 c2 r9 r1 n12"]


def test_a_correction_is_the_game_and_keeps_the_later_entries():
    companion = following(*ROUNDS)
    whole = companion.game.history
    companion.send({"do": "by", "steps": -99})
    enter(companion, "p")
    assert companion.game.history == (whole[0], ft.Bid(0), *whole[2:])
    assert "7 later entries are kept" in companion.view.prompt.detail
    assert resumed().game.history == companion.game.history
    companion.press("Undo")
    assert companion.game.history == whole


def test_entries_wait_for_the_one_that_a_correction_needs_even_through_a_restart():
    companion = following(*ROUNDS)
    companion.send({"do": "by", "steps": -99})
    companion.send({"do": "by", "steps": 1})
    enter(companion, "3")
    assert "“place candy11, place scrap15”, which no longer fits" in companion.view.prompt.detail
    later = resumed()
    assert "5 later entries are waiting" in later.view.prompt.detail
    enter(later, "11 15 7")
    assert later.state.display == ["candy1", "candy2", "scrap1", "scrap9", "sand12"]
    assert later.state.towers(1)["scary"] == [14]


@pytest.mark.parametrize("typed", [["p/p/1"], ["p", "p", "1"], ["p/1", "u", "p/1"]])
def test_a_corrected_auction_is_read_bid_by_bid(typed):
    companion = following(DEAL, "1/p/p", "11", "c9 s14 s2 t8 n5", "1/2", players=3)
    companion.send({"do": "by", "steps": -99})
    enter(companion, *typed)
    assert companion.moves == ["pass", "pass", "bid 1"]
    assert "Ann's “place candy11” in round 1 no longer applies" in companion.view.prompt.detail
    enter(companion, "15")
    assert companion.moves[3:] == ["place scrap15"]  # Ann now starts, and has yet to bid
    enter(companion, "p")
    assert (companion.view.round, companion.game.state.bids) == (2, (0, 1, 2))


@pytest.mark.parametrize(
    ("typed", "moves"),
    [
        ("3/4/p", ["bid 3", "bid 4", "pass"]),
        ("3/4/p/11 3 15 7", ["bid 3", "bid 4", "pass", "place"]),
        ("5/p/p/a", ["bid 5", "pass", "pass", "place"]),
        ("5/a", ["bid 5", "pass", "pass", "place"]),
        ("p/p/p", ["pass", "pass", "pass"]),
    ],
)
def test_a_line_of_corrections_goes_on_from_where_it_began(typed, moves):
    later = "c9 s14 s2 t8 n5"
    companion = following(DEAL, "1/2/p", "11 15", later, players=3)
    companion.send({"do": "by", "steps": -99})
    enter(companion, typed)
    made = ["place" if move.startswith("place") else move for move in companion.moves]
    assert (made, companion.view.notices, companion.view.entry.text) == (moves, [], "")
    assert ("scary14" in companion.state.display) == (typed != "3/4/p")


def test_a_pass_that_was_made_unasked_is_not_kept_as_an_entry():
    companion = following(DEAL, "5")
    companion.send({"do": "by", "steps": -99})
    enter(companion, "1")
    assert (companion.moves, companion.view.prompt.title) == (["bid 1"], "Bo to bid")


def test_a_zero_that_could_be_a_pass_or_a_card_is_asked_about():
    capped = {"towers": {suit: [0] for suit in ("candy", "scary", "scrap", "sand")}}
    companion = Driver(
        Companion(ft.State.from_dict({"powers": [], "players": [{}, capped]}), QUICK)
    )
    enter(companion, DEAL, "1", "0")
    assert companion.view.notices == ["0 could be a pass or a card: type p, or tree0."]


@pytest.mark.parametrize(
    "way_out",
    [
        {"do": "enter", "text": "c9 s14 s2 t8 n5"},
        {"do": "enter", "text": "c9 s14 s2 t8 n6"},
        {"do": "undo"},
        {"do": "by", "steps": 99},
    ],
)
def test_a_deal_is_mended_in_its_own_round_and_then_leaves_the_line(way_out):
    companion = following(*ROUNDS[:5])
    companion.press("Mend deal")
    assert (companion.view.round, companion.view.prompt.title) == (2, "Mend the deal of round 2")
    companion.send(way_out)
    assert (companion.view.round, companion.state.bids) == (2, (0, 1))
    assert companion.view.entry.text == ""


def test_the_form_takes_shorthand_and_calls_the_players_by_name():
    companion = following()
    companion.send({"do": "edit"})
    assert companion.view.form.labels["Seat 1 rubble"] == "Bo's rubble"
    for texts, cause in [
        ({"Seat_1_towers": "s3 7"}, "Bo's scary tower: scary 7 does not fit on scary 3"),
        ({"Seat_1_towers": "s7", "Seat_0_rubble": "s7"}, "in Ann's rubble and in Bo's towers"),
        ({"Seat_0_rubble": "q7", "Seat_0_name": "Anna"}, "Anna's rubble: 'q 7' is not a card"),
        ({"Seat_0_rubble": "", "Display": "c11c3t0r15n7", "Bids_so_far": "2/1"}, "Bo's bid: "),
    ]:
        fill(companion, **texts)
        companion.send({"do": "use"})
        assert cause in companion.view.notices[0]
    fill(companion, Bids_so_far="2p")
    companion.send({"do": "use"})
    assert (companion.state.bids, companion.state.towers(1)["scary"]) == ((2, 0), [7])


def test_an_emptied_form_begins_another_game_and_keeps_the_last():
    companion = following(DEAL, "1")
    companion.send({"do": "edit"})
    fill(companion, Display="", Bids_so_far="")
    companion.send({"do": "use"})
    enter(companion, ROUNDS[3])
    assert (companion.view.round, companion.game.earlier) == (1, ())
    assert sorted(len(ft.Game.load(path).history) for path in Path("tonight").iterdir()) == [1, 2]
    enter(companion, "u", "u")
    assert companion.moves == ["bid 1"]


def test_a_deal_is_mended_later_or_after_undo():
    companion = following(*ROUNDS[:5])
    companion.press("Mend deal")
    assert companion.view.entry.text == "candy 9, scary 2 14, tree 8, sand 5"
    enter(companion, "candy 9, scary 2 14, tree 8, sand 6")
    assert ("sand6" in companion.state.display, companion.state.bids) == (True, (0, 1))
    companion = following(ROUNDS[0])
    companion.press("Undo")
    assert companion.view.entry.text == "candy 3 11, tree 0, scrap 15, sand 7"


def test_editing_names_or_rules_keeps_the_history():
    companion = following(*ROUNDS)
    history = companion.game.history
    companion.send({"do": "edit"})
    fill(companion, Seat_0_name="Anna")
    companion.send({"do": "pick", "switch": "pairs"})
    companion.send({"do": "use"})
    later = resumed()
    assert (later.game.history, later.view.board.seats[0].name) == (history, "Anna")
    assert "pairs" not in later.state.powers


def test_editing_cards_keeps_the_rounds_before():
    companion = following(*ROUNDS)
    history = companion.game.history
    companion.send({"do": "edit"})
    fill(companion, Seat_1_towers="candy 12, scary 14, scrap 15")
    companion.send({"do": "use"})
    later = resumed()
    assert (later.view.round, later.state.towers(1)["candy"]) == (3, [12])
    later.send(next(line.message for line in later.view.lines if line.label == "Before edit 1"))
    assert later.game.history == history
    later.send(later.view.lines[-1].message)
    later.press("Undo")
    assert later.game.history == history


def test_a_version_2_autosave_still_opens():
    companion = Driver(Companion(Path(__file__).with_name("autosave-v2.json"), QUICK))
    assert [line.label for line in companion.view.lines] == ["Before edit 1", "Main line"]
    enter(companion, "c2 c1")
    assert (companion.view.round, companion.state.display[0]) == (4, "tree1")


def test_cancelling_the_first_form_saves_nothing():
    companion = Driver(Companion(spec=QUICK, autosave="tonight"))
    companion.send({"do": "cancel"})
    assert not Path("tonight").exists()


def test_a_pass_for_a_player_who_cannot_bid_is_never_booked_to_another():
    capped = {"towers": {suit: [0] for suit in ("candy", "scary", "tree", "scrap", "sand")}}
    start = ft.State.from_dict({"powers": [], "players": [{}, capped, {}]})
    companion = Driver(Companion(start, QUICK))
    enter(companion, "c1 c2 c3 c4 c5", "1", "p")
    assert (companion.state.to_move, companion.state.bids) == (2, (1, 0))
    companion = following(DEAL, "5", "p", "pass", "a", players=3)
    assert companion.moves[:3] == ["bid 5", "pass", "pass"]
    assert companion.state.phase == "deal"


def test_what_is_typed_after_a_refused_entry_is_handed_back_with_it():
    companion = following(DEAL)
    seen = companion.view.entry.number
    for text in ("9", "2", "c11 r15"):
        companion.send({"do": "enter", "text": text, "seen": seen})
    assert (companion.moves, companion.view.entry.text) == ([], "9 / 2 / c11 r15")
    companion.send({"do": "enter", "text": "1 / 2 / c11 r15", "seen": companion.view.entry.number})
    assert companion.state.scores() == [0, 3]
    enter(companion, "c11 c1 c2 c4 c5")
    assert companion.view.notices == ["Candy 11 is in this deal and in Bo's tower."]


@pytest.mark.parametrize(
    ("texts", "doubt"),
    [
        ({"Display": "candy 1 2 3"}, "The display has only 3 cards"),
        ({"Discards": "candy 1 2"}, "That leaves 78 cards to draw"),
        ({"Seat_1_rubble": "sand 0 1 2 3 4"}, "Seat 1's rubble has sand 0"),
    ],
)
def test_a_position_that_no_real_game_leads_to_gets_a_warning(texts, doubt):
    companion = Driver(Companion(spec=QUICK))
    fill(companion, **texts)
    companion.send({"do": "use"})
    [notice] = companion.view.notices
    assert (notice.startswith(doubt), companion.view.form) == (True, None)


@pytest.mark.parametrize("opener", [Companion, ft.track_record])
@pytest.mark.parametrize(
    ("content", "cause"),
    [(b"null", "must be a dict"), ('{"name": "Zoë"}'.encode("cp1252"), "another encoding")],
)
def test_a_file_that_holds_no_game_is_refused_with_its_cause(opener, content, cause):
    Path("odd.json").write_bytes(content)
    with pytest.raises(ValueError, match=rf"odd\.json: .*{cause}"):
        opener("odd.json")


def test_a_field_that_gets_the_focus_keeps_the_card_that_was_just_picked():
    companion = Driver(Companion())
    companion.send({"do": "pick", "card": "candy10"})
    for field in ("Seat 0 towers", "Seat 1 towers", "Seat 1 name"):
        companion.send({"do": "type", "field": field})
    companion.send({"do": "pick", "card": "sand3"})
    texts = companion.view.form.texts
    assert (texts["Seat 0 towers"], texts["Seat 1 towers"]) == ("candy 10", "sand 3")
