import pytest
from jupyter_lab import notebook_page


@pytest.fixture(scope="session")
def shared_notebook(tmp_path_factory):
    with notebook_page(tmp_path_factory.mktemp("jupyter")) as notebook:
        yield notebook


@pytest.fixture
def notebook(shared_notebook):
    """`play.ipynb` in JupyterLab, with the pauses and the motion off, and `ft` imported."""
    shared_notebook.page.emulate_media(reduced_motion="reduce")
    shared_notebook.execute(
        "import shutil, fivetowers as ft, fivetowers._play.common.jobs as jobs\n"
        "import ipywidgets; ipywidgets.Widget.close_all()\n"
        "jobs.PACE_SECONDS = 0\n"
        "shutil.rmtree('saved-games', ignore_errors=True)"
    )
    shared_notebook.errors.clear()
    yield shared_notebook
    assert shared_notebook.errors == []
