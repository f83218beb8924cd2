"""The notebook programs other than JupyterLab, each with one cell that it has run."""

import importlib.util
import secrets
import socket
import textwrap
import time
from contextlib import contextmanager

import nbformat
import pytest
from jupyter_lab import (
    ELSEWHERE,
    KERNEL,
    KERNEL_IS_CONNECTED,
    PATIENCE_SECONDS,
    RUN_IN_KERNEL,
    blank_page,
    running,
)

_JUPYTER = ["--no-browser", "--allow-root", "--ip=127.0.0.1"]
_JUPYTER += ["--JupyterNotebookApp.expose_app_in_browser=True"]
_MARIMO = ["cell.py", "--headless", "--token-password={token}"]
# By name: the module and its arguments, and the page.
FRONT_ENDS = {
    "Notebook": (["notebook", *_JUPYTER], "notebooks/cell.ipynb?token={token}"),
    "Voila": (["voila", "cell.ipynb", "--no-browser", "--token={token}"], "?token={token}"),
    "marimo run": (["marimo", "run", *_MARIMO], "?access_token={token}"),
    "marimo edit": (["marimo", "edit", "--skip-update-check", *_MARIMO], "?access_token={token}"),
}
_NOTEBOOK_6_IS_READY = "window.Jupyter?.notebook?.kernel?.info_reply?.status"


@contextmanager
def cell_run_in(name, source, home):
    """Yields the page. It can reach nothing but its own server."""
    (module, *arguments), path = FRONT_ENDS[name]
    if not importlib.util.find_spec(module):
        pytest.fail(f"this test needs {module}: pip install {module}", pytrace=False)
    _write_notebooks(source, home)
    token, port = secrets.token_hex(), _free_port()
    arguments = ["-m", module, *(each.format(token=token) for each in arguments), f"--port={port}"]
    with running(arguments, home, token) as server, blank_page() as page:
        _wait_for(server, port, home)
        page.route(ELSEWHERE, lambda route: route.abort())
        page.goto(f"http://127.0.0.1:{port}/{path.format(token=token)}")
        if name == "Notebook":
            page.wait_for_function(f"{KERNEL_IS_CONNECTED} || {_NOTEBOOK_6_IS_READY}")
            if page.evaluate(f"Boolean({KERNEL})"):
                page.evaluate(RUN_IN_KERNEL, "")
            page.locator(".cm-content, .CodeMirror").first.click()
            page.keyboard.press("Shift+Enter")
        yield page


def _write_notebooks(source, home):
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    cells = [nbformat.v4.new_code_cell(source)]
    notebook = nbformat.v4.new_notebook(cells=cells, metadata={"kernelspec": kernel})
    nbformat.write(notebook, home / "cell.ipynb")
    (home / ".marimo.toml").write_text("[runtime]\nauto_instantiate = true\n")
    body = textwrap.indent(f"{source}\nreturn", "    ")
    (home / "cell.py").write_text(
        f"import marimo\n\napp = marimo.App()\n\n@app.cell\ndef _():\n{body}\n"
    )


def _free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def _wait_for(server, port, home):
    deadline = time.monotonic() + PATIENCE_SECONDS
    while server.poll() is None and time.monotonic() < deadline:
        with socket.socket() as client:
            if client.connect_ex(("127.0.0.1", port)) == 0:
                return
        time.sleep(0.1)
    raise RuntimeError(f"the server did not start:\n{(home / 'server.log').read_text()}")
