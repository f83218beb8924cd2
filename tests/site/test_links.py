"""Links to a deck and to a position."""

import base64
import zlib

import pytest
from play_driver import short_game

import fivetowers as ft
from fivetowers._site.links import LONGEST_LINK, deck_link, position_link, read_link

POSITION = position_link(short_game().start)


def packed(content):
    return f"?position={base64.urlsafe_b64encode(zlib.compress(content)).decode()}"


@pytest.mark.parametrize("players", [2, 5])
@pytest.mark.parametrize(
    "rules", [{}, {"powers": []}, {"powers": ["sand"], "house": ["starter_rotates"]}]
)
def test_links_carry_the_deck_and_every_position(players, rules):
    game, bot = ft.Game(players, **rules), ft.bot("greedy")
    while game.state.phase != "over":
        game.play(bot.choose(game.state))
        assert len(link := position_link(game.state)) < LONGEST_LINK / 2
        assert read_link(link) == game.state
    again, level = read_link(deck_link(game, "strong"))
    assert (again.seed, again.state, level) == (
        game.seed,
        ft.Game(players, game.seed, **rules).state,
        "strong",
    )


def test_a_game_whose_seed_does_not_deal_it_has_no_link_to_its_deck():
    assert deck_link(ft.Game(seed=7)) == "?seed=7"
    assert deck_link(short_game()) is None
    by_hand = ft.Game(seed=7, deals="manual")
    by_hand.play(by_hand.state.parse("deal candy1 candy2 candy3 candy4 candy5"))
    assert deck_link(by_hand) is None


def test_a_link_that_was_once_sent_still_opens():
    state = read_link(
        "?position=eNqtjzsOAyEMRO8yNQVISbNXibbgV6y02iBDFCGUu8fG5AapPHg8z3igPN-ZKrYHGuUMgxrJF6n-Sl"
        "yKP9jeWZy-6-RAW6GByFOde7sEPS05UaspNJUCZPUxoFcIZ9bHX2lspKPKV-WiyXA3LJq7Q2H2d6Zbd1pokKeS4m"
        "OPgnTsN08tEzZrEI5U554vWsZkkA"
    )
    assert state == ft.Game(seed=7).state


def test_what_other_sites_add_is_ignored():
    assert read_link("?fbclid=x&utm_source=y") is read_link("") is None
    assert read_link("?seed=7&fbclid=x").game.seed == 7


@pytest.mark.parametrize(
    ("link", "cause"),
    [
        ("?seed=-1", "seed is a whole number"),
        ("?seed=", "seed is a whole number"),
        ("?seed=7&seed=8", "seed twice"),
        ("?sed=7", "seed"),
        ("?seed=" + "9" * 100, "seed"),
        ("?players=9", "2 to 5"),
        ("?powers=magic", "magic"),
        ("?level=mcts:weights=x", "level"),
        (POSITION + "&seed=1", "leave out seed"),
        (POSITION[:-1], "cut off or damaged"),
        (POSITION[:60] + "AAAA" + POSITION[64:], "cut off or damaged"),
        ("?position=é", "cut off or damaged"),
        (packed(b"[" * 15_000), "cut off or damaged"),
        (packed(b" " * 10**6 + b"{}"), "cut off or damaged"),
        (packed(b"[1]"), "position"),
        ("?position=" + "A" * 5000, "the limit is 2,000"),
    ],
    ids=lambda value: value[:20],
)
def test_a_bad_link_is_refused_with_its_cause(link, cause):
    with pytest.raises(ValueError, match=cause):
        read_link(link)
