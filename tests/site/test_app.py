"""The page's shell, with a dict for the browser's storage."""

import json
import json.scanner
import tempfile

import pytest
from play_driver import short_game

import fivetowers as ft
from fivetowers._evaluation.network import weights
from fivetowers._play.common import jobs
from fivetowers._site.app import App
from fivetowers._site.browser import adapt
from fivetowers._site.links import position_link


class Tab:
    def __init__(self, folder, storage, link="", place=None):
        self.folder, self.storage, self.link = folder, storage, link
        start = {"link": link, "place": place, "files": list(storage.values())}
        self.app = App(tempfile.mkdtemp(dir=folder), self._hear, json.dumps(start))

    def _hear(self, news, view):
        self.news, self.view = json.loads(news), json.loads(view)
        self.storage |= {file["name"]: file for file in self.news["files"]}

    def ask(self, **message):
        self.app.receive(json.dumps(message))
        return self.news

    def click(self, **event):
        self.ask(do="event", event=event, edition=self.news["edition"])

    def work(self):
        while self.app.work() is not None:
            pass

    def reloaded(self):
        link = self.link if self.news["keepsLink"] else ""
        return Tab(self.folder, self.storage, link, self.news["place"])

    def open(self, content):
        return self.ask(do="open", name="mine.json", bytes=list(content.encode()))

    @property
    def screen(self):
        return self.news["place"]["screen"]

    @property
    def game(self):
        return ft.Game.from_dict(json.loads(self.ask(do="download")["file"]["text"]))


@pytest.fixture
def visit(tmp_path, monkeypatch):
    monkeypatch.setattr(jobs, "PACE_SECONDS", 0)
    storage = {}
    return lambda link="": Tab(tmp_path, storage, link)


def after_a_round(tab):
    tab.click(do="bid", amount=0)
    tab.work()
    return tab


def test_a_game_comes_back_after_a_reload_in_a_new_tab_and_by_its_link(visit):
    tab = visit("?seed=7")
    assert tab.reloaded().game.state == ft.Game(seed=7).state
    history = after_a_round(tab).game.history
    assert len(history) > 3
    assert not tab.news["keepsLink"]
    for again in (tab.reloaded(), tab.reloaded().reloaded(), visit(), visit("?seed=7")):
        assert again.game.history == history


def test_each_tab_comes_back_to_its_own_game(visit):
    tabs = [after_a_round(visit(f"?seed={seed}")) for seed in (1, 2)]
    assert [tab.reloaded().game.seed for tab in tabs] == [1, 2]


def test_a_new_game_without_a_move_outlives_a_reload_too(visit):
    tab = after_a_round(visit("?seed=7"))
    seats = [{"player": "human", "name": "Ann"}, *[{"player": "strong", "name": ""}] * 2]
    tab.click(do="new", seats=seats, seed="", powers=["sand"])
    again = tab.reloaded().reloaded()
    assert again.view["setup"] == tab.view["setup"]
    assert again.view["offer"]


def test_two_tabs_that_play_on_in_one_game_lose_nothing(visit):
    after_a_round(visit("?seed=7"))
    one, other = visit(), visit()
    one.click(do="bid", amount=0)
    other.click(do="bid", amount=1)
    assert [tab.reloaded().game.history[-1] for tab in (one, other)] == [ft.Bid(0), ft.Bid(1)]


def test_a_link_leaves_the_game_in_progress_one_click_away(visit):
    history = after_a_round(visit("?seed=7")).game.history
    tab = visit("?seed=8&players=3&level=strong")
    assert (tab.game.seed, tab.game.state.players) == (8, 3)
    assert tab.ask(do="share")["links"]["deck"] == "?seed=8&players=3&level=strong"
    tab.click(do="resume", file=tab.view["offer"]["file"])
    assert tab.game.history == history
    studying = visit(position_link(short_game().start))
    assert (studying.screen, studying.game.start) == ("study", short_game().start)
    studying.ask(do="show", screen="play")
    assert studying.game.history == history
    studying.ask(do="show", screen="study")
    assert studying.game.start == short_game().start


def test_a_bad_link_is_named_and_the_page_plays_on(visit):
    history = after_a_round(visit("?seed=7")).game.history
    tab = visit("?seed=x")
    assert tab.news["notice"] == "This link cannot be opened: seed is a whole number, not 'x'."
    assert tab.game.history == history


def test_a_game_travels_as_a_file(visit, tmp_path):
    text = after_a_round(visit("?seed=7")).ask(do="download")["file"]["text"]
    (path := tmp_path / "phone.json").write_text(text)
    (same := visit()).open(text)
    same.click(do="shelf")
    assert ["open now" in row["details"] for row in same.view["shelf"]["rows"]] == [True]
    other = Tab(tmp_path, {})
    other.open("\ufeff" + text)
    assert (other.screen, other.game.history) == ("play", ft.Game.load(path).history)
    assert other.reloaded().game.history == other.game.history
    other.open(json.dumps(short_game().to_dict()))
    assert (other.screen, other.game.history) == ("study", short_game().history)
    assert "“mine.json” is not a saved game that can be opened (line 1" in other.open("{")["notice"]
    assert other.game.history == short_game().history


def test_a_companions_game_is_kept_and_travels_too(visit, tmp_path):
    tab = visit()
    tab.ask(do="show", screen="companion")
    tab.click(do="use")
    tab.click(do="enter", text="c1 2 3 4 5 / 2")
    assert len(history := tab.game.history) == 2
    assert (tab.reloaded().screen, tab.reloaded().game.history) == ("companion", history)
    other = Tab(tmp_path, {})
    other.open(tab.ask(do="download")["file"]["text"])
    assert (other.screen, other.game.history) == ("companion", history)


def test_studying_the_game_in_progress_counts_as_advice(visit):
    tab = after_a_round(visit("?seed=7"))
    state = tab.game.state
    tab.ask(do="show", screen="study")
    assert tab.ask(do="share")["links"]["position"] == position_link(state)
    [file] = tab.storage.values()
    assert json.loads(file["text"])["table"]["advised"] == [{"round": 2, "phase": "bid", "seat": 0}]


def test_a_click_on_one_screen_does_not_reach_the_next(visit):
    tab = visit()
    edition = tab.news["edition"]
    tab.ask(do="show", screen="study")
    tab.ask(do="event", event={"do": "bid", "amount": 1}, edition=edition)
    assert len(tab.game.history) == 1


def test_a_bot_that_thinks_for_long_does_so_in_slices(visit):
    tab = visit("?seed=7&level=master")
    tab.click(do="bid", amount=1)
    assert [tab.app.work() for _ in range(3)] == [0, 0, 0]
    tab.click(do="undo")
    tab.work()
    assert len(tab.game.history) == 1


def test_weights_that_cannot_be_downloaded_are_named(visit, monkeypatch, tmp_path):
    monkeypatch.setattr(weights, "fetch_shipped", None)
    monkeypatch.setattr(weights, "SHIPPED", tmp_path)
    weights.shipped_weights.cache_clear()
    monkeypatch.setattr(json.scanner, "make_scanner", json.scanner.make_scanner)
    adapt(lambda path: False)
    tab = after_a_round(visit("?players=3"))
    assert "the bots for 3 players need a download" in tab.view["notices"][0]
    tab.click(do="coach", bar=True)
    assert "need a download" in tab.news["notice"]
