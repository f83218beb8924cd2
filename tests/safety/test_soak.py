"""Many random games in the core. Under `.ci/sanitize`, the soak is sanitized too."""

import importlib
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

import fivetowers

PACKAGE = Path(fivetowers.__file__).parent
BUILD = f"""
from Cython.Build import cythonize
from setuptools import Extension, setup

soak = Extension("soak", ["soak.pyx"], include_dirs=[{str(PACKAGE)!r}])
setup(ext_modules=cythonize(soak, include_path=[{str(PACKAGE.parent)!r}], language_level=3))
"""
PARTS = 8


@pytest.fixture(scope="module")
def soak(tmp_path_factory):
    if not (PACKAGE / "_rules" / "turn.pxd").exists():
        pytest.skip("the soak is built from the sources, which a wheel does not have")
    folder = tmp_path_factory.mktemp("soak")
    shutil.copy(Path(__file__).with_name("soak.pyx"), folder)
    subprocess.run([sys.executable, "-c", BUILD, "build_ext", "--inplace"], cwd=folder, check=True)
    with pytest.MonkeyPatch.context() as patch:
        patch.syspath_prepend(folder)
        return importlib.import_module("soak")


@pytest.mark.timeout(3600)
@pytest.mark.parametrize("games", [10_000, pytest.param(1_000_000, marks=pytest.mark.release)])
def test_no_card_is_lost_and_every_tower_stands(soak, games):
    each = games // PARTS
    with ThreadPoolExecutor() as pool:
        rounds = sum(pool.map(soak.play_games, range(0, games, each), [each] * PARTS))
    assert 16 * games < rounds < 44 * games
