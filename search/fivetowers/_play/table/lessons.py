"""The steps of the guided game. Each is a position, and the move that shows one rule."""

from collections.abc import Sequence
from typing import NamedTuple

from ..._names import DEFAULT_POWERS, SUITS, read_cards, split_card
from ..._rules.actions import Action
from ..._rules.state import State


class Lesson(NamedTuple):
    title: str
    task: str  # it names no control: the guided game adds the click that comes next
    state: State
    move: str
    outcome: str
    is_puzzle: bool = False  # the move is not given away

    @property
    def action(self) -> Action:
        return self.state.parse(self.move)


def _position(
    display: str,
    bids: Sequence[int],
    mine: str = "",
    theirs: str = "",
    rubble: str = "",
    starter: int = 0,
) -> State:
    players = [
        {"towers": _towers(mine), "rubble": read_cards(rubble)},
        {"towers": _towers(theirs)},
    ]
    cards = {"players": players, "display": read_cards(display), "powers": list(DEFAULT_POWERS)}
    return State.from_dict(cards | {"bids": list(bids), "starter": starter})


def _towers(text: str) -> dict[str, list[int]]:
    cards = [split_card(card) for card in read_cards(text)]
    return {each: [value for suit, value in cards if suit == each] for each in SUITS}


def _as_last_round(state: State) -> State:
    return State.from_dict(state.to_dict() | {"cycle": 2, "discard": state.draw_pile})


_FIRST = "candy 14 12, scary 15, tree 1, sand 2"
_RIVAL = "candy 15 13, scary 14 10, tree 15 14 11, scrap 13 12 10 7, sand 15 13 12 10 9"
LESSONS = (
    Lesson(
        "The five suits",
        "You build one tower for each suit. Candy is pink, scary is purple, tree is green, scrap "
        "is grey and sand is yellow. Start all five.",
        _position("candy 15, scary 14, tree 13, scrap 12, sand 11", [5, 0]),
        "place candy15, place scary14, place tree13, place scrap12, place sand11",
        "Every suit has the values 0 to 15. In a game, you must bid to get cards.",
    ),
    Lesson(
        "Bid for cards",
        "Each round five cards are dealt, and you bid how many you will take. Towers are built "
        "from high cards to low, and three of these are high.",
        _position(_FIRST, []),
        "bid 3",
        "Your rival passes, so the highest bid is yours.",
    ),
    Lesson(
        "Build them",
        "A card fits only on a higher one of its suit. Build the three high cards.",
        _position(_FIRST, [3, 0]),
        "place candy14, place candy12, place scary15",
        "Each card scores a point, and your tallest tower scores once more.",
    ),
    Lesson(
        "Know when to pass",
        "Your rival has bid 2. To win the cards you would have to build three of them, and little "
        "would fit on those afterwards.",
        _position(
            "candy 1, scary 2, tree 13, scrap 14, sand 1", [2], "candy 14 12, scary 15", starter=1
        ),
        "pass",
        "Room to build is worth more than a point now.",
    ),
    Lesson(
        "Nines and eights",
        "A 9 fits on any card but a 0, and any card fits on an 8. Use both rules to build "
        "all three candy cards, with the 15 on top.",
        _position("candy 9 8 15, tree 1, sand 2", [3, 0], "candy 14 12 3, scary 15"),
        "place candy9, place candy8, place candy15",
        "The tower was nearly full, and now it has room again.",
    ),
    Lesson(
        "Tear down",
        "Once a round you may tear down a top card. Make room for both scary cards.",
        _position("scary 13 11, tree 1, scrap 2, sand 2", [2, 0], "candy 14 12, scary 15 2"),
        "tear scary2, place scary13, place scary11",
        "The card is now rubble. The first costs 1 point, the second 2 more, and so on.",
    ),
    Lesson(
        "Cap a tower",
        "A 0 closes its tower for good, and doubles it. Your candy tower is tall and has no room "
        "left, so close it.",
        _position("candy 0, scary 1, tree 1, scrap 2, sand 2", [1, 0], "candy 14 12 10 7 4 1"),
        "place candy0",
        "Those are all of the rules. Next come the four powers.",
    ),
    Lesson(
        "The tree power",
        "You outbid a 5 with a 6, because tree cards can pay for part of a bid. Give up your "
        "top tree card, and build all five cards.",
        _position("candy 15 14, scary 15, scrap 15, sand 14", [5, 6], "tree 12 7 3", starter=1),
        "pay tree3, place candy15, place candy14, place scary15, place scrap15, place sand14",
        "A paid card is discarded, so it makes no rubble.",
    ),
    Lesson(
        "The scrap power",
        "Each scrap card that you build brings a card back from your rubble.",
        _position("scrap 15, scary 1, tree 1 2, sand 2", [1, 0], "candy 14 11", rubble="candy 10"),
        "place scrap15, recover candy10",
        "The card scores again, and the rubble is gone.",
    ),
    Lesson(
        "The sand power",
        "A sand card may also go beneath its tower, if the bottom card fits on it.",
        _position("sand 14, candy 1, scary 1, tree 1, scrap 2", [1, 0], "sand 11 7 1"),
        "place sand14 beneath",
        "So a sand tower can grow at both ends, though only at one in a round.",
    ),
    Lesson(
        "Pairs, and the end",
        "The game ends when the deck has been played twice, and this is the last round. A value "
        "that is in both your candy and your scary tower scores 3. Find the card that wins.",
        _as_last_round(
            _position(
                "scary 11 6, tree 2, scrap 4, sand 5",
                [1, 0],
                "candy 14 11 7 4 0, scary 15 12, tree 12",
                _RIVAL,
            )
        ),
        "place scary11",
        "The pair of elevens wins it. In a real game, you can ask for a hint at every move.",
        is_puzzle=True,
    ),
)
