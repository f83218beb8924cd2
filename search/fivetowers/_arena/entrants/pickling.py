"""Sending a user's code to another process."""

import io
import marshal
import pickle
from dataclasses import dataclass
from types import CodeType
from typing import Any

import cloudpickle


class _Pickler(cloudpickle.Pickler):  # type: ignore[misc]
    """cloudpickle sends by value what a notebook or a script has defined."""

    def reducer_override(self, thing: object) -> Any:
        if isinstance(thing, CodeType):  # it would drop the file's name, which a failure shows
            return marshal.loads, (marshal.dumps(thing),)
        return super().reducer_override(thing)


@dataclass(frozen=True)
class Sealed:
    """A pickle that others can pass on without running any of its code."""

    content: bytes

    @classmethod
    def of(cls, thing: object) -> "Sealed":
        try:
            _Pickler(buffer := io.BytesIO()).dump(thing)
        except (pickle.PicklingError, TypeError) as error:
            raise ValueError(
                f"a bot or an evaluator cannot be sent to a worker ({error}): use jobs=1"
            ) from error
        return cls(buffer.getvalue())

    def opened(self) -> Any:
        try:
            return pickle.loads(self.content)
        except (ImportError, AttributeError) as error:
            raise ValueError(f"a worker cannot import a bot's code ({error}): use jobs=1") from None
