"""What the table shows of a game: the board, the prompt, the controls and the log."""

from collections.abc import Sequence
from dataclasses import dataclass

from ..._analysis.history import has_begun, legal_bids, moves_of, must_pass, round_number
from ..._bots.ladder import RUNGS
from ..._names import SUITS, counted
from ..._rules.state import State
from ..board.board_view import Board, Card, board_view
from ..board.build_view import draft_view, next_step_hint, tally_view
from ..board.coach import WARNING_CONTROLS, Coach, Why, warning_prompt
from ..board.log import LogEntry, log_view
from ..common.controls import Control, Prompt, bid_controls, confirm_control, undo_control
from ..common.presenter import Event, View
from ..common.seats import DEFAULT_BOT, LEVELS, NAMED_LEVELS, Seat, level_words, seat_names
from ..progress.progress import ProgressView
from ..saves.shelf import Offer, ShelfView
from .referee import Referee
from .setup_view import Setup, setup_view

_WELCOME = (
    "Your five towers will rise here",
    "Bid for the cards below, and stack each suit from high to low. "
    "Every card scores, so take many, but leave room to build on.",
)


@dataclass
class Guide:
    """The guided game's bar."""

    steps: list[Control]
    suits: Sequence[str] = SUITS


@dataclass(kw_only=True)
class TableView(View):
    kind: str = "table"
    board: Board
    round: int
    over: bool
    focus: int | None  # the seat that gets most room
    prompt: Prompt
    warning: bool  # the prompt and the controls are about a move that the coach holds back
    tally: list[Card | None]
    controls: list[Control]
    levels: list[Control]
    log: list[LogEntry]
    coach: dict[str, bool]
    chances: list[float] | None
    hint: Why | None
    setup: Setup
    setup_error: str | None = None
    shelf: ShelfView | None = None
    offer: Offer | None = None
    progress: ProgressView | None = None
    invites: bool = False  # to the guided game
    leave: Event | None = None  # the way back from it
    guide: Guide | None = None
    lights: Why | None = None  # the cards that its step names


def table_view(referee: Referee, coach: Coach) -> TableView:
    state, draft, held = referee.game.state, referee.draft, coach.held
    names, moves = seat_names(referee.seats), moves_of(referee.game)
    board = draft_view(draft, names) if draft else board_view(state, names, moves)
    for view, seat in zip(board.seats, referee.seats, strict=True):
        view.bot = not seat.is_person
        view.thinking = view.to_move and view.bot and not referee.failure
    focus, round_ = _focus(referee), round_number(referee.game)
    is_first_bidding = round_ == 1 and draft is None
    if focus is not None and is_first_bidding and not any(state.towers(focus).values()):
        board.seats[focus].welcome = _WELCOME
    prompt = Prompt(*_prompt(referee, names), yours=referee.person_to_move)
    return TableView(
        board=board,
        round=round_,
        over=state.phase == "over",
        focus=focus,
        prompt=warning_prompt(held) if held else prompt,
        warning=held is not None,
        tally=tally_view(draft) if draft and not held else [],
        controls=list(WARNING_CONTROLS) if held else _controls(referee),
        levels=_levels(referee),
        log=log_view(moves, names),
        coach=dict(coach.switches),
        chances=coach.chances(state),
        hint=coach.objection if held else coach.hints.get(state),
        setup=setup_view(referee.game, referee.seats),
    )


def _focus(referee: Referee) -> int | None:
    """The seat of the person who will move next, as far as one can tell."""
    state = referee.game.state
    first = state.to_move or 0
    clockwise = ((first + step) % state.players for step in range(state.players))
    return next((seat for seat in clockwise if referee.seats[seat].is_person), None)


