"""Running a hand-in for its bot, without the statements that only try the bot out."""

import ast
import inspect
import linecache
import types
from collections.abc import Iterator, Sequence
from typing import Any

from .reading import Cell

# Statements that use these are for a person who is watching.
_LIBRARY_TRIALS = {"match", "tournament", "sweep", "suite_loss", "play", "study", "companion"}
_LIBRARY_TRIALS |= {"check", "check_hand_in", "explore", "review", "slider"}
_INTERACTIVE = {"input", "display", "get_ipython", "breakpoint"}
_FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef)
_DEFINITIONS = (*_FUNCTIONS, ast.ClassDef, ast.Import, ast.ImportFrom)


class NotLoaded(Exception):
    """Its message is the whole reason."""


def run_for_bot(cells: Sequence[Cell], module: types.ModuleType, is_notebook: bool) -> Any:
    """Returns the bot: a class, a factory, an object or a spec."""
    parsed = [(cell, cell.parse().body) for cell in cells]
    script = _Script(module, [statement for _, body in parsed for statement in body])
    for cell, body in parsed:
        linecache.cache[cell.name] = (0, None, cell.code.splitlines(keepends=True), cell.name)
        try:
            for statement in body:
                script.run_unless_trial(statement, cell.name)
        except Exception:
            # In Jupyter, the bot would have outlived an error in a later cell.
            if not (is_notebook and script.classes()) or any(map(script.is_needed, body)):
                raise
    return script.bot()


class _Script:
    def __init__(self, module: types.ModuleType, statements: list[ast.stmt]) -> None:
        self._module, self._names = module, vars(module)
        self._needed = _read_by_bots(statements) | {"BOT"}
        self._for_trials = set(_INTERACTIVE)  # and the names that come of trials
        self._last_tried: list[Any] = []
        self._future_flags = 0

    def run_unless_trial(self, statement: ast.stmt, filename: str) -> None:
        is_trial = self._is_trial(statement)
        if is_trial and not isinstance(statement, (ast.ClassDef, ast.Import, ast.ImportFrom)):
            self._for_trials |= _written(statement) - self._needed
            named = [self._names.get(name) for name in _in_order(statement)]
            self._last_tried = list(filter(_is_bot, named)) or self._last_tried
        else:
            self._for_trials -= _written(statement)
        is_kept = isinstance(statement, _DEFINITIONS) or self._makes_a_bot(statement)
        if is_kept or not is_trial or self.is_needed(statement):
            tree = ast.Module([statement], [])
            code = compile(tree, filename, "exec", self._future_flags, dont_inherit=True)
            self._future_flags |= code.co_flags
            exec(code, self._names)

    def is_needed(self, statement: ast.stmt) -> bool:
        return bool(_written(statement) & self._needed)

    def classes(self) -> list[type]:
        """The file's own bots, other than those that it derives another from."""
        own = [
            value
            for value in self._names.values()
            if isinstance(value, type) and value.__module__ == self._module.__name__
        ]
        bots = list(filter(_is_bot, own))
        return [each for each in bots if not any(each in other.__mro__[1:] for other in bots)]

    def bot(self) -> Any:
        if "BOT" in self._names:
            return self._names["BOT"]
        values = list(self._names.values())
        objects = [each for each in values if _is_bot(each) and not isinstance(each, type)]
        if classes := self.classes():
            tried = [each if isinstance(each, type) else type(each) for each in self._last_tried]
            chosen = next((each for each in tried if each in classes), classes[-1])
            made = [each for each in objects if type(each) is chosen]
            return made[-1] if made and _needs_arguments(chosen) else chosen
        if callable(choose := self._names.get("choose")):
            return lambda: types.SimpleNamespace(choose=choose)
        if others := objects or list(filter(_is_bot, values)):
            return others[-1]
        raise NotLoaded("has no bot: it needs a class with a method choose(self, state)")

    def _is_trial(self, statement: ast.stmt) -> bool:
        for node in ast.walk(statement):
            match node:
                case ast.Attribute(value=ast.Name(id=owner), attr=name) if name in _LIBRARY_TRIALS:
                    if getattr(self._names.get(owner), "__name__", "") == "fivetowers":
                        return True
        for name in _read(statement):
            value = self._names.get(name)
            is_ours = str(getattr(value, "__module__", "")).startswith("fivetowers")
            if name in self._for_trials or _is_bot(value) or (is_ours and name in _LIBRARY_TRIALS):
                return True
        return False

    def _makes_a_bot(self, statement: ast.stmt) -> bool:
        """As do `mine = Mine(depth=2)` and `Mine.depth = 2`."""
        match statement:
            case (
                ast.Assign(value=ast.Call(func=ast.Name(id=name)))
                | ast.Assign(targets=[ast.Attribute(value=ast.Name(id=name))])
            ):
                is_ready = not (_read(statement) & self._for_trials) - self._names.keys()
                return is_ready and _is_bot(self._names.get(name))
        return False


def _is_bot(value: object) -> bool:
    if isinstance(value, types.ModuleType) or getattr(value, "_is_protocol", False) is True:
        return False
    if isinstance(value, type):  # whose constructor may say `self.choose = ...`
        codes = [getattr(vars(each).get("__init__"), "__code__", None) for each in value.__mro__]
        if any("choose" in code.co_names for code in codes if code):
            return True
    is_array = str(getattr(value, "__module__", type(value).__module__)).startswith("numpy")
    return not is_array and callable(getattr(value, "choose", None))


def _needs_arguments(kind: type) -> bool:
    return any(
        each.default is each.empty and each.kind not in (each.VAR_POSITIONAL, each.VAR_KEYWORD)
        for name, each in inspect.signature(kind).parameters.items()
        if name not in ("seed", "move_limit")
    )


def _read_by_bots(statements: list[ast.stmt]) -> set[str]:
    """The global names that the classes read, themselves or through functions."""
    functions = {each.name: each for each in statements if isinstance(each, _FUNCTIONS)}
    names = [name for each in statements if isinstance(each, ast.ClassDef) for name in _read(each)]
    names.append("choose")
    for name in names:  # which grows
        if name in functions:
            names += _read(functions.pop(name))
    return set(names)


def _read(node: ast.AST) -> set[str]:
    """The names that it takes from outside."""
    if isinstance(node, ast.Name):
        return {node.id} if isinstance(node.ctx, ast.Load) else set()
    names = {name for child in ast.iter_child_nodes(node) for name in _read(child)}
    if isinstance(node, (*_FUNCTIONS, ast.Lambda)):
        names -= {each.arg for each in ast.walk(node) if isinstance(each, ast.arg)}
        names -= set(_in_order(node, ast.Store))
    return names


def _written(statement: ast.stmt) -> set[str]:
    if isinstance(statement, (*_FUNCTIONS, ast.ClassDef)):
        return {statement.name}
    aliases = [node for node in ast.walk(statement) if isinstance(node, ast.alias)]
    return {*_in_order(statement, ast.Store), *(each.asname or each.name for each in aliases)}


def _in_order(node: ast.AST, use: type[ast.expr_context] = ast.Load) -> Iterator[str]:
    if isinstance(node, ast.Name) and isinstance(node.ctx, use):
        yield node.id
    for child in ast.iter_child_nodes(node):
        yield from _in_order(child, use)
