"""A real JupyterLab on localhost, and a notebook open in it."""

import json
import os
import re
import secrets
import shutil
import subprocess
import sys
import time
from contextlib import closing, contextmanager, suppress
from pathlib import Path

import psutil
from playwright.sync_api import expect, sync_playwright

import fivetowers

CHROMIUM_FLAGS = ["--disable-gpu", "--disable-background-networking", "--disable-component-update"]
PATIENCE_SECONDS = 60
PLAY_NOTEBOOK = Path(__file__).parents[2] / "tutorials" / "play.ipynb"

_SETTINGS = {
    "@jupyterlab/apputils-extension/notification": {"fetchNews": "false", "checkForUpdates": False}
}
ELSEWHERE = re.compile(r"^https?://(?!127\.0\.0\.1[:/])")
KERNEL = "window.jupyterapp?.shell.currentWidget?.sessionContext?.session?.kernel"
# A kernel's status stays "unknown" if the page missed its news, so ask it something.
KERNEL_IS_CONNECTED = f"{KERNEL}?.connectionStatus === 'connected'"
RUN_IN_KERNEL = f"code => {KERNEL}.requestExecute({{code}}).done.then(reply => reply.content)"
_PANEL = "window.jupyterapp.shell.currentWidget"
_running_browsers = []


@contextmanager
def running(arguments, home, token):
    """A server that Python starts with these arguments in `home`, away from the user's settings."""
    for name, values in _SETTINGS.items():
        path = home / "settings" / f"{name}.jupyterlab-settings"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(json.dumps(values))
    folders = {
        "JUPYTER_CONFIG_DIR": "config",
        "JUPYTER_DATA_DIR": "data",
        "JUPYTER_RUNTIME_DIR": "runtime",
        "JUPYTERLAB_SETTINGS_DIR": "settings",
        "JUPYTERLAB_WORKSPACES_DIR": "workspaces",
        "IPYTHONDIR": "ipython",
        "XDG_CONFIG_HOME": "config",
        "XDG_STATE_HOME": "runtime",
    }
    environment = os.environ | {name: str(home / folder) for name, folder in folders.items()}
    environment["PYTHONPATH"] = str(Path(fivetowers.__file__).parents[1])
    environment["JUPYTER_TOKEN"] = token
    with (home / "server.log").open("w") as log:
        command = [sys.executable, *arguments]
        server = subprocess.Popen(command, cwd=home, env=environment, stdout=log, stderr=log)
    try:
        yield server
    finally:
        _end(server)


def _end(server):
    """End a server and its kernels. Asked politely, it would wait for a kernel that is busy."""
    family = []
    with suppress(psutil.NoSuchProcess):
        family = psutil.Process(server.pid).children(recursive=True)
    server.kill()  # first, or it would restart them
    server.wait()
    for process in family:
        with suppress(psutil.NoSuchProcess):
            process.kill()


@contextmanager
def serve(home):
    """Run `fivetowers play` in `home`. Yields its address."""
    arguments = [
        *("-m", "fivetowers", "play", "--no-browser", "--allow-root"),
        f"--dir={home / 'notebooks'}",
        "--LabApp.extension_manager=readonly",
    ]
    with running(arguments, home, token := secrets.token_hex()) as server:
        yield f"http://127.0.0.1:{_port(server, home)}/lab/tree/{{}}?token={token}"


@contextmanager
def chromium():
    """Playwright cannot be started twice at once, so pages that overlap share one browser."""
    if _running_browsers:
        yield _running_browsers[0]
        return
    path = shutil.which("chromium")
    assert path, "this needs `chromium` on PATH"
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=path, args=CHROMIUM_FLAGS)
        _running_browsers.append(browser)
        try:
            yield browser
        finally:
            _running_browsers.clear()
            browser.close()


@contextmanager
def blank_page(touch=False):
    """Chromium on a laptop's screen."""
    expect.set_options(timeout=PATIENCE_SECONDS * 1000)
    screen = {"viewport": {"width": 1366, "height": 768}, "has_touch": touch}
    with chromium() as browser, closing(browser.new_page(**screen)) as page:
        page.set_default_timeout(PATIENCE_SECONDS * 1000)
        yield page


@contextmanager
def notebook_page(home, touch=False):
    """`play.ipynb`, open in JupyterLab."""
    with serve(home) as address, blank_page(touch) as page:
        yield Notebook(page, address.format(PLAY_NOTEBOOK.name))


def _port(server, home):
    deadline = time.monotonic() + PATIENCE_SECONDS
    while server.poll() is None and time.monotonic() < deadline:
        if "is running at" in (home / "server.log").read_text():
            for path in (home / "runtime").glob("jpserver-*.json"):
                if text := path.read_text():  # empty while it is being written
                    return json.loads(text)["port"]
        time.sleep(0.1)
    raise RuntimeError(f"JupyterLab did not start:\n{(home / 'server.log').read_text()}")


class Notebook:
    """The notebook that a page has open."""

    def __init__(self, page, address):
        self.page = page
        self.errors = []
        page.on("pageerror", lambda error: self.errors.append(error))
        page.route(ELSEWHERE, self._refuse)
        page.goto(address)
        self.wait_for_kernel()

    def _refuse(self, route):
        self.errors.append(f"it should work offline, but asks for {route.request.url}")
        route.abort()

    def wait_for_kernel(self):
        self.page.wait_for_function(KERNEL_IS_CONNECTED)
        self.execute("")
        expect(self.page.locator("#jupyterlab-splash")).to_have_count(0)

    def command(self, name, **arguments):
        run = "([name, args]) => window.jupyterapp.commands.execute(name, args).then(() => null)"
        self.page.evaluate(run, [name, arguments])

    def set_theme(self, theme):
        """Light or Dark. The command returns before the theme has loaded."""
        self.command("apputils:change-theme", theme=f"JupyterLab {theme}")
        body = self.page.locator("body")
        expect(body).to_have_attribute("data-jp-theme-name", f"JupyterLab {theme}")
        expect(self.page.locator("#jupyterlab-splash")).to_have_count(0)

    def run(self, source=None):
        """Run the first cell, with `source` in it if given. Returns its tables."""
        if source is not None:
            self.page.evaluate(f"s => {_PANEL}.model.cells.get(0).sharedModel.setSource(s)", source)
        self.page.evaluate(f"{_PANEL}.content.activeCellIndex = 0")
        self.command("notebook:clear-cell-output")
        expect(self.tables).to_have_count(0)
        self.command("notebook:run-cell")
        expect(self.page.locator("[data-mime-type$='stderr']")).to_have_count(0)
        expect(self.tables.first).to_be_visible()
        return self.tables

    def execute(self, code):
        """Run `code` in the kernel, and fail if it does."""
        reply = self.page.evaluate(RUN_IN_KERNEL, code)
        assert reply["status"] == "ok", reply.get("evalue")

    def save(self):
        """After any save that a widget has begun: two at once look like a conflict."""
        queue = "context[Symbol.for('fivetowers.lastSave')]"
        self.page.evaluate(
            f"const {{context}} = {_PANEL}; "
            f"{queue} = Promise.resolve({queue}).then(() => context.save())"
        )

    def wait_until_saved(self):
        self.page.wait_for_function(f"!{_PANEL}.model.dirty")

    def restart_kernel(self):
        self.page.evaluate(f"{_PANEL}.sessionContext.restartKernel()")
        self.wait_for_kernel()

    @property
    def tables(self):
        return self.page.get_by_role("group", name="5 Towers")
