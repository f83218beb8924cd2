"""The fixed action space: every bid, every step of a build, and one action that ends a build."""

from .._names import CARD_NAMES
from .._rules.actions import Bid, Step

HIGHEST_BID = 25  # twenty tree cards and the display

_TREE, _SAND = ([card for card in CARD_NAMES if card.startswith(suit)] for suit in ("tree", "sand"))

ACTIONS: tuple[Bid | Step | str, ...] = (
    *(Bid(amount) for amount in range(HIGHEST_BID + 1)),
    *(Step("pay", card) for card in _TREE),
    *(Step("tear", card) for card in CARD_NAMES),
    *(Step("place", card) for card in CARD_NAMES),
    *(Step("place", card, beneath=True) for card in _SAND),
    *(Step("recover", card) for card in CARD_NAMES),
    *(Step("recover", card, beneath=True) for card in _SAND),
    "finish",
)
NUMBERS: dict[object, int] = {action: number for number, action in enumerate(ACTIONS)}
FINISH = NUMBERS["finish"]
