"""A presenter on a page of its own, with no notebook around it."""

import json

from fivetowers._play.table.table import Table
from fivetowers._widgets import assets

_RENDER = """async ([source, view]) => {
  const url = URL.createObjectURL(new Blob([source], { type: "text/javascript" }));
  window.sent = [];
  const send = (event) => event.do === "drop-picture" || window.sent.push(event);
  const model = { get: () => view, on() {}, send };
  (await import(url)).default.render({ model, el: document.body });
}"""


def hinted_table(seats, start):
    table = Table(seats, start=start)
    table.handle({"do": "hint"})
    return table


def show(page, presenter, width, dark=False):
    """Draw its view, and give the widget. Clicks are not answered, but kept in `window.sent`."""
    page.set_viewport_size({"width": width, "height": 900})
    page.emulate_media(reduced_motion="reduce")
    page.goto("about:blank")
    body = f'<body style="margin: 0" data-jp-theme-light="{json.dumps(not dark)}">'
    page.set_content(f"<!doctype html><style>{assets.stylesheet('widget.css')}</style>{body}")
    page.evaluate(_RENDER, [assets.script("widget.js"), json.loads(presenter.view().to_json())])
    return page.get_by_role("group", name="5 Towers")
