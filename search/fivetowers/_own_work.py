"""A contest's rule that a hand-in uses neither the library's bots nor its network."""

import contextlib
import contextvars
import os
from collections.abc import Iterator

_VARIABLE = "FIVETOWERS_OWN_WORK"  # in the environment, so that it binds a hand-in's workers too

# A hand-in may still test itself against the library's bots, which the arena makes for it.
IS_EXEMPT = contextvars.ContextVar("is_exempt", default=False)


def require_own_work() -> None:
    """For the rest of this process."""
    os.environ[_VARIABLE] = "1"


def refuse_if_barred(what: str, advice: str) -> None:
    if _VARIABLE in os.environ and not IS_EXEMPT.get():
        raise RuntimeError(f"this contest bars {what}: {advice}")


@contextlib.contextmanager
def exempt() -> Iterator[None]:
    token = IS_EXEMPT.set(True)
    try:
        yield
    finally:
        IS_EXEMPT.reset(token)
