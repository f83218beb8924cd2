"""Positions and bots for the tests, and a driver that does a widget's part on one thread."""

import json

import fivetowers as ft
from fivetowers._play.table.table import Table

PEOPLE = ["human", "human"]


def position(towers, display, bids, rubble=(), powers=("tree", "scrap", "sand", "pairs")):
    """A two-player position, in which seat 0 has these towers and seat 1 has nothing."""
    empty = {suit: [] for suit in ("candy", "scary", "tree", "scrap", "sand")}
    return {
        "powers": list(powers),
        "players": [
            {"towers": empty | towers, "rubble": list(rubble)},
            {"towers": empty, "rubble": []},
        ],
        "display": display.split(),
        "discard": [],
        "cycle": 1,
        "starter": 0,
        "bids": bids,
    }


def state(*arguments, **options):
    return ft.State.from_dict(position(*arguments, **options))


# The examples of the rules.
TREE = position({"tree": [12, 7, 3]}, "candy11 scary4 scrap15 sand2 tree1", [])
SCRAP = position({"candy": [14, 10]}, "candy11 scrap15 scary1 tree2 sand3", [2, 0])
SAND = position({"sand": [11, 7, 6]}, "sand4 sand8 sand12 candy1 tree1", [2, 0])
PAIRS = position({"candy": [14, 11], "scary": [12]}, "scary11 candy2 tree3 scrap4 sand5", [1, 0])


def short_game():
    """Four rounds and the end. Seat 0 makes the first legal move, and seat 1 plays well."""
    game = ft.Game(2, seed=5)
    while game.state.cycle == 1 or len(game.state.draw_pile) > 18 or game.state.bids:
        game.play(ft.bot("greedy").choose(game.state))
    game = ft.Game(start=game.state, seed=5)
    while (state := game.state).phase != "over":
        game.play(ft.bot("greedy").choose(state) if state.to_move else next(state.legal_actions()))
    return game


def last_round():
    """Whoever takes the one card wins."""
    start = position({}, "candy3", []) | {"cycle": 2}
    return ft.State.from_dict(start | {"discard": ft.State.from_dict(start).draw_pile})


class Driver:
    """Jobs wait until `work` is called."""

    def __init__(self, presenter):
        self.presenter = presenter
        self._publish()

    def _publish(self):
        self.presenter.save()
        self.view = self.presenter.view()
        self.json = json.loads(self.view.to_json())

    def work(self):
        self.presenter.jobs.run_all()
        self._publish()

    def send(self, message, seen=None):
        """Send a click that was made on the view `seen`, by default the present one."""
        seen = seen or self.view
        download = self.presenter.handle({**message, "game": seen.game, "revision": seen.revision})
        self._publish()
        return download

    @property
    def board(self):
        """The study board: the presenter itself, or the one that it shows."""
        return getattr(self.presenter, "board", self.presenter)

    @property
    def game(self):
        is_table = isinstance(self.presenter, Table)
        return self.presenter.game if is_table else self.board.lines.line.game

    @property
    def state(self):
        return self.board.lines.state

    @property
    def analysis(self):
        return self.board.opinion and self.board.opinion.analysis

    @property
    def moves(self):
        return [str(move) for move in self.game.history if not isinstance(move, ft.Deal)]

    @property
    def new_game(self):
        """What the new-game panel sends if nothing is changed in it."""
        return {"do": "new", **self.json["setup"]}

    @property
    def controls(self):
        """The usable ones, beside the prompt and in a study's panel."""
        panel = getattr(self.view, "panel", None)
        controls = [*self.view.controls, *(panel.controls if panel else ())]
        return {each.label: each.message for each in controls if each.usable}

    def press(self, label):
        return self.send(self.controls[label])

    def card(self, name):
        """The card of that name in the display, the tally, or seat 0's towers or rubble."""
        seat = self.view.board.seats[0]
        cards = [card for tower in seat.towers for card in tower.cards]
        cards += [*self.view.board.display, *seat.rubble, *self.view.tally]
        return next(card for card in cards if card and f"{card.suit}{card.value}" == name)

    def options(self, name):
        return {option.label: option.message for option in self.card(name).options or ()}

    def click(self, name, label=None):
        options = self.options(name)
        assert label or len(options) == 1, self.card(name)
        self.send(options[label or next(iter(options))])

    def tower(self, suit):
        towers = self.view.board.seats[0].towers
        return next([card.value for card in each.cards] for each in towers if each.suit == suit)


class Simple:
    """A user's bot that plays the first legal move. `meanwhile` happens as it first thinks."""

    def __init__(self, meanwhile=None):
        self.meanwhile = meanwhile

    def choose(self, state):
        meanwhile, self.meanwhile = self.meanwhile, None
        if meanwhile:
            meanwhile()
        return next(state.legal_actions())
