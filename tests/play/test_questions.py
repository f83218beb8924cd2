"""Where typed words allow several builds, the player is asked, and nothing is guessed."""

from collections import defaultdict
from itertools import islice

import numpy as np
import pytest
from play_driver import Driver, state

import fivetowers as ft
from fivetowers._play.companion.companion import Companion
from fivetowers._play.companion.scribe import Scribe
from fivetowers._play.saves.ledger import Ledger

QUICK = "mcts:simulations=10"
NINE = state({"candy": [14]}, "candy9 candy5 scary1 tree2 sand3", [2, 0])
NEXT_DEAL = "c1 c2 c3 c4 c6"
VERBS = {"pay": "pay", "tear": "x", "place": "build", "recover": "recover"}


def asking(start, text):
    companion = Driver(Companion(start, QUICK, names=["Ann", "Bo"]))
    companion.send({"do": "enter", "text": text})
    assert (companion.moves, companion.view.prompt.title) == ([], "Which build did Ann make?")
    return companion


def outcomes(start, lines):
    """The positions that can be reached by answering each question in every way."""
    scribe = Scribe(Ledger(ft.Game(start=start, seed=0, deals="manual")), ["A"] * start.players)
    for line in lines:
        scribe.enter(line)
    if not scribe.choices:
        return [scribe.ledger.game.state]
    assert scribe.ledger.game.history == ()
    assert len({choice.words for choice in scribe.choices}) == len(scribe.choices) > 1
    numbers = range(1, len(scribe.choices) + 1)
    return [end for number in numbers for end in outcomes(start, [*lines, str(number)])]


def endings_by_cards(start):
    """By trying every order of every step, or None if there are too many."""

    def walk(partial):
        yield partial
        for step in partial.legal_steps():
            yield from walk(partial.apply(step))

    partials, endings = list(islice(walk(start.start_build()), 1000)), defaultdict(set)
    for partial in partials if len(partials) < 1000 else ():
        if not partial.owed:
            cards = tuple(sorted((step.kind, step.card) for step in partial.steps))
            endings[cards].add(start.apply(partial.finish()))
    return endings


def without_recoveries(cards):
    return tuple(step for step in cards if step[0] != "recover")


@pytest.mark.parametrize(
    ("players", "seeds"),
    [(2, 2), (4, 1), *(pytest.param(n, 25, marks=pytest.mark.release) for n in (2, 3, 4, 5))],
)
def test_the_answers_lead_to_just_the_builds_that_move_the_typed_cards(players, seeds):
    rng, asked, unasked = np.random.default_rng(0), 0, 0
    for seed in range(seeds):
        game = ft.Game(players, seed)
        while (start := game.state).phase != "over":
            game.play(start.random_action(rng))
            endings = endings_by_cards(start) if start.phase == "build" else {}
            for index in rng.permutation(len(endings))[:4]:
                cards = list(endings)[index]
                words = " ".join(f"{VERBS[kind]} {card}" for kind, card in rng.permutation(cards))
                meant = [each for each in endings if cards in (each, without_recoveries(each))]
                found = outcomes(start, [f"take {words}"])
                assert set(found) == set().union(*map(endings.get, meant)), (start, words)
                assert len(found) == len(set(found))
                asked, unasked = asked + (len(found) > 1), unasked + (len(found) == 1)
    assert min(asked, unasked) >= 5


@pytest.mark.parametrize(
    ("start", "typed", "choices"),
    [
        (NINE, "c", {"candy 14 9 5", "candy 14 5 9"}),
        (state({}, "tree8 tree12 candy1 candy2 candy3", [2, 0]), "t", {"tree 8 12", "tree 12 8"}),
        (
            state({"sand": [9]}, "sand4 tree1 tree2 tree3 tree5", [1, 0]),
            "n",
            {"sand 9 4", "sand 4 9"},
        ),
        (
            state({}, "scrap7 tree1 tree2 tree3 tree5", [1, 0], ["candy3"]),
            "7",
            {"candy 3, no rubble", "no candy, candy 3 in the rubble"},
        ),
        (
            state({}, "scrap7 tree1 tree2 tree3 tree5", [1, 0], ["candy3", "candy6"]),
            "7 recover c",
            {"candy 3, candy 6 in the rubble", "candy 6, candy 3 in the rubble"},
        ),
        (
            state({}, "candy5 tree5 tree1 tree2 tree3", [1, 0]),
            "5",
            {"candy 5, no tree", "no candy, tree 5"},
        ),
    ],
)
def test_the_choices_are_what_the_towers_became(start, typed, choices):
    assert {each.label[3:] for each in asking(start, typed).view.choices} == choices


@pytest.mark.parametrize("by_click", [True, False])
def test_what_was_typed_after_the_build_waits_for_the_answer(by_click):
    companion = asking(NINE, f"c / {NEXT_DEAL} / 1")
    [choice] = [each for each in companion.view.choices if each.label.endswith("5 9")]
    companion.send(choice.message if by_click else {"do": "enter", "text": choice.label[0]})
    assert (companion.state.towers(0)["candy"], companion.state.bids) == ([14, 5, 9], (1,))


def test_typing_ahead_is_never_taken_for_an_answer():
    companion = asking(NINE, "c")
    seen = companion.view.entry.number
    for text in (NEXT_DEAL, "1"):
        companion.send({"do": "enter", "text": text, "seen": seen})
    assert companion.view.notices == ["First say which build it was: type 1 to 2, or u to undo."]
    assert (companion.moves, companion.view.entry.text) == ([], f"{NEXT_DEAL} / 1")


def test_undo_withdraws_the_question_and_hands_back_what_waited():
    companion = asking(NINE, f"c / {NEXT_DEAL}")
    companion.press("Undo")
    assert (companion.view.choices, companion.view.entry.text) == ([], NEXT_DEAL)