def _prompt(referee: Referee, names: Sequence[str]) -> tuple[str, str]:
    state, draft = referee.game.state, referee.draft
    if state.to_move is None:
        winners = " and ".join(names[seat] for seat in state.winners())
        verb = "won" if len(state.winners()) == 1 else "shared the win"
        return "Game over", f"{winners} {verb} with {counted(max(state.scores()), 'point')}."
    name = names[state.to_move]
    best = max(state.bids, default=0)
    if must_pass(state):
        why = f"outbid {best}" if best else "build any of these cards"
        return f"{name} must pass", f"{name} cannot {why}."
    if not referee.person_to_move:
        if referee.failure:
            return f"{name} could not move", "The game is as it was. Ask again, or change the bot."
        if state.phase == "build":
            return f"{name} is building…", f"{name} won the bidding with {best}."
        return f"{name} is thinking…", _standing(state, names)
    title = "Your" if name == "You" else f"{name}, your"
    if draft is None:
        return f"{title} bid: how many cards will you take?", _bidding_hint(state, names)
    if referee.suggesting:
        return f"{title} build", "Looking for a good build…"
    progress = f"{draft.owed} to go" if draft.owed else "ready"
    return f"{title} build: {progress}", next_step_hint(draft)


def _standing(state: State, names: Sequence[str]) -> str:
    best = max(state.bids, default=0)
    if not best:
        return "Everyone so far has passed." if state.bids else "Nobody has bid yet."
    leader = (state.starter + state.bids.index(best)) % state.players
    return f"{names[leader]} bid {best}."


def _bidding_hint(state: State, names: Sequence[str]) -> str:
    if max(legal_bids(state)) > len(state.display):
        advice = "You may pay part of a bid with tree cards."
    elif any(state.bids):
        advice = "Bid more to take the cards instead, or pass."
    else:
        advice = "The highest bidder must build exactly that many."
    last = not state.draw_pile and state.cycle == 2
    return f"{'Last round! ' if last else ''}{_standing(state, names)} {advice}"


def _controls(referee: Referee) -> list[Control]:
    state, draft = referee.game.state, referee.draft
    controls = []
    if draft is not None:
        idle = not referee.suggesting
        suggest = Control("Suggest", {"do": "suggest"}, idle, key="S")
        controls = [suggest, confirm_control(idle and not draft.owed)]
    elif referee.person_to_move:
        controls = bid_controls(state)
    elif referee.failure:
        controls = [
            Control("Try again", {"do": "retry"}, look="primary"),
            Control(f"Let {Seat(DEFAULT_BOT).kind} take over", {"do": "replace_bot"}),
        ]
    elif state.phase == "over" and has_begun(referee.game):
        controls = [Control("Review game", {"do": "review"}), *_next_levels(referee)]
    if referee.person_to_move:
        controls.append(Control("Hint", {"do": "hint"}, key="H", look="quiet"))
    return [*controls, undo_control(referee.can_undo)]


def _next_levels(referee: Referee) -> list[Control]:
    """One rung up after a person has won, and else one down."""
    seats, winners = referee.seats, referee.game.state.winners()
    rungs = [seat.rung for seat in seats if seat.rung]
    if not (rungs and any(seat.is_person for seat in seats)):
        return []
    step, way = (1, "Up") if any(seats[seat].is_person for seat in winners) else (-1, "Down")
    controls = [Control("Progress", {"do": "progress", "open": True})]
    if (rung := max(rungs) + step) in LEVELS:
        rematch = {"do": "rematch", "level": LEVELS[rung].spec}
        controls.append(Control(f"{way} to {level_words(rung)}", rematch))
    return controls


def _levels(referee: Referee) -> list[Control]:
    """The level switch. None of it is chosen unless all the bots that it sets are at one level."""
    seated = {seat.rung for seat in referee.seats if seat.bot_name}
    playing = referee.game.state.phase != "over"
    return [
        Control(
            label,
            {"do": "level", "level": spec},
            playing,
            chosen=seated == {RUNGS[spec]},
            blurb=blurb,
        )
        for spec, label, blurb in (NAMED_LEVELS if seated else ())
    ]
