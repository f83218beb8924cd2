"""What the table shows of a game: the board, the prompt, the controls and the log."""

from collections.abc import Sequence

from .._analysis.history import legal_bids, must_pass, round_number
from .._names import counted
from .._rules.state import State
from .board_view import View, board_view, mark_last_build
from .build_view import next_step_hint, show_draft, tally_view
from .controls import bid_controls, control
from .log import log_view
from .referee import Referee
from .seats import DEFAULT_BOT, LEVELS, Seat, seat_names

_WELCOME = (
    "Your five towers will rise here",
    "Bid for the cards below, and stack each suit from high to low. "
    "Every card scores, so take many, but leave room to build on.",
)


def game_view(referee: Referee) -> View:
    """The part of the table's view that follows the game."""
    state, draft = referee.game.state, referee.draft
    names = seat_names(referee.seats)
    board = board_view(state, names)
    for view, seat in zip(board["seats"], referee.seats, strict=True):
        view["bot"] = not seat.is_person
        view["thinking"] = view["to_move"] and view["bot"] and not referee.failure
    if draft is None:
        mark_last_build(board, referee.moves)
    else:
        show_draft(board, draft)
    focus = _focus(referee)
    if focus is not None and round_number(referee.game) == 1 and draft is None:
        seat_view = board["seats"][focus]
        if not any(tower["cards"] for tower in seat_view["towers"]):
            seat_view["welcome"] = _WELCOME
    title, detail = _prompt(referee, names)
    return {
        "kind": "table",
        "board": board,
        "round": round_number(referee.game),
        "over": state.phase == "over",
        "focus": focus,
        "prompt": {"title": title, "detail": detail, "yours": referee.person_to_move},
        "tally": [] if draft is None else tally_view(draft),
        "controls": _controls(referee),
        "levels": _levels(referee),
        "log": log_view(referee.moves, names),
    }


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
        return "Nobody has bid yet."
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


def _controls(referee: Referee) -> list[View]:
    state, draft = referee.game.state, referee.draft
    controls = []
    if draft is not None:
        idle = not referee.suggesting
        controls = [
            control("Suggest", idle, {"do": "suggest"}, key="S"),
            control("Confirm", idle and not draft.owed, {"do": "confirm"}, key="C", look="primary"),
        ]
    elif referee.person_to_move:
        controls = bid_controls(state)
    elif referee.failure:
        controls = [
            control("Try again", True, {"do": "retry"}, look="primary"),
            control(f"Let {Seat(DEFAULT_BOT).kind} take over", True, {"do": "replace_bot"}),
        ]
    elif state.phase == "over" and any(move.before.to_move is not None for move in referee.moves):
        controls = [control("Review game", True, {"do": "review"})]
    if referee.person_to_move:
        controls.append(control("Hint", True, {"do": "hint"}, key="H", look="quiet"))
    return [*controls, control("Undo", referee.can_undo, {"do": "undo"}, key="U", look="quiet")]


def _levels(referee: Referee) -> list[View]:
    """The level switch. None of it is chosen unless all the bots that it sets are at one level."""
    seated = {seat.bot_name for seat in referee.seats} - {None}
    playing = referee.game.state.phase != "over"
    return [
        control(level.label, playing, {"do": "level", "level": level.spec})
        | {"blurb": level.blurb, "chosen": seated == {level.spec}}
        for level in (LEVELS if seated else ())
    ]
