"""The built site on a local web server, under a subfolder, and a phone that visits it."""

import functools
import gzip
import http.server
import threading
from contextlib import closing, contextmanager
from pathlib import Path

from jupyter_lab import PATIENCE_SECONDS, chromium
from playwright.sync_api import expect

SITE = Path(__file__).parents[2] / "site"
FOLDER = "/games/5-towers/"
DOUBLE_TAP_MS = 450  # a second tap within this time makes no second move
PHONE = {"viewport": {"width": 390, "height": 750}, "has_touch": True, "is_mobile": True}
# It is given the table, and returns the button that a hurried player would press.
NEXT_BUTTON = """table => {
    const usable = name => table.querySelector(`button[aria-label="${name}"]:enabled`);
    if (table.getAttribute("aria-disabled") === "true") return null;
    return ["Review game", "Confirm", "Suggest", "Bid 3", "Pass"].map(usable).find(Boolean);
}"""


class Handler(http.server.SimpleHTTPRequestHandler):
    """As GitHub Pages does, it compresses, and lets a browser keep a file for ten minutes."""

    def do_GET(self):
        host, path = self.server, self.path.partition("?")[0]
        file = host.site / (path.removeprefix(FOLDER) or "index.html")
        if not host.is_online:
            self.close_connection = True
        elif not path.startswith(FOLDER) or not file.is_file():
            self.send_error(404)
        else:
            content = _compressed(file, file.stat().st_mtime_ns)
            host.sent.append((file.name, len(content)))
            self.send_response(200)
            self.send_header("Content-Type", self.guess_type(file))
            self.send_header("Content-Encoding", "gzip")
            self.send_header("Content-Length", len(content))
            self.send_header("Cache-Control", "max-age=600")
            self.end_headers()
            self.wfile.write(content)

    def log_message(self, *_):
        pass


@functools.cache
def _compressed(file, _version):
    return gzip.compress(file.read_bytes(), 6)


@contextmanager
def hosted(site=SITE):
    assert (site / "index.html").exists(), "run `make site` first"
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), Handler) as host:
        host.site, host.sent, host.is_online = site, [], True
        host.address = f"http://127.0.0.1:{host.server_port}{FOLDER}"
        threading.Thread(target=host.serve_forever, daemon=True).start()
        try:
            yield host
        finally:
            host.shutdown()


@contextmanager
def phone(host, **options):
    expect.set_options(timeout=PATIENCE_SECONDS * 1000)
    with chromium() as browser, closing(browser.new_context(**PHONE | options)) as context:
        context.set_default_timeout(PATIENCE_SECONDS * 1000)
        yield Phone(context, host)


class Phone:
    def __init__(self, context, host):
        self.context, self.host, self.faults = context, host, []
        context.on("weberror", lambda error: self.faults.append(error.error))
        context.on("request", self._check_host)

    def _check_host(self, request):
        if not request.url.startswith((self.host.address, "data:", "blob:")):
            self.faults.append(f"it asks for {request.url}")

    def visit(self, link=""):
        return Tab(self.context.new_page(), self.host.address + link)


class Tab:
    def __init__(self, page, address):
        self.page, self.table = page, page.get_by_role("group", name="5 Towers")
        self._last_tap = None
        page.goto(address)
        self.table.wait_for()

    def reload(self):
        self.page.reload()
        self.table.wait_for()

    def button(self, name):
        return self.page.get_by_role("button", name=name, exact=True).last

    def tap(self, *names):
        for name in names:
            expect(self.table).to_have_attribute("aria-disabled", "false")
            if name == self._last_tap:
                self.page.wait_for_timeout(DOUBLE_TAP_MS)
            self.button(name).tap()
            self._last_tap = name

    def press_next(self):
        """Returns the button's name."""
        found = self.page.wait_for_function(
            NEXT_BUTTON, arg=self.table.element_handle(), polling=20
        )
        self.tap(name := found.get_attribute("aria-label"))
        return name

    def python(self, code):
        """The value of its last line, in the page's own Python."""
        return self.page.workers[-1].evaluate("code => python.runPython(code)", code)

    def hurry(self):
        self.python(
            "from fivetowers._play.common import jobs\n"
            "from fivetowers._play.table import referee\n"
            "jobs.PACE_SECONDS, referee.ADVISER = 0, 'mcts:simulations=20'"
        )

    def wait_until_kept(self):
        self.page.wait_for_function("navigator.serviceWorker.controller")

    def open_file(self, path):
        self.tap("Share")
        with self.page.expect_file_chooser() as chooser:
            self.tap("Open a file")
        chooser.value.set_files(path)

    def download(self):
        self.tap("Share")
        with self.page.expect_download() as download:
            self.tap("Download game")
        self.tap("Close")
        return download.value.path()
