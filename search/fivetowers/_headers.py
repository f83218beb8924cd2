"""Where the C headers are, for users' Cython."""

import os


def get_include() -> str:
    """The folder of the C headers that `from fivetowers.native cimport ...` needs."""
    return os.path.dirname(__file__)
