"""Why a move is what it is: a reason in words, and the figures that go with it."""

import functools
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from .._bots.base import Bot
from .._bots.registry import analyse, bot, can_search, evaluator_of, watch
from .._names import split_card
from .._planning.evaluator import Evaluator, source_of
from .._planning.lookahead import Lookahead
from .._rules.actions import Action, Bid, Build
from .._rules.requirements import require_decision
from .._rules.state import State
from .._search.expectimax import Expectimax
from .._search.results import Analysis, RankedMove
from .._settings import ExpectimaxSettings
from ..reference import fits
from .grades import Verdict, verdict_on
from .history import legal_bids
from .reading import read_names
from .reasons.differences import Differences
from .reasons.facts import cards_to_come
from .reasons.reasoner import Promises, Reason, Reasoner


class Purchase(NamedTuple):
    """How a round is expected to end. Its worth is the buyer's gain over everyone passing."""

    seat: int
    cards: int
    worth: float
    state: State  # once the bids are made
    build: Build


@dataclass(frozen=True, repr=False)
class Explanation:
    """Worths and gains are in `unit`, against everyone passing."""

    action: Action
    text: str
    display_worth: tuple[float, ...]  # to each seat, if it could name its bid
    denies: int | None  # the seat that would build if the mover passed, and now does not
    points_now: int  # what the mover's build adds to their score
    room_before: int  # the cards still to come that fit the mover's towers
    room_after: int
    power_gains: dict[str, float]  # for each power used: over the best move without it
    unit: str = "points"  # of the final margin; "percent" of a win if the evaluator has no margins
    alternative: Action | None = None  # the move that `text` sets the best one against
    futures: tuple[str, ...] = ()  # how the round ends after the best move, and after the other

    def __repr__(self) -> str:
        return self.text


def explain(
    state: State,
    action: Action | None = None,
    spec: str | Bot = "mcts",
    *,
    names: Sequence[str] | None = None,
) -> Explanation:
    """Say which move the bot `spec` would make, and why it beats `action` or another one."""
    require_decision(state)
    if action is not None:
        state.apply(action)
        action = state.parse(str(action))  # of builds that end alike, the one that searches name
    names, analyst = read_names(names, state.players), bot(spec)
    evaluator = evaluator_of(analyst)

    def analysis_of(position: State, played: Action | None = None) -> Analysis:
        if can_search(analyst):
            return watch(position, analyst, played).conclude()
        return analyse(position, analyst)

    analysis = analysis_of(state, action)
    move = analysis.moves[0]
    if action is not None:
        move = verdict_on(state, action, analysis, evaluator).played
    searched = can_search(analyst) and evaluator is getattr(analyst, "evaluator", None)
    explainer = Explainer(state, names, evaluator, searched)
    return explainer.explain(move, analysis, lambda won: analysis_of(won).moves[0].action)


def reasons_against(
    verdict: Verdict, names: Sequence[str], evaluator: Evaluator
) -> Iterator[Reason]:
    """Why the best move beats the one that was played, and then why it beats some others."""
    reasoner = Explainer(verdict.state, names, evaluator).reasoner
    return reasoner.reasons(verdict.best, verdict.analysis, verdict.played)


