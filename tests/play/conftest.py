import pytest
from play_driver import Driver

from fivetowers._play.study import study
from fivetowers._play.table.table import Table


@pytest.fixture(autouse=True)
def _own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(autouse=True)
def _quick_rival(monkeypatch):
    """The bot that Compare begins with would think for a second."""
    monkeypatch.setattr(study, "RIVAL", "uct:simulations=100")


@pytest.fixture
def open_table():
    """It takes the arguments of `ft.play`."""
    return lambda *seats, **options: Driver(Table(*seats, **{"autosave": "saved-games"} | options))
