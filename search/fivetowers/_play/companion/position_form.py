"""The companion's form for a position. It may hold anything; `read` says what is wrong."""

from collections.abc import Sequence
from dataclasses import dataclass

from ..._analysis.shorthand import typed_bids
from ..._names import (
    HOUSE_RULES,
    POWERS,
    SUITS,
    card_number,
    counted,
    numbered_seats,
    split_card,
    spoken,
    with_names,
)
from ..._rules.errors import InvalidPosition
from ..._rules.state import State
from ..common.presenter import Event
from ..common.seats import SEAT_COUNTS
from .card_fields import CardFields, DeckCard, cards_text

DEAL_SIZE = 5


@dataclass
class FormView:
    texts: dict[str, str]
    labels: dict[str, str]  # of the fields for cards
    names: list[str]
    active: str
    choices: dict[str, int]
    switches: dict[str, bool]
    deck: list[DeckCard]
    pile: int  # the cards that are in no field
    seat_counts: tuple[int, ...] = tuple(SEAT_COUNTS)


class PositionForm:
    def __init__(self, state: State, names: Sequence[str]) -> None:
        self.fields = CardFields(
            {"Display": cards_text(state.display), "Discards": cards_text(state.discard)},
            self._label,
        )
        self.texts = {"Bids so far": " ".join(map(str, state.bids))}
        for seat, usual in enumerate(numbered_seats(state.players)):
            towers = [f"{suit}{v}" for suit, values in state.towers(seat).items() for v in values]
            self.fields.texts[f"Seat {seat} towers"] = cards_text(towers)
            self.fields.texts[f"Seat {seat} rubble"] = cards_text(state.rubble(seat))
            self.texts[f"Seat {seat} name"] = "" if names[seat] == usual else names[seat]
        self.fields.active = "Seat 0 towers"
        self.choices = {"players": state.players, "starter": state.starter, "cycle": state.cycle}
        self.switches = {n: n in (*state.powers, *state.house) for n in (*POWERS, *HOUSE_RULES)}
        self._spare: dict[str, str] = {}  # the cards of seats that were taken away

    @property
    def deck(self) -> list[str]:
        return State(self.choices["players"]).draw_pile

    @property
    def names(self) -> list[str]:
        usual = numbered_seats(self.choices["players"])
        return [self.texts.get(f"{seat} name", "").strip() or seat for seat in usual]

    def act(self, event: Event) -> None:
        match event:
            case {"do": "type", "field": str(field), "text": str(text)}:
                if field in self.fields.texts:
                    self.fields.active, self.fields.texts[field] = field, text
                else:
                    self.texts[field] = text
            case {"do": "type", "field": str(field)}:  # it has got the focus
                self.fields.active = field if field in self.fields.texts else self.fields.active
            case {"do": "pick", "card": str(card)}:
                self.fields.pick(card, self.deck)
            case {"do": "pick", "switch": str(name)} if name in self.switches:
                self.switches[name] = not self.switches[name]
            case {"do": "pick", "choice": "players", "value": int(count)} if count in SEAT_COUNTS:
                self._seat(count)
            case {"do": "pick", "choice": "starter" | "cycle" as choice, "value": int(value)}:
                self.choices[str(choice)] = value
            case _:
                raise ValueError("that cannot be done now")

    def read(self) -> tuple[State, list[str]]:
        """The position, and the players' names."""
        seats = range(self.choices["players"])
        self.fields.check_copies(self.deck)
        position = {
            "powers": [name for name in POWERS if self.switches[name]],
            "house": [name for name in HOUSE_RULES if self.switches[name]],
            "players": [self._player(seat) for seat in seats],
            "display": self.fields.cards("Display"),
            "discard": self.fields.cards("Discards"),
            "cycle": self.choices["cycle"],
            "starter": self.choices["starter"],
            "bids": typed_bids(self.texts["Bids so far"]),
        }
        try:
            return State.from_dict(position), self.names
        except InvalidPosition as error:
            raise InvalidPosition(with_names(str(error), self.names)) from None

    def view(self) -> FormView:
        texts, deck = self.texts | self.fields.texts, self.fields.deck_view(self.deck)
        choices, switches = dict(self.choices), dict(self.switches)
        pile = max(len(self.deck) - sum(len(card.places) for card in deck), 0)
        labels = {field: self._label(field) for field in self.fields.texts}
        return FormView(
            texts, labels, self.names, self.fields.active, choices, switches, deck, pile
        )

    def _label(self, field: str) -> str:
        """Such as "Ann's towers" for "Seat 0 towers"."""
        seat, _, part = field.rpartition(" ")
        name = self.texts.get(f"{seat} name", "").strip()
        return f"{name}'s {part}" if name else field

    def _player(self, seat: int) -> dict[str, object]:
        cards = [split_card(card) for card in self.fields.cards(f"Seat {seat} towers")]
        towers = {each: [value for suit, value in cards if suit == each] for each in SUITS}
        return {"towers": towers, "rubble": self.fields.cards(f"Seat {seat} rubble")}

    def _seat(self, count: int) -> None:
        self._spare |= self.fields.texts
        kept = [f"Seat {seat} {part}" for seat in range(count) for part in ("towers", "rubble")]
        self.fields.texts = {f: self._spare.get(f, "") for f in ("Display", "Discards", *kept)}
        if self.fields.active not in self.fields.texts:
            self.fields.active = kept[0]
        self.choices |= {"players": count, "starter": min(self.choices["starter"], count - 1)}


def doubts_about(state: State, names: Sequence[str]) -> list[str]:
    """What the rules allow in a made-up position, but no real game leads to."""
    doubts, pile = [], len(state.draw_pile)
    if 0 < len(state.display) < DEAL_SIZE and pile:
        doubts.append(
            f"The display has only {counted(len(state.display), 'card')}, though the draw pile "
            "has more. Is one missing?"
        )
    elif state.cycle == 1 and pile % DEAL_SIZE:
        doubts.append(
            f"That leaves {counted(pile, 'card')} to draw, but cards leave the pile five at a "
            "time. Are all the discards entered?"
        )
    for seat, name in enumerate(names):
        zeros = [spoken(card_number(c)) for c in state.rubble(seat) if not split_card(c)[1]]
        doubts += [f"{name}'s rubble has {c}, but a 0 is never torn down." for c in zeros]
    return doubts
