"""Taking down a real game from what is typed, for the companion and for its form in a terminal."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from ..._analysis.history import copy_game, moves_of
from ..._analysis.shorthand import PASSES, readings, typed_cards
from ..._names import split_card, with_names
from ..._rules.actions import Action, Deal
from ..._rules.state import State
from ..saves.ledger import Ledger, nobody_can_bid
from .deals import check_deal
from .question import Choice, choices_among

SEPARATOR = " / "
UNDO = ("u", "undo")


class Correction(NamedTuple):
    """A run of entries in the game's past. What follows it is taken from the original each time,
    so that a half-corrected auction cannot cost a later entry."""

    original: Ledger
    next_index: int


class Checkpoint(NamedTuple):
    """What Undo goes back to."""

    ledger: Ledger
    names: Sequence[str]
    correction: Correction | None


class Scribe:
    """It keeps a ledger, and the place in it where the next entry goes."""

    def __init__(self, ledger: Ledger, names: Sequence[str]) -> None:
        self._checkpoints: list[Checkpoint] = []
        self._held: list[str] = []  # entries that were typed after a build that is in question
        self._unplayed: list[str] = []
        self._undone: Action | None = None
        manual = replace(ledger, game=copy_game(ledger.game, deals="manual"))
        self._restore(Checkpoint(manual, names, None))

    @property
    def state(self) -> State:
        """Where the next entry goes."""
        game = self.ledger.game
        return moves_of(game)[self.index].before if self.next_action else game.state

    @property
    def next_action(self) -> Action | None:
        """What the next entry would replace."""
        history = self.ledger.game.history
        return history[self.index] if self.index < len(history) else None

    @property
    def deal_to_mend(self) -> Deal | None:
        """The one that is to be replaced, or that has just been taken back."""
        action = self.next_action or self._undone
        return action if isinstance(action, Deal) else None

    @property
    def can_undo(self) -> bool:
        return bool(self.choices or self._checkpoints) or self.ledger.can_shorten

    @property
    def note(self) -> str:
        """About the entries that wait."""
        waiting, turn, sentences = self.ledger.waiting, self.ledger.turn, []
        if turn in waiting and not self.next_action:
            sentences.append(f"You had entered “{waiting[turn]}”, which no longer fits.")
        if count := len(waiting) - len(sentences):
            sentences.append(f"{_later_entries(count)} waiting.")
        return " ".join(sentences)

    def enter(self, line: str) -> None:
        """Each entry of the line follows the one before it. A refused one stops the rest."""
        entries = [entry.strip() for entry in line.split("/") if entry.strip()]
        while entries:
            try:
                self._enter(entries[0])
            except ValueError as refusal:
                self._unplayed += entries
                raise ValueError(with_names(str(refusal), self.names)) from None
            entries, self._held = self._held + entries[1:], []
            if self.choices:
                entries, self._held = [], entries
        self._end_correction()

    def take_unplayed(self) -> str:
        """What was typed but not played, since this was last asked."""
        entries, self._unplayed = self._unplayed, []
        return SEPARATOR.join(entries)

    def go(self, index: int) -> None:
        """The next entry is to be action number `index`."""
        self._withdraw_question()
        self.index, self.news = index, ""
        self.passed_for: list[int] = []  # the seats whose passes were just made unasked
        self._original: Ledger | None = None

    def mend_deal(self, index: int) -> None:
        self.go(index)
        self._original = self.ledger

    def edit(self, state: State, names: Sequence[str]) -> None:
        self._change(self.ledger.edited(state), names)

    def drop_waiting(self) -> None:
        self._change(replace(self.ledger, waiting={}), self.names)

    def undo(self) -> None:
        before = self.ledger.game
        if self.choices:
            self._withdraw_question()
        elif isinstance(self.next_action, Deal):
            self.go(len(before.history))
        elif self._checkpoints:
            self._restore(self._checkpoints.pop())
        elif self.ledger.can_shorten:
            self._restore(Checkpoint(self.ledger.shortened(), self.names, None))
        else:
            raise ValueError("there is no move to take back")
        after = self.ledger.game
        kept = len(after.history)
        if after.start == before.start and before.history[:kept] == after.history:
            self._undone = next(iter(before.history[kept:]), self._undone)

    def _restore(self, checkpoint: Checkpoint) -> None:
        self.ledger, self.names, correction = checkpoint
        self._undone = None
        self.go(len(self.ledger.game.history))
        if correction:
            self._original, self.index = correction

    def _change(self, ledger: Ledger, names: Sequence[str]) -> None:
        if ledger is not self.ledger or list(names) != list(self.names):
            self._checkpoints.append(Checkpoint(self.ledger, self.names, None))
        self._restore(Checkpoint(ledger, names, None))

    def _withdraw_question(self) -> None:
        self.choices: list[Choice] = []  # while it asks which build was meant
        self._unplayed += self._held
        self._held = []

    def _enter(self, text: str) -> None:
        if text.lower() in UNDO:
            self.undo()
        elif self.choices:
            self._take(self._answer(text))
        elif self.passed_for and text.lower() in PASSES:
            self._skip_needless_pass(text)
        else:
            if self.state.phase == "deal" and not text.lower().startswith(("bid", "pass")):
                check_deal(typed_cards(text.lower().removeprefix("deal")), self.state, self.names)
            self._take(readings(self.state, text))

    def _answer(self, text: str) -> list[Action]:
        """A choice's number, or the build in other words."""
        numbered = {str(number): each.builds for number, each in enumerate(self.choices, 1)}
        if text in numbered:
            return numbered[text]
        with suppress(ValueError):
            if not text.isdecimal():
                return readings(self.state, text)
        raise ValueError(f"first say which build it was: type 1 to {len(numbered)}, or u to undo")

    def _skip_needless_pass(self, text: str) -> None:
        state = self.state
        zeros = [card for card in state.display if split_card(card)[1] == 0]
        if text == "0" and zeros and state.phase == "build" and max(state.bids) == 1:
            raise ValueError(f"0 could be a pass or a card: type p, or {' or '.join(zeros)}")
        del self.passed_for[0]

    def _take(self, actions: Sequence[Action]) -> None:
        """Play the only one, or ask which."""
        if len(actions) > 1:
            self.choices, self.passed_for = choices_among(self.state, actions), []
            return
        if actions[0] != self.next_action:
            self._record(actions[0])
        self.index, self.choices, self.passed_for = self.index + 1, [], []
        while self.next_action and nobody_can_bid(state := self.state):
            assert state.to_move is not None
            self.passed_for.append(state.to_move)
            self.index += 1

    def _record(self, action: Action) -> None:
        beginning = copy_game(self.ledger.game, self.index)
        beginning.play(action)
        correction = Correction(self._original, self.index) if self._original else None
        if isinstance(self.next_action, Deal):
            correction = None  # to undo a mended deal is to be done with it
        self._checkpoints.append(Checkpoint(self.ledger, self.names, correction))
        news = ["Corrected."] if self.next_action else []
        if self.next_action or self.ledger.waiting:
            self._original = self._original or self.ledger
        original = self._original or self.ledger
        self.ledger, self._undone = original.corrected(beginning), None
        if self._original and (kept := len(self.ledger.game.history) - len(beginning.history)):
            news.append(f"{_later_entries(kept)} kept.")
        self.news = " ".join(news + self._losses(original))

    def _losses(self, original: Ledger) -> list[str]:
        entries = self.ledger.entries
        return [
            f"{self.names[turn.seat]}'s “{text}” in round {turn.round} no longer applies."
            for turn, text in original.entries.items()
            if turn not in entries and text != "pass"
            if turn.seat is not None and turn.seat < len(self.names)
        ]

    def _end_correction(self) -> None:
        """Return to the present, unless the next entry may well belong here."""
        state, present = self.state, self.ledger.game
        is_mid_auction = state.phase == "bid" and bool(state.bids)
        may_mistake_pass = bool(self.passed_for) and present.state.phase == "bid"
        if self.choices or is_mid_auction or (may_mistake_pass and self.next_action):
            return
        if self._original:
            self.index, self._original = len(present.history), None
        elif isinstance(self.next_action, Deal):
            self.index += 1


def _later_entries(count: int) -> str:
    return "1 later entry is" if count == 1 else f"{count} later entries are"
