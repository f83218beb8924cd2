"""A widget's JavaScript and CSS, each gathered from `static/` into the one text anywidget takes."""

import json
import re
from pathlib import Path
from urllib.parse import quote

from .._drawing.position import SUIT_LOOKS

_STATIC = Path(__file__).with_name("static")
_STYLE_IMPORT = re.compile(r'^@import "([\w./]+\.css)";\n', re.MULTILINE)
_ART_LINK = re.compile(r'url\("(?:\.\./)?(art/[\w-]+\.svg)"\)')


def script(name: str) -> str:
    """The module `name`: `loader.js`, with the text of every module for it to import.

    Only `render` waits for them, since anywidget gives a module just two seconds to load.
    """
    paths = sorted(_STATIC.rglob("*.js"))
    sources = {path.relative_to(_STATIC).as_posix(): _read(path) for path in paths}
    loader = sources.pop("loader.js")
    imported = f"importFrom({json.dumps(sources)}, {json.dumps(name)})"
    render = "async (context) => (await widget).default.render(context)"
    return f"{loader}\nconst widget = {imported};\nexport default {{ render: {render} }};\n"


def stylesheet(name: str) -> str:
    """A style sheet and all that it imports, with the suits' colours and the art inlined."""
    suits = "".join(
        f".ft-{suit} {{ --suit: {look.colour}; --suit-dark: {look.dark};"
        f" --suit-pale: {look.pale}; --suit-icon: {_data_url(_icon(look.icon))};"
        + "".join(f' --{part}: url("art/{suit}-{part}.svg");' for part in ("scene", "wall", "roof"))
        + " }\n"
        for suit, look in SUIT_LOOKS.items()
    )
    text = suits + _with_imports(_STATIC / name, set())
    return _ART_LINK.sub(lambda link: _data_url(_read(_STATIC / link[1])), text)


def _with_imports(path: Path, included: set[Path]) -> str:
    if (path := path.resolve()) in included:
        return ""
    included.add(path)
    return _STYLE_IMPORT.sub(lambda at: _with_imports(path.parent / at[1], included), _read(path))


def _read(path: Path) -> str:
    return path.read_text(encoding="utf-8")


def _icon(path: str) -> str:
    return (
        '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 24 24">'
        f'<path fill-rule="evenodd" d="{path}"/></svg>'
    )


def _data_url(svg: str) -> str:
    return f'url("data:image/svg+xml,{quote(svg, safe=" =:/,")}")'
