"""Every name, parameter and flag of each release is still there.

`surface.json` lists each name's parameters in order, and marks keywords and flags with a star.
"""

import dataclasses
import inspect
import json
import pkgutil
import re
from inspect import Parameter

import pytest
from releases import RELEASES

import fivetowers as ft
from fivetowers._cli import main

COMMANDS, NAMES = [], []
for release in RELEASES:
    for name, listed in json.loads((release / "surface.json").read_text("utf-8")).items():
        case = pytest.param(name, listed, id=f"{release.name}-{name}")
        (COMMANDS if " " in name else NAMES).append(case)


def find(name):
    if ".openspiel" in name:
        pytest.importorskip("pyspiel")
    if ".pettingzoo" in name:
        pytest.importorskip("pettingzoo")
    return pkgutil.resolve_name(name)


def is_field(name):
    """A dataclass's field is no attribute of its class."""
    owner, _, field = name.rpartition(".")
    fields = dataclasses.fields(find(owner)) if dataclasses.is_dataclass(find(owner)) else ()
    return field in [each.name for each in fields]


def is_public(parameter):
    return parameter.name != "self" and not parameter.name.startswith("_")


@pytest.mark.parametrize(("name", "listed"), NAMES)
def test_a_name_can_be_used_as_before(name, listed):
    positional = [each for each in listed if not each.startswith("*")]
    keywords = [each[1:] for each in listed if each.startswith("*")]
    if name.count(".") == 1:
        assert name.removeprefix("fivetowers.") in ft.__all__
    if is_field(name):
        return
    found = find(name)
    if not listed and not inspect.isroutine(found):
        return  # a property, or a class that users do not make
    parameters = [p for p in inspect.signature(found).parameters.values() if is_public(p)]
    in_order = [p.name for p in parameters if p.kind <= Parameter.POSITIONAL_OR_KEYWORD]
    by_name = [p.name for p in parameters if p.kind is Parameter.KEYWORD_ONLY] + in_order
    required = [p.name for p in parameters if p.default is p.empty and p.name in by_name]
    assert in_order[: len(positional)] == positional
    assert set(required) <= {*positional, *keywords} <= set(by_name)


@pytest.mark.parametrize(("command", "listed"), COMMANDS)
def test_a_command_has_its_flags(command, listed, capsys):
    with pytest.raises(SystemExit, match=r"^0$"):
        main([*command.split()[1:], "--help"])
    # `play` hands flags on to JupyterLab, and names them in a sentence.
    where = "" if command.endswith("play") else r"^  (?:-\w, )?"
    flags = re.findall(rf"{where}(--[\w-]+)", capsys.readouterr().out, re.MULTILINE)
    assert {flag[1:] for flag in listed} <= set(flags)
