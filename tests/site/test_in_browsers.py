"""The real WebAssembly build, by touch on a phone's screen. `make check-site` runs the first."""

import base64
import json
import shutil
import zlib
from pathlib import Path

import pytest
from hosting import NEXT_BUTTON, SITE, hosted, phone
from jupyter_lab import PATIENCE_SECONDS
from play_driver import Driver, short_game
from playwright.sync_api import expect
from stage import AUDIT, LEAST_PIXELS

import fivetowers as ft
from fivetowers._analysis.history import moves_of
from fivetowers._play.table.table import Table
from fivetowers._site.links import position_link

pytestmark = [pytest.mark.site, pytest.mark.browser, pytest.mark.timeout(900)]
AXE = Path(__file__).parents[2] / ".ci" / "js" / "node_modules" / "axe-core" / "axe.min.js"
SEEDED_GAME = """
import fivetowers as ft
game, bot = ft.Game({players}, 7), ft.bot({spec!r}, seed=5)
while game.state.phase != "over":
    game.play(bot.choose(game.state))
moves = " / ".join(map(str, game.history))
moves"""


@pytest.fixture
def visitor():
    with hosted() as host, phone(host, reduced_motion="reduce") as visitor:
        yield visitor
        assert visitor.faults == []


def native_moves(code):
    exec(code, names := {})
    return names["moves"]


def test_a_game_outlives_a_reload_offline_and_its_bot_moves_as_it_does_natively(visitor):
    tab = visitor.visit("?seed=7")
    assert sum(name.endswith(".weights") for name, _ in visitor.host.sent) == 1
    tab.hurry()
    tab.tap("Bid 5", "Suggest", "Confirm")
    expect(tab.button("Pass")).to_be_visible()
    history = ft.Game.load(tab.download()).history
    assert history[:2] == (*ft.Game(seed=7).history, ft.Bid(5))
    tab.wait_until_kept()
    visitor.host.is_online = False
    tab.reload()
    assert ft.Game.load(tab.download()).history == history
    code = SEEDED_GAME.format(players=2, spec="mcts:simulations=100")
    assert tab.python(code) == native_moves(code)


@pytest.mark.release
def test_seeded_bots_move_as_they_do_natively(visitor):
    tab = visitor.visit()
    for players, spec in enumerate(
        ["uct:simulations=300", "level5", "mcts:simulations=30", "mcts:simulations=20"], 2
    ):
        code = SEEDED_GAME.format(players=players, spec=spec)
        assert tab.python(code) == native_moves(code), spec


@pytest.mark.release
def test_a_whole_game_by_touch_with_its_review_progress_and_drills(visitor):
    tab = visitor.visit("?seed=7")
    tab.hurry()
    tab.tap("Hint")
    expect(tab.page.get_by_role("note", name="hint")).to_be_visible()
    while tab.press_next() != "Review game":
        pass
    expect(tab.page.locator(".ft-graph")).to_be_visible()
    tab.tap("Back to table")
    tab.reload()
    expect(tab.table).to_contain_text("Game over")
    assert ft.Game.load(tab.download()).state.phase == "over"
    tab.tap("Progress")
    tab.page.get_by_role("button", name="Practise").tap()
    tab.tap("Show answer", "Back to table", "Close", "Menu", "Coach", "Learn in five minutes")
    expect(tab.table).to_contain_text("The guided game")


@pytest.mark.release
def test_a_companions_game_to_its_end_by_touch(visitor):
    """Only the first round has a bid and a build."""
    tab = visitor.visit()
    tab.tap("Companion", "Use this position")
    game = ft.Game(seed=7)
    for round_ in range(100):
        for card in game.state.display:
            suit = card.rstrip("0123456789")
            key = tab.page.get_by_role("group", name="deck").get_by_role(
                "button", name=f"{suit} {card.removeprefix(suit)}", exact=True
            )
            key.tap()
            expect(key).to_have_attribute("aria-pressed", "true")
        tab.tap("Deal")
        for bid in (int(round_ == 0), 0):
            game.play(ft.Bid(bid))
            tab.tap(f"Bid {bid}" if bid else "Pass")
        if game.state.phase == "build":
            card = game.state.display[0]
            suit = card.rstrip("0123456789")
            tab.page.locator(".ft-market").get_by_role(
                "button", name=f"{suit} {card.removeprefix(suit)}"
            ).first.tap()
            tab.tap("Confirm")
            game.play(game.state.parse(f"place {card}"))
            tab.reload()
        if game.state.phase == "over":
            break
    expect(tab.table).to_contain_text("Game over")
    assert ft.Game.load(tab.download()).state == game.state


