"""Every screen, at its most crowded. A scene leads a `Stage` to one of them."""

from functools import cache
from pathlib import Path

from play_driver import Driver, position

import fivetowers as ft
from fivetowers._play.companion.companion import Companion
from fivetowers._play.study.explorer import Explorer
from fivetowers._play.study.study import Study
from fivetowers._play.table.table import Table

NAMES = [
    "Maximiliane",
    "Bartholomew Oakes",
    "Wolfeschlegelsteinhausen",
    "Jo",
    "Anne-Sophie de Vries",
]
ANALYST = "mcts:simulations=30"
SCENES = {}  # by name
OPENINGS = {}  # by the name of a scene, what its last tap opens

_HOLDINGS = [
    (
        {
            "candy": [15, 14, 13, 12, 11, 8, 12, 10, 7, 6, 5],
            "scary": [15, 12, 0],
            "tree": [14, 12, 7],
            "scrap": [13],
            "sand": [7],
        },
        "candy4 scary10 scary11 tree10 tree11 scrap10 sand10 sand13",
    ),
    ({"scary": [14, 13, 12, 10, 8, 7, 6, 5, 4, 0], "candy": [10, 0]}, "tree2 tree3 sand2 sand3"),
    ({"tree": [15, 13, 12, 10, 8, 6, 5, 4], "scrap": [15, 14]}, "candy2 scary2 scrap2 sand4"),
    ({"scrap": [12, 11, 10, 8, 7, 5, 0], "sand": [15]}, ""),
    ({"sand": [14, 12, 11, 10, 8, 6, 5], "tree": [9]}, "candy1 scary1 tree1 scrap1 sand1"),
]


def crowded(bids=()):
    """Five seats with tall towers and much rubble, three rounds from the end."""
    start = position({}, "candy3 scrap9 sand9 tree5 scary3", list(bids))
    start["players"] = [
        position(towers, "", [], rubble.split())["players"][0] for towers, rubble in _HOLDINGS
    ]
    unseen = ft.State.from_dict(start).draw_pile
    kept = range(0, len(unseen), 3)[:10]
    discard = [card for index, card in enumerate(unseen) if index not in kept]
    return ft.State.from_dict(start | {"cycle": 2, "discard": discard})


def played_out(game, spec):
    bot = ft.bot(spec, seed=1)
    while game.state.phase != "over":
        game.play(bot.choose(game.state))
    return game


@cache
def whole_review():
    game = played_out(ft.Game(5, seed=1), "level3")
    return ft.review(game, "mcts:simulations=4", names=NAMES, progress=False)


def table(start, person=0, **options):
    seats = dict.fromkeys(NAMES, "level5") | {NAMES[person]: "human"}
    return Table(seats, start=start, autosave="saved-games", **options)


def building():
    return table(crowded([4, 0, 0, 0, 0]), seed=1)


def hinted(stage, seats, start):
    stage.show(Table(seats, start=start))
    stage.tap("Hint")


def card(stage, name):
    return stage.root.locator(f"button[data-card='{name}']").last


def scene(opens=None):
    def register(lead):
        SCENES[lead.__name__] = lead
        if opens:
            OPENINGS[lead.__name__] = opens
        return lead

    return register


# The table


@scene()
def first_visit(stage):
    stage.show(Table(seed=7, autosave="no-games"))


@scene()
def first_visit_of_three(stage):
    stage.show(Table(3, seed=7, autosave="no-games"))


@scene()
def bidding(stage):
    stage.show(table(crowded(), seed=1, coach=True))


@scene()
def rival_unfolded(stage):
    start = ft.State.from_dict(crowded().to_dict() | {"starter": 1, "bids": [0, 1, 0, 0]})
    stage.show(table(start, seed=1))
    stage.tap(f"All the cards of {NAMES[1]}")


@scene()
def menu(stage):
    bidding(stage)
    stage.tap("Menu")


@scene()
def build_under_way(stage):
    stage.show(building())
    stage.tap(card(stage, "tree 7"), "Pay", card(stage, "candy 3"), card(stage, "scrap 9"))


@scene()
def pay_or_tear_down(stage):
    stage.show(building())
    stage.tap(card(stage, "tree 7"))


@scene()
def on_top_or_beneath(stage):
    stage.show(building())
    stage.tap(card(stage, "sand 9"))


@scene(opens=".ft-error")
def card_refused(stage):
    stage.show(building())
    stage.tap(card(stage, "scary 3"))


@scene(opens=".ft-hint")
def hint(stage):
    stage.show(building())
    stage.tap("Hint")


@scene()
def hint_against_a_pass(stage):
    bidding(stage)
    stage.tap("Hint", "Compare with: Pass")


