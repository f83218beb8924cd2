"""The shell of every widget: it passes on events and views, runs the jobs, and has games saved."""

import json
import threading
import time
import weakref
from contextlib import AbstractContextManager
from typing import Any

import anywidget
import traitlets
from IPython.display import DisplayHandle, display

from .._play.common.jobs import SECONDS_A_VIEW, Aside, Job
from .._play.common.presenter import Presenter, View
from .assets import script, stylesheet

_BREATH_SECONDS = 0.0005  # between slices, so that a waiting event gets the lock first
_PICTURE = "image/svg+xml"
# Reopened with no kernel, a widget is an empty output that says "model not found". This hides it.
_DEAD = ".jp-OutputArea-child:has(> .jupyter-widgets):not(:has(> .jupyter-widgets *))"
_NEXT = "+ .jp-OutputArea-child"
_WHEN_DEAD = (
    f"<style>.jp-OutputArea-child:has(.ft-asleep), {_DEAD}:has({_NEXT} {_NEXT} .ft-asleep) "
    "{ display: none !important }"
    f"{_DEAD} {_NEXT} {_NEXT}:has(.ft-asleep) {{ display: flex !important }}"
    ".ft-asleep { display: block !important }</style>"
    '<p class="ft-asleep" style="display: none">This is a picture. Run the cell to use it.</p>'
)

# The screens of a kernel share its cores, so one that starts to search stops the others.
_searching: weakref.WeakSet[Presenter[View]] = weakref.WeakSet()
_searching_lock = threading.Lock()


class Screen(anywidget.AnyWidget):
    _esm = script("widget.js")
    _css = stylesheet("widget.css")
    _view = traitlets.Dict().tag(sync=True)

    def __init__(self, presenter: Presenter[View]) -> None:
        self._presenter, self._lock = presenter, presenter.jobs.lock
        self._still: DisplayHandle | None = None
        self._still_picture = ""
        self._is_open = True
        self._subjects = weakref.WeakValueDictionary[int, threading.Lock]()
        super().__init__()
        self.on_msg(self._receive)
        self._publish()

    def close(self) -> None:
        """Stop its searches and bots, and remove it from the page. Saved games stay."""
        with self._lock:
            was_open, self._is_open = self._is_open, False
            self._presenter.jobs.cancel()
        if was_open:
            self.layout.close()
            super().close()

    def __repr__(self) -> str:
        return repr(self._presenter)

    def _receive(self, _widget: object, event: object, _buffers: object) -> None:
        with self._lock:
            if not self._is_open or not isinstance(event, dict):
                return
            if event.get("do") == "drop-picture":  # where it would show beneath the live widget
                if still := self._still:
                    self._still = None
                    still.update({"text/plain": ""}, raw=True)  # type: ignore[no-untyped-call]
            else:
                if download := self._presenter.handle(event):
                    self.send({"download": download.name, "text": download.text})
                self._publish()

    def _publish(self) -> None:
        """Save the game, show the view, and start the jobs that wait."""
        presenter = self._presenter
        with self._lock:
            if not self._is_open:
                return
            presenter.save()
            self._view = json.loads(presenter.view().to_json())
            self._published = time.monotonic()
            if self._still and presenter.is_worth_a_picture:
                before, self._still_picture = self._still_picture, presenter.picture()
                if before != self._still_picture:
                    self._still.update(self._still_bundle(), raw=True)  # type: ignore[no-untyped-call]
            for job in presenter.jobs.take():
                self._start(job)

    def _start(self, job: Job) -> None:
        if job.kind != "move":
            with _searching_lock:
                for other in set(_searching) - {self._presenter}:
                    other.rest()
                _searching.add(self._presenter)
        name = f"fivetowers-{job.kind}"
        threading.Thread(target=self._run, args=[job], name=name, daemon=True).start()

    def _run(self, job: Job) -> None:
        has_more = True
        while has_more:
            time.sleep(job.delay or _BREATH_SECONDS)
            with self._lock_for(job):
                has_more = job.step()
            if not has_more or time.monotonic() - self._published > SECONDS_A_VIEW:
                self._publish()

    def _lock_for(self, job: Job) -> AbstractContextManager[object]:
        """A bot may still be thinking for a cancelled job when the next one asks it."""
        if not isinstance(job.awaits, Aside):
            return self._lock
        with self._lock:
            return self._subjects.setdefault(id(job.awaits.subject), threading.Lock())

    def _ipython_display_(self) -> None:
        """The widget, and then a picture that the style sheet hides while the widget lives."""
        with self._lock:
            self._still_picture = self._presenter.picture()
            widget, metadata = super()._repr_mimebundle_() or ({}, {})
            display(widget, metadata=metadata, raw=True)  # type: ignore[no-untyped-call]
            name = f"fivetowers-{self.model_id}"
            self._still = display(self._still_bundle(), raw=True, display_id=name)  # type: ignore[no-untyped-call]
            display({"text/html": _WHEN_DEAD}, raw=True)  # type: ignore[no-untyped-call]

    def _repr_mimebundle_(self, **options: Any) -> tuple[dict[str, Any], dict[str, Any]]:
        widget, metadata = super()._repr_mimebundle_(**options) or ({}, {})
        with self._lock:
            return widget | {_PICTURE: self._presenter.picture()}, metadata

    def _still_bundle(self) -> dict[str, str]:
        return {_PICTURE: self._still_picture, "text/plain": "A picture of the view above."}