@pytest.mark.release
def test_two_tabs_see_each_others_games_and_a_file_opens(visitor, tmp_path):
    one, other = visitor.visit("?seed=1"), visitor.visit("?seed=2&players=5")
    for tab in (one, other):
        tab.page.bring_to_front()
        tab.tap("Bid 1")
    other.tap("Menu", "Saved games")
    expect(other.page.locator(".ft-saved")).to_have_count(2)
    one.page.bring_to_front()
    one.reload()
    assert ft.Game.load(one.download()).seed == 1
    short_game().save(path := tmp_path / "game.json")
    one.open_file(path)
    expect(one.button("Study")).to_have_attribute("aria-current", "page")
    assert ft.Game.load(one.download()).history == short_game().history


@pytest.mark.release
def test_a_new_version_takes_over_keeps_the_games_and_plays_five_offline(tmp_path):
    site = shutil.copytree(SITE, tmp_path / "site")
    with hosted(site) as host, phone(host) as visitor:
        tab = visitor.visit("?seed=7")
        tab.tap("Bid 5")
        tab.wait_until_kept()
        while sum(name.endswith(".weights") for name, _ in host.sent) < 4:
            tab.page.wait_for_timeout(100)
        for name, old, new in [
            ("index.html", "<title>", "<title>New "),
            ("service-worker.js", 'version:"', 'version:"new'),
        ]:
            text = (site / name).read_text()
            assert old in text
            (site / name).write_text(text.replace(old, new))
        tab.page.evaluate(
            "new Promise(async done => { navigator.serviceWorker.oncontrollerchange = () => done();"
            "(await navigator.serviceWorker.ready).update(); })"
        )
        large = [name for name, size in host.sent if size > 10**6]
        assert len(large) == len(set(large))
        host.is_online = False
        tab.reload()
        assert tab.page.title() == "New 5 Towers"
        assert ft.Game.load(tab.download()).history[1] == ft.Bid(5)
        five = visitor.visit("?players=5")
        five.tap("Hint")
        expect(five.page.get_by_role("note", name="hint")).to_be_visible()


@pytest.mark.release
def test_it_plays_on_when_storage_is_full_and_stores_the_game_once_it_can(visitor):
    tab = visitor.visit("?seed=7")
    worker = tab.page.workers[-1]
    worker.evaluate(
        "() => { self.put = IDBObjectStore.prototype.put; IDBObjectStore.prototype.put = "
        "() => { throw new DOMException('full', 'QuotaExceededError'); }; }"
    )
    tab.tap("Bid 5")
    expect(tab.page.get_by_role("alert")).to_contain_text("will not store your games")
    tab.tap("Suggest")
    worker.evaluate("() => { IDBObjectStore.prototype.put = self.put; }")
    tab.tap("Confirm")
    expect(tab.page.get_by_role("alert")).to_have_count(0)


@pytest.mark.release
def test_a_bad_link_stays_text_and_a_missing_file_is_named(visitor, tmp_path):
    tab = visitor.visit("?powers=<img src=x>")
    expect(tab.page.get_by_role("alert")).to_contain_text("<img")
    expect(tab.button("Pass")).to_be_visible()
    (deep := tmp_path / "deep.json").write_text("[" * 50_000)
    tab.open_file(deep)
    expect(tab.page.get_by_role("alert")).to_contain_text("nests too deeply")
    packed = base64.urlsafe_b64encode(zlib.compress(b"[" * 15_000)).decode()
    expect(visitor.visit(f"?position={packed}").page.get_by_role("alert")).to_contain_text(
        "damaged"
    )
    site = shutil.copytree(SITE, tmp_path / "site", ignore=shutil.ignore_patterns("*.wasm"))
    with hosted(site) as host, phone(host) as other:
        (page := other.context.new_page()).goto(host.address)
        expect(page.get_by_role("alert")).to_contain_text(
            "pyodide.asm.wasm could not be downloaded"
        )
        expect(page.get_by_role("region", name="How to play")).to_contain_text("Each round")