# With its futures, a warning can be taller than a phone's window.
@scene(opens=".ft-warning .ft-prompt")
def warning(stage):
    blunder = max(
        (move for move in whole_review().moves if move.action == ft.Bid(0)),
        key=lambda move: move.win_lost,
    )
    stage.show(table(blunder.state, blunder.state.to_move, seed=1, coach=True))
    stage.tap("Pass")


@scene()
def game_over(stage):
    stage.show(table(played_out(ft.Game(start=crowded(), seed=1), "level1")))


@scene(opens=".ft-dialog")
def rules(stage):
    bidding(stage)
    stage.tap("Rules")


@scene(opens=".ft-dialog")
def discards(stage):
    bidding(stage)
    stage.tap("Discards")


@scene(opens=".ft-dialog")
def coach(stage):
    bidding(stage)
    stage.tap("Coach")


@scene(opens=".ft-dialog")
def new_game(stage):
    bidding(stage)
    stage.tap("New game")


@scene(opens="[role=alert]")
def new_game_refused(stage):
    new_game(stage)
    stage.fill("Seed", "soon")
    stage.tap("Start game")


@scene()
def game_offered_back(stage):
    stage.show(table(crowded(), seed=1))
    stage.tap("Pass")
    stage.show(table(None, seed=1))


@scene(opens=".ft-dialog")
def saved_games(stage):
    game_offered_back(stage)
    stage.tap("Saved games")


@scene(opens=".ft-dialog")
def progress(stage):
    driver = Driver(table(None, seed=1))
    while "Pass" in driver.controls:
        driver.press("Pass")
        driver.work()
    Path("saved-games/a-file-with-a-long-name-that-is-no-game.json").write_text("{")
    stage.show(driver.presenter)
    stage.tap("Progress")


@scene(opens=".ft-side [role=status]")
def drill(stage):
    progress(stage)
    stage.tap(stage.root.locator(".ft-dialog .ft-primary"), "Pass")


@scene()
def guided_game(stage):
    first_visit(stage)
    stage.tap("Learn in five minutes")


@scene(opens=".ft-notice")
def guided_game_refused(stage):
    guided_game(stage)
    stage.tap("Skip", "Pass")


# The study board and the explorer


@scene()
def study_bids(stage):
    stage.show(Study(crowded(), ANALYST, names=NAMES))


@scene()
def study_builds(stage):
    stage.show(Study(crowded([4, 0, 0, 0, 0]), ANALYST, names=NAMES))


@scene()
def study_previewing(stage):
    study_builds(stage)
    stage.tap(stage.root.locator("button.ft-candidate").nth(1))


@scene()
def study_of_two(stage):
    stage.show(Study(ft.Game(seed=2), ANALYST, names=NAMES[1:3]))
    stage.tap("Bid 2")


@scene()
def compare(stage):
    study_builds(stage)
    stage.tap("Compare")


@scene(opens=".ft-notice")
def compare_refused(stage):
    compare(stage)
    stage.fill("Bot B", "nobody")
    stage.tap("Compare these")


@scene()
def rollout(stage):
    study_bids(stage)
    stage.tap("Rollout")


@scene()
def tree(stage):
    study_bids(stage)
    stage.tap("Tree", "One simulation")


@scene()
def review(stage):
    stage.show(Study(whole_review(), ANALYST))


@scene()
def puzzle(stage):
    review(stage)
    stage.tap("Replay puzzle 1", "Show answer")


@scene()
def study_at_the_end(stage):
    review(stage)
    stage.tap("Moves", "Last")


@scene()
def explorer(stage):
    stage.show(Explorer(crowded([4, 0, 0, 0, 0]), "uct"))
    stage.tap("Run 100", "One simulation")


# The companion


@scene()
def companion_bids(stage):
    stage.show(Companion(crowded(), ANALYST, names=NAMES))


@scene(opens=".ft-notice")
def entry_refused(stage):
    companion_bids(stage)
    stage.fill("Type a move", "bid 12")
    stage.tap("Enter")


@scene(opens=".ft-answers")
def companion_asks(stage):
    stage.show(Companion(crowded([2, 0, 0, 0, 0]), ANALYST, names=NAMES))
    stage.fill("Type a move", "candy3 sand9")
    stage.tap("Enter")


@scene()
def companion_deal(stage):
    stage.show(Companion(ft.State(5), ANALYST, names=NAMES))
    stage.tap("candy 11", "sand 0")


@scene()
def position_form(stage):
    companion_bids(stage)
    stage.tap("Edit position")


@scene(opens=".ft-notice")
def position_refused(stage):
    position_form(stage)
    stage.fill("Display", "candy 99")
    stage.tap("Use this position")
