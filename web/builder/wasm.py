"""Compiling the Cython modules for Pyodide."""

import hashlib
import json
import re
import shutil
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import joblib

from .tools import PYODIDE, PYTHON_VERSION, ROOT, TOOLS, WORK, run

SOURCES = ROOT / "search"
CYTHONIZED = ROOT / "build" / "cython"
UNUSED = ("_arena", "_learning", "_reinforcement")  # folders that no screen imports
# Fused multiply-adds round differently, so moves would differ from the native ones.
FLAGS = ("-O3", "-DNDEBUG", "-fPIC", "-msimd128", "-ffp-contract=off", "-fno-math-errno", "-w")
# A call costs more in WebAssembly, and so does a struct that a call keeps out of the registers.
INLINING = (
    "-fvisibility=hidden",
    "-mllvm",
    "-inline-threshold=1500",
    "-mllvm",
    "-inlinehint-threshold=5000",
)
# emcc would link with a wasm-opt that is too old for its own objects.
LINK_FLAGS = (
    *("-shared", "--experimental-pic", "--import-memory", "--unresolved-symbols=import-dynamic"),
    *("--export=__wasm_call_ctors", "--export-if-defined=__wasm_apply_data_relocs", "--strip-all"),
)
_CONFIGURATION = """
const { loadPyodide } = await import(process.argv[1]);
const code = "import json, sysconfig; json.dumps(sysconfig.get_config_vars())";
console.log((await loadPyodide()).runPython(code));
"""


def compiled_modules() -> dict[str, bytes]:
    """Each by its path in the package. Only those whose C has changed are compiled again."""
    run(sys.executable, "setup.py", "--version")  # which has Cython write the C
    paths = [path.relative_to(SOURCES) for path in sorted(SOURCES.rglob("*.pyx"))]
    sources = {
        path.with_suffix(".so"): CYTHONIZED / SOURCES.name / path.with_suffix(".c")
        for path in paths
        if path.parts[1] not in UNUSED
    }
    runtime = Path("fivetowers", "_cython_runtime.so")
    sources[runtime] = CYTHONIZED / runtime.with_suffix(".c")
    headers = _python_headers()
    with ThreadPoolExecutor(joblib.cpu_count()) as pool:
        modules = pool.map(lambda path: _compiled(path, sources[path], headers), sources)
        return {path.as_posix(): module for path, module in zip(sources, modules, strict=True)}


def _compiled(path: Path, source: Path, headers: Path) -> bytes:
    inputs = [source, headers / "pyconfig.h", Path(__file__), *sorted(SOURCES.rglob("*.h"))]
    digest = hashlib.sha256(b"".join(each.read_bytes() for each in inputs)).hexdigest()[:16]
    module = WORK / "modules" / f"{path.stem}-{digest}.so"
    if not module.exists():
        module.parent.mkdir(exist_ok=True)
        code, draft = module.with_suffix(".o"), module.with_suffix(".draft")
        folders = [headers, SOURCES / "fivetowers", SOURCES / path.parent]
        includes = [f"-I{folder}" for folder in folders]
        run("emcc", *FLAGS, *INLINING, *includes, "-c", source, "-o", code)
        run("wasm-ld", *LINK_FLAGS, f"--export=PyInit_{path.stem}", code, "-o", draft)
        code.unlink()
        draft.replace(module)
    return module.read_bytes()


def _python_headers() -> Path:
    """Those of the native Python, with a `pyconfig.h` from what Pyodide says of its own build."""
    version = json.loads((PYODIDE / "package.json").read_text())["version"]
    folder = WORK / f"headers-{version}"
    if not (folder / "complete").exists():
        shutil.copytree(TOOLS / "include" / f"python{PYTHON_VERSION}", folder, dirs_exist_ok=True)
        script = ["--input-type=module", "--eval", _CONFIGURATION]
        values = json.loads(run("node", *script, (PYODIDE / "pyodide.mjs").as_uri()))
        native = (folder / "pyconfig.h").read_text()
        names = dict.fromkeys(re.findall(r"# *(?:define|undef) (\w+)", native))
        lines = [f"#define {name} {values[name]}\n" for name in names if values.get(name)]
        (folder / "pyconfig.h").write_text("".join(lines))
        (folder / "complete").touch()
    return folder
