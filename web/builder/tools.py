"""The pinned tools that build the site. They are installed under `build/site/`, once."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

WEB = Path(__file__).parents[1]
ROOT = WEB.parent
WORK = ROOT / "build" / "site"
PYODIDE = WEB / "node_modules" / "pyodide"

# Pyodide's own version is in package.json. These must suit it: its Python, and its platform's tag.
PYTHON_VERSION = "3.14"
PLATFORM = "pyemscripten_2026_0_wasm32"
NUMPY = "2.6.0"
CONDA_PACKAGES = ("emscripten=4.0.9", f"python={PYTHON_VERSION}")  # the first brings Node

TOOLS = WORK / "tools"
PYTHON = TOOLS / "bin" / f"python{PYTHON_VERSION}"
_NO_MICROMAMBA = (
    "`make site` needs micromamba on PATH, with which it installs Emscripten from conda-forge. "
    "To get it, see https://mamba.readthedocs.io"
)


def run(*command: object, **options: str) -> str:
    """Its output. `options` are variables of its environment."""
    path = os.pathsep.join([str(TOOLS / "bin"), os.environ["PATH"]])
    environment = os.environ | {"PATH": path} | options
    words = [str(word) for word in command]
    done = subprocess.run(words, cwd=ROOT, env=environment, capture_output=True, text=True)
    if done.returncode:
        sys.exit(f"{done.stdout}{done.stderr}\n`make site` failed at: {' '.join(words)}")
    return done.stdout


def install_tools() -> None:
    if _is_stale("conda", pins := " ".join(CONDA_PACKAGES)):
        if not shutil.which("micromamba"):
            sys.exit(_NO_MICROMAMBA)
        print(f"Installing {pins}", flush=True)
        shutil.rmtree(TOOLS, ignore_errors=True)
        channel = ["--override-channels", "--channel", "conda-forge"]
        run(
            "micromamba", "create", "--yes", "--quiet", "--prefix", TOOLS, *channel, *CONDA_PACKAGES
        )
        _stamp("conda", pins)
    if _is_stale("npm", lock := (WEB / "package-lock.json").read_text()) or not PYODIDE.exists():
        run("npm", "ci", "--prefix", WEB, "--ignore-scripts", "--no-audit", "--no-fund")
        _stamp("npm", lock)


def numpy_wheel() -> Path:
    pattern = f"numpy-{NUMPY}-*{PLATFORM}.whl"
    if not any(WORK.glob(pattern)):
        target = ["--platform", PLATFORM, "--python-version", PYTHON_VERSION]
        only_it = ["--no-deps", "--only-binary", ":all:", f"numpy=={NUMPY}"]
        run(sys.executable, "-m", "pip", "download", "--dest", WORK, *target, *only_it)
    return next(WORK.glob(pattern))


def _is_stale(name: str, pins: str) -> bool:
    stamp = WORK / f"{name}.installed"
    return not stamp.exists() or stamp.read_text() != pins


def _stamp(name: str, pins: str) -> None:
    (WORK / f"{name}.installed").write_text(pins)
