"""Write the web page as a folder of static files, for any host and under any path."""

import hashlib
import json
import shutil
import sys
from importlib import metadata
from string import Template
from typing import TypedDict

from fivetowers._evaluation.network.weights import SHIPPED
from fivetowers._widgets.assets import stylesheet

from .archives import fivetowers_archive, numpy_archive, numpy_licences, stdlib_archive
from .tools import PYODIDE, PYTHON_VERSION, ROOT, TOOLS, WEB, WORK, install_tools, run

PAGE = WEB / "page"
SITE = ROOT / "site"


class Asset(TypedDict):
    path: str
    size: int


class Draft:
    """The site while it is being written."""

    def __init__(self) -> None:
        self.folder = WORK / "draft"
        shutil.rmtree(self.folder, ignore_errors=True)
        shutil.copytree(WEB / "public", self.folder)

    def write(self, path: str, content: bytes) -> Asset:
        (self.folder / path).parent.mkdir(parents=True, exist_ok=True)
        (self.folder / path).write_bytes(content)
        return Asset(path=path, size=len(content))

    def add(self, name: str, content: bytes) -> Asset:
        """Under a name that changes with its content, so that no cache can mix two versions."""
        stem, _, suffix = name.rpartition(".")
        return self.write(f"files/{stem}-{_digest(content)}.{suffix}", content)

    def paths(self) -> list[str]:
        files = (path for path in sorted(self.folder.rglob("*")) if path.is_file())
        return [path.relative_to(self.folder).as_posix() for path in files]


def write_page(draft: Draft) -> list[str]:
    """Returns the paths of the files that a game for two does not need."""
    pyodide, *runtime = _add_pyodide(draft)
    weights = {
        path.name: draft.add(path.name, path.read_bytes())
        for path in sorted(SHIPPED.glob("*.weights"))
    }
    assets = {
        "worker": draft.add("worker.js", _bundle("worker.js")),
        "pyodide": pyodide,
        "runtime": runtime,
        "stdlib": draft.add("stdlib.zip", stdlib_archive()),
        "packages": [
            draft.add("numpy.zip", numpy_archive()),
            draft.add("fivetowers.zip", fivetowers_archive()),
        ],
        "weights": weights,
    }
    styles = stylesheet("widget.css") + (PAGE / "page.css").read_text("utf-8")
    page = Template((PAGE / "index.html").read_text("utf-8")).substitute(
        assets=json.dumps(assets),
        styles=draft.add("page.css", styles.encode())["path"],
        script=draft.add("page.js", _bundle("main.js"))["path"],
    )
    draft.write("index.html", page.encode())
    draft.write("licences.txt", _licences().encode())
    return [asset["path"] for asset in weights.values()][1:]


def write_service_worker(draft: Draft, optional: list[str]) -> None:
    paths = draft.paths()
    site = {
        "version": _digest(b"".join((draft.folder / path).read_bytes() for path in paths)),
        # Some hosts redirect index.html to its folder, and a kept redirect cannot open a page.
        "needed": [
            "./" if path == "index.html" else path for path in paths if path not in optional
        ],
        "optional": optional,
    }
    script = _bundle("service_worker.js", "--format=iife", f"--define:SITE={json.dumps(site)}")
    draft.write("service-worker.js", script)


def _add_pyodide(draft: Draft) -> list[Asset]:
    """Its loader, its WebAssembly, and the rest. They find each other by these names."""
    lock = json.loads((PYODIDE / "pyodide-lock.json").read_text()) | {"packages": {}}
    files = {
        # Not every host knows that `.mjs` is JavaScript.
        "pyodide.js": (PYODIDE / "pyodide.mjs").read_bytes().replace(b".asm.mjs", b".asm.js"),
        "pyodide.asm.wasm": (PYODIDE / "pyodide.asm.wasm").read_bytes(),
        "pyodide.asm.js": (PYODIDE / "pyodide.asm.mjs").read_bytes(),
        "pyodide-lock.json": json.dumps(lock).encode(),
    }
    folder = f"files/pyodide-{_digest(b''.join(files.values()))}"
    return [draft.write(f"{folder}/{name}", content) for name, content in files.items()]


def _bundle(script: str, *options: str) -> bytes:
    esbuild = WEB / "node_modules" / ".bin" / "esbuild"
    return run(esbuild, PAGE / script, "--bundle", "--format=esm", "--minify", *options).encode()


def _licences() -> str:
    modules = WEB / "node_modules"
    lazy_loader = metadata.distribution("lazy-loader").read_text("licenses/LICENSE.md")
    texts = {
        "Pyodide": "It is under the Mozilla Public License 2.0: https://mozilla.org/MPL/2.0/\n"
        "Its source is at https://github.com/pyodide/pyodide",
        "Python": (TOOLS / "lib" / f"python{PYTHON_VERSION}" / "LICENSE.txt").read_text("utf-8"),
        "NumPy": numpy_licences(),
        "lazy_loader": lazy_loader,
        "fflate": (modules / "fflate" / "LICENSE").read_text("utf-8"),
        "idb-keyval": (modules / "idb-keyval" / "LICENCE").read_text("utf-8"),
    }
    parts = (f"{name}\n{'=' * len(name)}\n\n{text}\n" for name, text in texts.items())
    return "\n".join(["This site includes the following software.\n", *parts])


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:12]


def main() -> None:
    if SITE.exists() and any(SITE.iterdir()) and not (SITE / "service-worker.js").exists():
        sys.exit(f"{SITE} holds something else than an earlier build: move it away")
    WORK.mkdir(parents=True, exist_ok=True)
    install_tools()
    print("Building the site. The first time, this takes a few minutes.", flush=True)
    write_service_worker(draft := Draft(), write_page(draft))
    # What the owner has put there, such as a CNAME or a .git, stays.
    shutil.rmtree(SITE / "files", ignore_errors=True)
    shutil.copytree(draft.folder, SITE, dirs_exist_ok=True)
    print(f"The site is in {SITE}. To try it: python3 -m http.server --directory site")


if __name__ == "__main__":
    main()