class Explainer:
    """Explains the moves of one position, and remembers what they have in common."""

    def __init__(
        self,
        state: State,
        names: Sequence[str],
        evaluator: Evaluator,
        searched: bool = True,
        promises: Promises | None = None,
    ) -> None:
        """`searched` says that the analyses will be of a built-in search on this evaluator."""
        assert state.to_move is not None
        leaf = source_of(evaluator).steady_leaf(state.players)
        # A search on rollouts has only a few of them for most moves.
        self._trusts_search = searched and evaluator.source != "rollouts"
        self._state, self._seat, self._lookahead = state, state.to_move, Lookahead(leaf)
        self._differences = Differences(state, leaf)
        promises = {} if promises is None else promises
        self.reasoner = Reasoner(self._differences, names, self._trusts_search, promises)
        self._search_without = functools.cache(
            lambda power: Expectimax(leaf, 1, ExpectimaxSettings(rounds=1, overlook=power or ""))
        )
        self._opened = State.from_dict(state.to_dict() | {"bids": []})
        self._passed, self._in_points = self._differences.passed, self._differences.in_points
        self._par = self._evaluated(self._passed)
        self._sales: dict[tuple[int, str | None], list[Purchase]] = {}

    def explain(
        self,
        move: RankedMove,
        analysis: Analysis,
        choose_build: Callable[[State], Action] | None = None,
    ) -> Explanation:
        reason = self.reasoner.reason(move, analysis, None, choose_build)
        sales = self._searched_sales(analysis, move)
        worths = self._display_worth(sales.values())
        sale, otherwise = sales[move.action], sales.get(Bid(0))
        own = sale if sale and sale.seat == self._seat else None
        denied = otherwise if otherwise and sale and otherwise.seat != sale.seat else None
        gains = self._power_gains(own) if own else {}
        points, room = self._points_and_room(own)
        return Explanation(
            move.action,
            reason.text,
            worths,
            denied.seat if denied else None,
            points,
            self._points_and_room(None)[1],
            room,
            gains,
            "points" if self._in_points else "percent",
            reason.alternative,
            tuple(future.text for future in reason.futures),
        )

    def _in_unit(self, wins: Iterable[float], margins: Iterable[float]) -> list[float]:
        return list(margins) if self._in_points else [100 * win for win in wins]

    def _evaluated(self, state: State) -> list[float]:
        wins, margins = self._lookahead.evaluate_many((state,), 0)
        return self._in_unit(wins[0].tolist(), margins[0].tolist())

    def _searched(self, move: RankedMove) -> list[float]:
        return self._in_unit(move.wins, move.margins)

    def _searched_sales(
        self, analysis: Analysis, move: RankedMove
    ) -> dict[Action, Purchase | None]:
        """The evaluator sets the worth of the best move, and the search how the others differ."""
        if not self._trusts_search:
            actions = [move.action, Bid(0)] if self._state.phase == "bid" else [move.action]
            return {action: self._sale_of((action,)) for action in actions}
        best = analysis.moves[0]
        anchor = self._sale_of(best.line)
        ending = anchor.state.apply(anchor.build) if anchor else self._passed
        shifts = zip(self._par, self._searched(best), self._evaluated(ending), strict=True)
        pars = [par + searched - judged for par, searched, judged in shifts]
        sales: dict[Action, Purchase | None] = {}
        for each in (*analysis.moves, move):
            sale = self._sale_of(each.line)
            # Against softmax rivals, a bid's figures blend several endings.
            if sale and any(self._searched(each)) and not analysis.softmax_rivals:
                sale = sale._replace(worth=self._searched(each)[sale.seat] - pars[sale.seat])
            sales[each.action] = sale
        return sales

    def _display_worth(self, searched: Iterable[Purchase | None]) -> tuple[float, ...]:
        seats = range(self._state.players)
        worths = {sale[:2]: sale.worth for seat in seats for sale in self._best_sales(seat)}
        best_last = sorted(filter(None, searched), key=lambda sale: sale.worth)
        worths |= {sale[:2]: sale.worth for sale in best_last}
        return tuple(
            max((worth for (buyer, _), worth in worths.items() if buyer == seat), default=0)
            for seat in seats
        )

    def _after_bids(self, seat: int, amount: int) -> State:
        """This round, if only `seat` bid."""
        state = self._opened
        for _ in range(state.players):
            state = state.apply(Bid(amount if state.to_move == seat else 0))
        return state

    def _sale(self, state: State, build: Action) -> Purchase:
        assert state.to_move is not None
        assert isinstance(build, Build)
        seat = state.to_move
        worth = self._evaluated(state.apply(build))[seat] - self._par[seat]
        return Purchase(seat, max(state.bids), worth, state, build)

    def _sale_of(self, line: tuple[Action, ...]) -> Purchase | None:
        """None if everyone passes."""
        _, won, build, *_ = self._differences.ending(line)
        return self._sale(won, build) if won and build else None

    def _favourite(self, state: State, without: str | None) -> Action:
        search = self._search_without(without)
        search.begin(state, 0)
        seat = state.to_move
        assert seat is not None
        return max(search.moves(), key=lambda move: self._searched(move)[seat]).action

    def _best_sales(self, seat: int, without: str | None = None) -> list[Purchase]:
        """The best build for each bid that the seat can meet without that power."""
        if (seat, without) not in self._sales:
            turn = State.from_dict(self._opened.to_dict() | {"starter": seat})
            won = [self._after_bids(seat, amount) for amount in legal_bids(turn)[1:]]
            sales = [self._sale(state, self._favourite(state, without)) for state in won]
            self._sales[seat, without] = [s for s in sales if without not in powers_used(s.build)]
        return self._sales[seat, without]

    def _alternatives(self, sale: Purchase, without: str) -> list[Purchase]:
        building, high_bid = self._state.phase == "build", max(self._state.bids, default=0)
        sales = self._best_sales(sale.seat, without)
        return [s for s in sales if (s.cards == high_bid if building else s.cards > high_bid)]

    def _power_gains(self, sale: Purchase) -> dict[str, float]:
        """By the evaluator alone, which has a value for builds that the search never tried."""
        worth = self._sale(sale.state, sale.build).worth
        return {
            power: worth - max(other.worth for other in others)
            for power in powers_used(sale.build)
            if (others := self._alternatives(sale, power))
        }

    def _points_and_room(self, sale: Purchase | None) -> tuple[int, int]:
        """Room is counted among the same cards with and without the build."""
        after, seat = sale.state.apply(sale.build) if sale else self._passed, self._seat
        towers, room = after.towers(seat), 0
        for suit, value in map(split_card, cards_to_come(self._state)):
            room += not towers[suit] or fits(value, towers[suit][-1])
        return after.scores()[seat] - self._state.scores()[seat], room


def powers_used(build: Build) -> list[str]:
    uses = {
        "tree": any(step.kind == "pay" for step in build.steps),
        "scrap": any(step.kind == "recover" for step in build.steps),
        "sand": any(step.beneath for step in build.steps),
    }
    return [power for power, used in uses.items() if used]
