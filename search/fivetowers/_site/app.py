"""The page's shell. Its worker passes on each message, and calls `work` between them."""

import json
import time
from collections import deque
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

from .._play.common.jobs import SECONDS_A_VIEW, Job
from .._play.common.presenter import failure, sentence
from .._play.study.study import Study
from .links import read_link
from .mirror import Mirror
from .opening import Screen
from .screens import NAMES, Screens
from .sharing import file_of, links_to


class App:
    """It answers by `post(news, view)`. All that passes is JSON, as `messages.ts` describes it."""

    def __init__(self, folder: str, post: Callable[[str, str], object], start: str) -> None:
        given = json.loads(start)
        self._mirror, self._post = Mirror(Path(folder)), post
        for file in given["files"]:
            self._mirror.restore(file)
        place = given["place"] or {}
        self._screens = Screens(Path(folder), place.get("bookmarks", {}))
        self._jobs: dict[str, deque[Job]] = {name: deque() for name in NAMES.values()}
        self._shown: Screen | None = None
        self._edition = 0  # of the screen, so that a click on one does not reach the next
        self._linked: Screen | None = None
        self._publish(self._attempt(lambda: self._arrive(given["link"], place)))

    def receive(self, text: str) -> None:
        message = json.loads(text)
        if message["do"] == "stored":
            self._mirror.restore(message["file"])
        else:
            self._publish(self._attempt(lambda: self._act(message)))

    def work(self) -> float | None:
        """Run a slice for the screen that is shown. Returns the seconds until the next is due."""
        jobs = self._jobs[self._screens.name]
        if job := next((each for each in jobs if not each.delay), None):
            jobs.remove(job)
            was_cancelled = job.is_over
            if job.step():
                jobs.append(job)
            is_due = job.is_over or time.monotonic() - self._published > SECONDS_A_VIEW
            if is_due and not was_cancelled:
                self._publish({})
        return min((each.delay for each in self._jobs[self._screens.name]), default=None)

    def _arrive(self, query: str, place: Mapping[str, Any]) -> None:
        try:
            if link := read_link(query):
                self._screens.follow(link)
                self._linked = self._screens.shown
        except ValueError as error:
            raise ValueError(f"this link cannot be opened: {error}") from None
        if not link and place.get("screen") in NAMES.values():
            self._screens.show(place["screen"])

    def _act(self, message: Mapping[str, Any]) -> dict[str, object] | None:
        screens = self._screens
        match message:
            case {"do": "event", "event": dict(event), "edition": self._edition}:
                file = screens.shown.handle(event)
                return {"file": file._asdict()} if file else None
            case {"do": "show", "screen": str(name)}:
                screens.show(name)
            case {"do": "open", "name": str(name), "bytes": list(content)}:
                try:
                    screens.open_file(bytes(content))
                except ValueError as error:
                    raise ValueError(
                        f"“{name}” is not a saved game that can be opened ({error})"
                    ) from None
            case {"do": "share"}:
                return {"links": links_to(screens.shown)}
            case {"do": "download"}:
                return {"file": file_of(screens.shown)._asdict()}
        return None

    def _attempt(self, deed: Callable[[], dict[str, object] | None]) -> dict[str, object]:
        try:
            return deed() or {}
        except (ValueError, OSError) as error:
            return {"notice": sentence(str(error))}

    def _publish(self, news: dict[str, object]) -> None:
        """Save the games, and post the view with the files that the browser must store first."""
        screens = self._screens
        try:
            view = screens.shown.view()
        except Exception as error:  # such as weights that are wanted offline
            news["notice"] = f"{failure('Showing that game', error)} Your saved games are safe."
            screens.start_afresh()
            view = screens.shown.view()
        screens.save()
        if (screen := screens.shown) is not self._shown:
            self._shown, self._edition = screen, self._edition + 1
        self._jobs[screens.name].extend(screen.jobs.take())
        keeps_link = screen is self._linked and isinstance(screen, Study)  # which has no bookmark
        news |= {
            "edition": self._edition,
            "place": {"screen": screens.name, "bookmarks": screens.bookmarks},
            "keepsLink": keeps_link,
            "files": self._mirror.changes(),
        }
        self._post(json.dumps(news), view.to_json())
        self._published = time.monotonic()
