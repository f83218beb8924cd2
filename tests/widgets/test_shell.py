"""What a widget adds to its presenter: threads, the autosave's moment, and the joined assets."""

import re
import threading
from pathlib import Path
from types import SimpleNamespace

import ipywidgets
import pytest
from play_driver import PEOPLE, Simple, short_game

import fivetowers as ft
from fivetowers._play.common import jobs
from fivetowers._widgets import assets, screen

PATIENCE_SECONDS = 60
QUICK = "mcts:simulations=30"
ENDLESS = "mcts:seconds=1000"
START = ft.Game(seed=3).state


@pytest.fixture(autouse=True)
def _own_folder_and_no_pauses(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(jobs, "PACE_SECONDS", 0)
    yield
    ipywidgets.Widget.close_all()


def send(widget, seen=None, **event):
    seen = seen or widget._view
    widget._handle_custom_msg(event | {"game": seen["game"], "revision": seen["revision"]}, [])


def wait_for(widget, condition):
    changed = threading.Event()

    def look(_change=None):
        if condition(widget._view):
            changed.set()

    widget.observe(look, "_view")
    look()
    assert changed.wait(PATIENCE_SECONDS)
    widget.unobserve(look, "_view")


class Gated(Simple):
    """A bot that thinks until it is let go."""

    def __init__(self):
        self.asked, self.go = threading.Event(), threading.Event()
        self.threads, self.inside, self.overlapped = [], 0, False

    def choose(self, state):
        self.overlapped |= self.inside > 0
        self.inside += 1
        self.threads.append(threading.current_thread())
        self.asked.set()
        assert self.go.wait(PATIENCE_SECONDS)
        self.inside -= 1
        return next(state.legal_actions())


def test_clicks_from_many_threads_make_one_move():
    table = ft.play(PEOPLE)
    click = {"seen": table._view, "do": "bid", "amount": 0}
    threads = [threading.Thread(target=send, args=[table], kwargs=click) for _ in range(8)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert table.game.history[1:] == (ft.Bid(0),)


def test_a_bot_thinks_on_a_thread_and_is_not_heard_once_the_table_is_closed():
    table = ft.play(["human", bot := Gated()])
    send(table, do="bid", amount=1)
    assert bot.asked.wait(PATIENCE_SECONDS)
    [thread] = bot.threads
    assert thread is not threading.current_thread()
    table.close()
    bot.go.set()
    thread.join(PATIENCE_SECONDS)
    assert not thread.is_alive()
    assert table.game.history[1:] == (ft.Bid(1),)


@pytest.mark.parametrize("widget", ["table", "study"])
def test_a_users_bot_is_asked_one_thing_at_a_time(widget):
    bot = Gated()
    view = ft.play(["human", bot], seed=1) if widget == "table" else ft.study(START, bot)
    send(view, do="bid", amount=1)
    assert bot.asked.wait(PATIENCE_SECONDS)
    send(view, do="undo") if widget == "table" else send(view, do="by", steps=-1)
    send(view, do="bid", amount=2)
    bot.go.set()
    wait_for(view, lambda shown: shown["prompt"]["yours"] or shown.get("panel", {}).get("rows"))
    assert len(bot.threads) > 1
    assert not bot.overlapped


def test_the_moves_of_bots_are_saved_with_no_click():
    table = ft.play(["random", "random"], seed=1)
    wait_for(table, lambda view: view["over"])
    [path] = Path("saved-games").iterdir()
    assert ft.Game.load(path).history == table.game.history


def test_the_companion_saves_in_a_folder_of_its_own():
    companion = ft.companion(START, QUICK)
    send(companion, do="bid", amount=1)
    [path] = Path("saved-games/companion").iterdir()
    assert ft.Game.load(path).history == companion.game.history == (ft.Bid(1),)


def test_a_search_shows_its_news():
    board = ft.study(START, ENDLESS)
    first = board._view
    wait_for(board, lambda view: view["panel"]["effort"] != first["panel"]["effort"])
    assert board._view["revision"] == first["revision"]


def search_threads():
    return {thread for thread in threading.enumerate() if thread.name == "fivetowers-search"}


@pytest.mark.parametrize("how", ["close", "another", "output cleared"])
def test_a_search_ends_with_its_view(how):
    before = search_threads()
    board = ft.study(START, ENDLESS)
    [thread] = search_threads() - before
    if how == "close":
        board.close()
    elif how == "another":
        ft.study(START, QUICK)
        wait_for(board, lambda view: not view["panel"]["running"])
    else:
        send(board, do="unseen")
    thread.join(PATIENCE_SECONDS)
    assert not thread.is_alive()


def test_the_widgets_give_the_results_that_they_show():
    game = short_game()
    board = ft.study(game, QUICK)
    assert (board.state, board.game.history) == (game.start, game.history)
    assert board.comparison is board.review is None
    send(board, do="by", steps=1)
    wait_for(board, lambda view: not view["panel"]["running"])
    best = board._view["panel"]["rows"][0]
    assert (str(board.analysis.moves[0].action), board.explanation.text) == (
        best["move"],
        best["why"]["text"],
    )
    assert board.tree.state == board.state
    send(board, do="tab", tab="compare")
    assert board.comparison.specs[0] == QUICK
    send(board, do="tab", tab="review")
    wait_for(board, lambda view: "curve" in view["panel"])
    assert isinstance(board.review, ft.Review)
    assert "Own moves" in board._repr_mimebundle_()[0]["image/svg+xml"]
    tree = ft.SearchTree(START)
    assert ft.explore(tree).tree is tree


def test_the_picture_goes_where_the_page_cannot_hide_it(monkeypatch):
    updates = []
    handle = SimpleNamespace(update=lambda bundle, raw: updates.append(bundle))
    monkeypatch.setattr(screen, "display", lambda *_, **__: handle)
    (table := ft.play(PEOPLE))._ipython_display_()
    send(table, do="drop-picture")
    for _ in range(4):
        send(table, do="bid", amount=0)
    assert updates == [{"text/plain": ""}]


def test_no_script_writes_markup():
    assert not re.search("innerHTML|outerHTML|insertAdjacentHTML", assets.script("widget.js"))


def test_the_styles_need_no_network():
    styles = assets.stylesheet("widget.css")
    assert set(re.findall(r'url\("([^:"]+)', styles)) == {"data"}
    assert "@import" not in styles
