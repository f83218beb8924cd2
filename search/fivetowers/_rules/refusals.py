"""A sentence for each rule that a step of a build can break."""

from collections.abc import Sequence

from .._names import SUITS, counted, spoken

# In the order of `Refusal` in turn.pxd, after ALLOWED.
_SENTENCES = (
    "{card} cannot pay: only tree cards can, and only with the tree power",
    "{card} cannot be recovered: the scrap power is off",
    "{card} cannot go beneath its tower: the sand power is off",
    "{card} cannot go beneath its tower: only sand cards can",
    "paying comes first, before a card is torn down or placed",
    "tearing down comes before any card is placed",
    "only one card may be torn down in a round",
    "the bid of {bid} is already met",
    "{card} can be recovered only right after a card is added to the scrap tower",
    "{card} is not in the display",
    "{card} is not in the rubble",
    "{card} is not the top card of its tower: {top} is",
    "there is no {suit} tower",
    "the {suit} tower is capped by its 0 and never changes again",
    "{card} cannot be added: a player who pays adds no tree card that round",
    "in one round, sand cards go all on top or all beneath",
    "{card} does not fit on {top}",
    "{card} cannot go beneath: {bottom} does not fit on {card}",
    "after that, the bid of {bid} could no longer be met",
)


def explain_step(refusal: int, card: int, tower: Sequence[int], bid: int) -> str:
    """Why `card` cannot move, given the values of its tower from the bottom up."""
    suit = SUITS[card // 16]
    bottom, top = (tower[0], tower[-1]) if tower else (None, None)
    return _SENTENCES[refusal - 1].format(
        card=spoken(card), suit=suit, top=f"{suit} {top}", bottom=f"{suit} {bottom}", bid=bid
    )


def explain_bid(amount: int, high_bid: int, highest: int) -> str | None:
    """Why a player who can meet at most `highest` may not bid `amount`, or None if they may."""
    if 0 < amount <= high_bid:
        return f"a bid must be a pass or more than the high bid of {high_bid}, not {amount}"
    if amount > highest:
        return (
            f"a bid of {amount} cannot be met: "
            f"this player's largest build is {counted(highest, 'card')}"
        )
    return None


def explain_phase(phase: str, seat: int | None) -> str:
    """What the game is waiting for."""
    if phase == "over":
        return "the game is over"
    return "a deal is due" if phase == "deal" else f"it is seat {seat}'s turn to {phase}"
