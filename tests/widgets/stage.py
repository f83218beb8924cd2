"""A widget on a plain page with a touch screen. Its presenter runs here, on the test's thread."""

from contextlib import contextmanager
from pathlib import Path

from jupyter_lab import blank_page
from play_driver import Driver

from fivetowers._widgets import assets

WINDOWS = {360: 640, 390: 750, 820: 1100}  # heights by width, less a browser's own bars
LEAST_PIXELS = {"leastTarget": 24, "leastText": 10, "leastNumber": 11, "leastFace": 52}
AUDIT = Path(__file__).with_name("layout_audit.js").read_text().rstrip().removesuffix(";")
# There is more of the page above the widget and below it.
_PAGE = '<!doctype html><body style="margin: 0; padding: 2000px 0"><main></main>'
_LOAD = """async source => {
    const address = URL.createObjectURL(new Blob([source], { type: "text/javascript" }));
    window.widget = (await import(address)).default;
}"""
_MOUNT = """async view => {
    window.unmount?.();
    const [el, listeners] = [document.querySelector("main"), {}];
    window.outbox = [];
    window.receive = next => { view = next; listeners["change:_view"](); };
    const model = {
        get: () => JSON.parse(view),
        on: (name, listener) => (listeners[name] = listener),
        off() {},
        send: message => message.do === "drop-picture" || outbox.push(message),
    };
    el.replaceChildren();
    window.unmount = await widget.render({ model, el });
    el.scrollIntoView();
}"""
# Leaves only a sliver of the widget's "top" or "foot" in the window.
_SCROLL_AWAY = """edge => {
    const { top, bottom } = document.querySelector(".ft-root").getBoundingClientRect();
    scrollBy(0, edge === "top" ? top - innerHeight + 50 : bottom - 50);
}"""
_IS_IN_VIEW = """element => {
    const { left, right, top, bottom } = element.getBoundingClientRect();
    const isShown = y => element.contains(document.elementFromPoint((left + right) / 2, y));
    return isShown(top + 2) && isShown(bottom - 2);
}"""


@contextmanager
def open_stage():
    with blank_page(touch=True) as page:
        yield Stage(page)


class Stage:
    def __init__(self, page):
        self.page, self.root = page, page.locator(".ft-root")
        self.errors = []
        self.scrolls_to = None  # an edge of the widget, to which the page moves before each tap
        page.on("pageerror", lambda error: self.errors.append(error))
        page.set_content(_PAGE)
        page.add_style_tag(content=assets.stylesheet("widget.css"))
        page.evaluate(_LOAD, assets.script("widget.js"))

    def resize(self, width):
        self.page.set_viewport_size({"width": width, "height": WINDOWS[width]})

    def show(self, presenter):
        self.driver = Driver(presenter)
        self.driver.work()
        self.page.evaluate(_MOUNT, self.driver.view.to_json())

    def button(self, name):
        return self.root.locator(".ft-felt:not([inert]), .ft-dialog").get_by_role(
            "button", name=name, exact=True
        )

    def tap(self, *targets):
        """Each is a locator or a button's name. The menu is opened if the button is in it."""
        for target in targets:
            if isinstance(target, str):
                target = self.button(target).first
                if not target.count():
                    self.button("Menu").tap()
            if self.scrolls_to:
                self.page.evaluate(_SCROLL_AWAY, self.scrolls_to)
                target.evaluate("it => { it.focus({ preventScroll: true }); it.click(); }")
            else:
                target.tap()
            self.answer()

    def fill(self, label, text):
        self.root.get_by_label(label, exact=True).fill(text)
        self.answer()

    def answer(self):
        """Pass the page's messages to the presenter, and its view back once its jobs are done."""
        if messages := self.page.evaluate("outbox.splice(0)"):
            for message in messages:
                self.driver.presenter.handle(message)
            self.driver.work()
            self.page.evaluate("view => receive(view)", self.driver.view.to_json())

    @contextmanager
    def styled(self, style):
        tag = self.page.add_style_tag(content=style)
        try:
            yield
        finally:
            tag.evaluate("tag => tag.remove()")

    def faults(self):
        return self.root.evaluate(AUDIT, LEAST_PIXELS)

    def is_in_view(self, selector):
        """Whether it is in the window from top to bottom, with nothing over it."""
        return self.root.locator(selector).last.evaluate(_IS_IN_VIEW)
