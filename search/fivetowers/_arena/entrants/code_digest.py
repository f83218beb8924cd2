"""Recognising a user's bot, so that games played before an edit are not taken for new ones."""

import copyreg
import dis
import functools
import hashlib
import importlib.machinery
import inspect
import sys
import types
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

import numpy as np

from ..._bots.built_in import BuiltInBot
from ..._classwork.own_code import is_own_file
from ..._planning.evaluator import Evaluator
from .generators import GENERATORS

_PLAIN = (str, bytes, int, float, complex, type(None), range)


def code_digest(root: object) -> str:
    """Of an object, and of all the user's own code and data that it refers to."""
    digest = hashlib.blake2b(digest_size=6)
    for text in _Walk(root).texts():
        digest.update(text.encode(errors="replace") + b"\0")
    return digest.hexdigest()


class _Walk:
    def __init__(self, root: object) -> None:
        self._root = root
        # An installed package counts as the user's if the bot comes from it.
        self._package = _package_of(root).removeprefix("fivetowers")

    def texts(self) -> Iterator[str]:
        waiting, seen = [self._root], {}
        while waiting:
            thing = waiting.pop()
            if isinstance(thing, _PLAIN):
                yield repr(thing)
            elif type(thing) is tuple or id(thing) not in seen:  # equal tuples may be one, or not
                seen[id(thing)] = thing  # kept alive, so that its id is not used again
                parts = list(self._parts(thing))
                yield f"{type(thing).__name__} of {len(parts)}"
                waiting += parts

    def _parts(self, thing: Any) -> Iterable[object]:
        match thing:
            case list() | tuple():
                return thing
            case set() | frozenset():
                return sorted(map(code_digest, thing))
            case dict() | types.MappingProxyType():
                return thing.items()
            case functools.partial():
                return thing.func, thing.args, thing.keywords
            case types.MethodType():
                return thing.__func__, thing.__self__
            case property():
                return [thing.fget]
            case functools.cached_property():
                return [thing.func]
            case BuiltInBot():
                own = thing.evaluator if "evaluator" in thing.options else None
                return repr(thing), thing.options.get("model", own)
            case Evaluator():
                return [thing.source]
            case types.CodeType():
                return thing.co_code, thing.co_names, thing.co_consts
            case types.ModuleType():
                return [thing.__name__]
            case types.FunctionType() if self._is_own(thing):
                return self._parts_of_function(thing)
            case type() if self._is_own(thing):
                members = filter(_is_written, vars(thing).items())
                return [thing.__bases__, *members, _compiled_module(thing)]
            case _ if hasattr(type(thing), "__get__") and hasattr(thing, "__wrapped__"):
                return [thing.__wrapped__]  # a static method, a cache or another decorator
            case _ if isinstance(thing, type) or inspect.isroutine(thing):
                return [getattr(thing, "__qualname__", ""), _compiled_module(thing)]
            case _ if isinstance(thing, GENERATORS):  # unseeded, it would differ in each run
                return []
            case np.ndarray() if not thing.dtype.hasobject:
                return str(thing.dtype), thing.shape, hashlib.blake2b(thing.tobytes()).digest()
            case _ if (torch := sys.modules.get("torch")) and torch.is_tensor(thing):
                return _parts_of_tensor(thing.detach().cpu())
            case _ if self._is_own(type(thing)):
                return type(thing), object.__getstate__(thing)
        return _pickled_parts(thing)

    def _parts_of_function(self, function: types.FunctionType) -> Iterator[object]:
        yield from (function.__code__, function.__defaults__, function.__kwdefaults__)
        steps = list(_instructions(function.__code__))
        names = sorted({step.argval for step in steps if step.opcode in dis.hasname})
        used = {step.argval for step in steps if step.opname in ("LOAD_GLOBAL", "LOAD_NAME")}
        values = _values(function.__globals__, sorted(used))
        for cell in function.__closure__ or ():
            if cell != types.CellType():  # not empty
                values.append(cell.cell_contents)
        modules = []
        for value in values:  # which grows, for `package.module.function`
            yield value
            if isinstance(value, types.ModuleType) and self._is_own(value) and value not in modules:
                modules.append(value)
                values += _values(vars(value), names)
        yield from (_own_source(step.argval) for step in steps if step.opname == "IMPORT_NAME")

    def _is_own(self, thing: Any) -> bool:
        package = _package_of(thing)
        if package == self._package:
            return True
        if isinstance(thing, types.FunctionType):
            return is_own_file(thing.__code__.co_filename)
        if package in sys.stdlib_module_names:
            return False
        return is_own_file(getattr(sys.modules.get(package), "__file__", None) or package)


def _pickled_parts(thing: Any) -> list[object]:
    """A library's object may hold the user's code, which a pickle would only name."""
    reduce = copyreg.dispatch_table.get(type(thing), lambda each: each.__reduce_ex__(4))
    try:
        recipe = reduce(thing)
    except Exception:  # a lock, a file or a compiled model: each library has its own error
        return [thing.state_dict()] if hasattr(type(thing), "state_dict") else []
    if isinstance(recipe, str):
        return [recipe]
    return [list(part) if isinstance(part, Iterator) else part for part in recipe]


def _parts_of_tensor(tensor: Any) -> list[object]:
    """Its pickle holds its address. NumPy lacks some of its types, but has their bytes."""
    plain = tensor.dequantize() if tensor.is_quantized else tensor.to_dense()
    content = plain.reshape(-1).contiguous().view(sys.modules["torch"].uint8)
    return [str(tensor.dtype), tuple(tensor.shape), content.numpy()]


def _package_of(thing: object) -> str:
    if isinstance(thing, functools.partial):
        return _package_of(thing.func)
    name = getattr(thing, "__name__" if isinstance(thing, types.ModuleType) else "__module__", "")
    return str(name).partition(".")[0]


def _compiled_module(thing: object) -> bytes:
    """The file of the user's own extension that defines it, if one does."""
    file = getattr(sys.modules.get(getattr(thing, "__module__", "")), "__file__", None) or ""
    is_compiled = file.endswith(tuple(importlib.machinery.EXTENSION_SUFFIXES))
    return Path(file).read_bytes() if is_compiled and is_own_file(file) else b""


def _is_written(member: tuple[str, object]) -> bool:
    """Python adds members of its own to a class, and some of them come and go."""
    name, value = member
    is_added = name.startswith(("__", "_abc_"))
    return not is_added or (isinstance(value, types.FunctionType) and "annotate" not in name)


def _instructions(code: types.CodeType) -> Iterator[dis.Instruction]:
    yield from dis.get_instructions(code)
    for constant in code.co_consts:
        if isinstance(constant, types.CodeType):
            yield from _instructions(constant)


def _values(namespace: Mapping[str, object], names: Iterable[str]) -> list[Any]:
    return [namespace[name] for name in names if name in namespace]


def _own_source(module: str) -> bytes:
    """Of a module that is imported inside a function, and so may not have been run yet."""
    spec = importlib.machinery.PathFinder.find_spec(module.partition(".")[0])
    is_own = spec and spec.origin and is_own_file(spec.origin)
    return Path(spec.origin).read_bytes() if spec and spec.origin and is_own else b""
