"""Buttons and the prompt beside them, as `static/screen.js` and `board/bars.js` draw them."""

from dataclasses import dataclass

from ..._analysis.history import legal_bids
from ..._rules.state import State
from .presenter import Event


@dataclass
class Control:
    label: str
    message: Event  # what a click sends
    usable: bool = True
    key: str | None = None
    look: str | None = None
    chosen: bool | None = None  # among the controls of a switch
    blurb: str | None = None
    amount: int | None = None  # of a bid


@dataclass
class Prompt:
    title: str
    detail: str
    yours: bool = False  # the game waits for a click


def confirm_control(usable: bool) -> Control:
    return Control("Confirm", {"do": "confirm"}, usable, "C", "primary")


def undo_control(usable: bool) -> Control:
    return Control("Undo", {"do": "undo"}, usable, "U", "quiet")


def bid_controls(state: State) -> list[Control]:
    """A button for each card on display, usable or not, and for any higher legal bid."""
    legal = legal_bids(state)
    controls = [Control("Pass", {"do": "bid", "amount": 0}, key="P", look="bid")]
    for bid in range(1, max(*legal, len(state.display)) + 1):
        key, message = str(bid) if bid < 10 else None, {"do": "bid", "amount": bid}
        controls.append(Control(f"Bid {bid}", message, bid in legal, key, "bid", amount=bid))
    return controls
