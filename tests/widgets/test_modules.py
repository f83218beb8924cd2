"""The scripts are ES modules, in a notebook as they would be on a web page."""

from pathlib import Path

import pytest
from jupyter_lab import blank_page

from fivetowers._play.table.table import Table
from fivetowers._widgets import assets

pytestmark = pytest.mark.browser
STATIC = Path(assets.__file__).with_name("static")


@pytest.fixture(scope="module")
def page():
    """An empty page, beside which lie the files of `static/`. No request leaves the browser."""

    def answer(route):
        name = route.request.url.split("/", 3)[3]
        route.fulfill(path=STATIC / name) if name else route.fulfill(content_type="text/html")

    with blank_page() as page:
        page.route("**/*", answer)
        page.goto("http://127.0.0.1/")
        yield page


def test_a_page_loads_them_as_they_are(page):
    page.evaluate(
        """async view => {
            const widget = (await import("./widget.js")).default;
            const model = { get: () => JSON.parse(view), on() {}, send() {} };
            widget.render({ model, el: document.body });
        }""",
        Table(seed=1).view().to_json(),
    )
    assert page.get_by_role("button", name="Bid 1").is_enabled()


def test_sent_as_text_each_has_its_own_scope_and_runs_once(page):
    sources = {
        "shared.js": "export default [];",
        "a/one.js": 'import seen from "../shared.js";\nconst name = "one"; seen.push(name);',
        "main.js": 'import "./a/one.js";\nimport {\n  default as seen,\n} from "./shared.js";\n'
        'const name = "main"; export const names = [...seen, name];',
    }
    names = page.evaluate(
        """async sources => {
            const { importFrom } = await import("./loader.js");
            return (await importFrom(sources, "main.js")).names;
        }""",
        sources,
    )
    assert names == ["one", "main"]
