"""Settings for every test: how hard Hypothesis tries, and which tests a machine cannot run."""

import os
import shutil
import signal

import pytest
from hypothesis import HealthCheck, settings

# `pytest --hypothesis-profile=thorough` tries many more examples, and new ones at each run.
_untimed = settings(deadline=None, database=None, suppress_health_check=list(HealthCheck))
settings.register_profile("quick", _untimed, max_examples=150, derandomize=True)
settings.register_profile("thorough", _untimed, max_examples=3000, derandomize=False)
settings.load_profile("quick")

# A script's background job starts deaf to Ctrl-C, and the tests that press it would hang.
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        fixtures = set(getattr(item, "fixturenames", ()))
        if "shared_notebook" in fixtures:
            item.add_marker(pytest.mark.browser)
        if fixtures & {"compiled", "soak"}:
            item.add_marker(pytest.mark.compiler)


@pytest.hookimpl(tryfirst=True)
def pytest_runtest_setup(item):
    if item.get_closest_marker("posix") and os.name != "posix":
        pytest.skip("Windows lacks the signal, link or limit that this test uses")
    if item.get_closest_marker("browser") and not shutil.which("chromium"):
        reason = "this test needs `chromium` on PATH (Debian: sudo apt install chromium)"
        if os.environ.get("CI"):
            pytest.fail(f"{reason}, and may not be skipped while CI is set", pytrace=False)
        pytest.skip(reason)
