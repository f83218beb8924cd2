"""Progress bars. They are text, since a widget is an error once its notebook has been reopened."""

import os
import sys
from typing import Any


def progress_bar(*arguments: Any, **options: Any) -> Any:
    """It takes tqdm's arguments."""
    from tqdm import tqdm  # slow to import

    if type(sys.stderr).__module__.startswith("ipykernel"):  # a notebook shows it in red
        options = {"file": sys.stdout, "ncols": 80, "mininterval": 0.25} | options
    if os.environ.get("TQDM_DISABLE"):  # which tqdm obeys only where `disable` is not given
        options["disable"] = True
    return tqdm(*arguments, **options)
