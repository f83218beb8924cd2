import pytest
from play_driver import Driver

from fivetowers._analysis.review import reviewer
from fivetowers._play.study import study
from fivetowers._play.table.table import Table


@pytest.fixture(autouse=True)
def _own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(autouse=True)
def _short_waits(monkeypatch):
    """The bot that Compare begins with would think for a second, and a review's solver for five."""
    monkeypatch.setattr(study, "RIVAL", "uct:simulations=100")
    monkeypatch.setattr(reviewer, "PROOF_SECONDS", 0.1)


@pytest.fixture
def open_table():
    """It takes the arguments of `ft.play`."""
    return lambda *seats, **options: Driver(Table(*seats, **{"autosave": "saved-games"} | options))