@pytest.mark.release
@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_each_screen_fits_a_phone_and_passes_axe(visitor, scheme):
    tab, faults = visitor.visit(position_link(short_game().start)), {}
    tab.page.emulate_media(color_scheme=scheme)
    tab.page.add_script_tag(path=AXE)
    for name, shown in [
        ("Study", "Think longer"),
        ("Play", "Pass"),
        ("Companion", "Use this position"),
        ("Share", "Open a file"),
    ]:
        tab.tap(name)
        tab.button(shown).wait_for()
        if name == "Companion":  # its buttons float over the form until its end is in view
            tab.page.locator("main").evaluate("main => main.scrollTo(0, 1e4)")
        found = tab.page.evaluate("axe.run({ runOnly: ['wcag2a', 'wcag2aa'] })")["violations"]
        faults[name] = [(each["id"], each["nodes"][0]["html"]) for each in found]
        faults[name] += tab.table.evaluate(AUDIT, LEAST_PIXELS) if name != "Share" else []
    assert not any(faults.values()), json.dumps(faults, indent=1)


@pytest.mark.release
def test_in_firefox_a_game_outlives_a_reload_offline_and_its_bot_moves_as_natively(tmp_path):
    """By Selenium, since Playwright drives only a build of its own."""
    from selenium import webdriver
    from selenium.common import ElementClickInterceptedException, StaleElementReferenceException
    from selenium.webdriver.common.actions.action_builder import ActionBuilder
    from selenium.webdriver.common.actions.pointer_input import PointerInput
    from selenium.webdriver.support.wait import WebDriverWait

    assert shutil.which("geckodriver"), "this needs `geckodriver` and `firefox` on PATH"
    options = webdriver.FirefoxOptions()
    options.add_argument("--headless")
    options.set_preference("browser.download.folderList", 2)
    options.set_preference("browser.download.dir", str(tmp_path))
    native = Driver(Table(["human", "mcts:simulations=100"], seed=7))
    (start := tmp_path / "start.json").write_text(json.dumps(native.presenter.saved_content()))
    service = webdriver.FirefoxService(shutil.which("geckodriver"))
    with hosted() as host, webdriver.Firefox(options, service) as browser:
        redrawn = [StaleElementReferenceException, ElementClickInterceptedException]
        wait = WebDriverWait(browser, PATIENCE_SECONDS, 0.05, redrawn)

        def tap(element):
            actions = ActionBuilder(browser, mouse=PointerInput("touch", "finger"), duration=0)
            browser.execute_script("arguments[0].scrollIntoView({block: 'center'})", element)
            actions.pointer_action.click(element)
            actions.perform()

        def find(path):
            return wait.until(
                lambda _: [e for e in browser.find_elements("xpath", path) if e.is_displayed()]
            )[0]

        def press_next(_):
            table = find("//*[@aria-label='5 Towers']")
            if found := browser.execute_script(f"return ({NEXT_BUTTON})(arguments[0])", table):
                name = found.get_attribute("aria-label")
                tap(found)
                return name
            return None

        browser.set_window_size(500, 900)  # as narrow as its window goes
        browser.get(host.address)
        tap(find("//button[.='Share']"))
        find("//button[.='Open a file']")
        browser.find_element("css selector", "[type=file]").send_keys(str(start))
        find("//*[.='MCTS']")
        while wait.until(press_next) != "Confirm":
            pass
        wait.until(lambda _: browser.execute_script("return !!navigator.serviceWorker.controller"))
        host.is_online = False
        browser.get(host.address)  # its `refresh` would pass the service worker by
        while wait.until(press_next) != "Review game":
            pass
        find("//*[contains(@class, 'ft-graph')]")
        tap(find("//button[.='Share']"))
        tap(find("//button[.='Download game']"))
        path = tmp_path / "5-towers-game.json"
        wait.until(lambda _: path.exists() and path.stat().st_size)

    played, rival = ft.Game.load(path), native.presenter._referee._bots[1]
    moves = [move for move in moves_of(played) if move.before.to_move == 1]
    assert (played.seed, played.state.phase) == (7, "over")
    assert [move.action for move in moves] == [rival.choose(move.before) for move in moves]
