"""The panel without a face: the queue, the sessions, the settings and the cursor among them."""

import contextlib
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path

from hook_core.config import Config, load_config
from hook_core.display import one_line
from hook_core.environment import Environment
from hook_core.files import FileError
from hook_core.log import log_error
from hook_core.overview import Summary
from panel_app._model.card import make_card
from panel_app._model.entry import Entry
from panel_app._model.message import Message
from panel_app._model.queue import Queue
from panel_app._model.sessions import CannotGo, ReportLine, SessionLine, Sessions
from panel_app._model.settings import Switch, SwitchGroup, flip, settings_page
from panel_app._model.tones import Tag, Tone
from panel_app._model.view import Cursor, View, headline, recent_line
from panel_app._wire.messages import Request
from panel_app._wire.presence import lock_path

_SECONDS_BETWEEN_LOOKS = 1.0
_SECONDS_OF_NOTICE = 8
_SECONDS_TO_LEAVE_LIST = 10
"""After so long without a key, a new card takes the keys back from the list of sessions."""


@dataclass(frozen=True, slots=True)
class Surroundings:
    """What the panel has last read from disk."""

    config: Config
    sessions: tuple[SessionLine, ...] | None = None
    """None before the first look, and when the last one failed."""
    report: tuple[ReportLine, ...] = ()
    settings: tuple[SwitchGroup, ...] = ()
    summoned: float = 0
    """When `panel-app` was last started, which asks a running panel to show itself."""
    minute: int = 0
    """Its change makes a face redraw the ages."""


class Panel:
    """A face draws `view()`, and turns keys and clicks into calls of the other methods."""

    def __init__(self, env: Environment) -> None:
        self.env = env
        self.on_change: Callable[[], None] = lambda: None
        """Set by the face. It is called from any thread, and must not block."""
        self.on_leave: Callable[[], None] = lambda: None
        """Set by the face. It is called from any thread once a terminal has been brought up."""
        self.on_news: Callable[[Message], None] = lambda _: None
        """Set by the face, which shows a notification. It is called from any thread."""
        self.queue = Queue(lambda: self.on_change())
        self.surroundings = Surroundings(load_config(env), summoned=self._summoned())
        self._sessions = Sessions(env)
        self._cursor = Cursor()
        self._moved_at = 0.0
        self._last_project = ""
        self._notice: Tag | None = None
        self._notice_until = 0.0
        self._lock = threading.RLock()
        self._closed = threading.Event()

    @property
    def summaries(self) -> list[Summary]:
        """The sessions at the last look."""
        return self._sessions.summaries

    def view(self) -> View:
        around, queue, cursor = self.surroundings, self.queue.view(), self._cursor
        now = time.time()
        return View(
            headline=headline(queue, around.sessions),
            queue=queue,
            sessions=around.sessions or (),
            cursor=cursor,
            report=around.report if cursor.opened else (),
            settings=around.settings if cursor.switch is not None else (),
            recent=tuple(recent_line(decision, now) for decision in queue.recent),
            notice=self._notice or _first_problem(around.config),
        )

    def admit(
        self,
        request: Request,
        wake: Callable[[], None] = lambda: None,
        *,
        awaits_note: bool = False,
        awaits_hook: bool = False,
    ) -> Entry | None:
        """Make a request's card and queue it. None when its prompt is left to the terminal."""
        card = make_card(request, self.env.home)
        entry = Entry(request, card, wake, awaits_note=awaits_note, awaits_hook=awaits_hook)
        if not self.queue.add(entry):
            return None
        list_is_left_alone = time.monotonic() - self._moved_at > _SECONDS_TO_LEAVE_LIST
        if self._cursor.session and list_is_left_alone:
            self.select("")
        return entry

    def step(self, step: int) -> None:
        """Move down or up, in the settings, the sessions or the cards."""
        view = self.view()
        on_last_card = view.queue.position >= len(view.queue.entries) - 1
        if view.settings:
            self._move(switch=((view.cursor.switch or 0) + step) % len(view.switches))
        elif view.selected:
            # No arrow leads back to a card, where an Enter meant for a report would allow a call.
            position = view.sessions.index(view.selected) + step
            self.select(view.sessions[position % len(view.sessions)].id)
        elif view.sessions and (not view.card or (on_last_card and step > 0)):
            self.select(view.sessions[0].id)
        else:
            self.move_among_cards(step)

    def focus(self, entry: Entry) -> None:
        self.queue.focus(entry)
        self.select("")

    def move_among_cards(self, step: int) -> None:
        self.queue.move(step)
        self.select("")

    def select(self, session_id: str) -> None:
        """Give the keys to a session's row, or with no id to the card in focus."""
        leaves_the_list = self._cursor.session and not session_id
        if leaves_the_list and (entry := self.queue.view().focused):
            self.queue.mark_shown(entry)
        self._move(session=session_id)

    def toggle_list(self) -> None:
        """Go from the cards to the first session, or back."""
        sessions = self.surroundings.sessions
        self.select(sessions[0].id if sessions and not self._cursor.session else "")

    def toggle_report(self, session_id: str) -> None:
        opened = "" if self._cursor.opened == session_id else session_id
        self._move(session=session_id, opened=opened)
        self.refresh()

    def toggle_settings(self) -> None:
        self.refresh()  # To note the project that is in focus, which the page then keeps.
        self._move(switch=0 if self._cursor.switch is None else None)
        self.refresh()

    def rewind(self) -> None:
        """Go back to the card in focus, as for a window that has just been opened."""
        self.select("")
        self._move(opened="", switch=None)

    def flip(self, switch: Switch) -> None:
        try:
            flip(self.env, switch)
        except FileError as error:
            self.tell(f"Not saved. {error}", "bad")
        self.refresh()

    def mark_seen(self, session_id: str) -> None:
        self._sessions.mark_seen(session_id)
        self.refresh()

    def go_to(self, session_id: str) -> None:
        """Bring up a session's terminal. That can take seconds, so it has a thread of its own."""
        threading.Thread(target=self._go_to, args=(session_id,), daemon=True).start()

    def tell(self, text: str, tone: Tone) -> None:
        """Show a notice for a few seconds."""
        self._notice_until = time.monotonic() + _SECONDS_OF_NOTICE
        self._notice = Tag(one_line(text, 300), tone)
        self.on_change()

    def watch(self, after_look: Callable[[], None]) -> None:
        """Follow the ledgers and the settings until `close`. For a thread of its own."""
        while not self._closed.wait(_SECONDS_BETWEEN_LOOKS):
            self.refresh()
            after_look()

    def close(self) -> None:
        self._closed.set()

    def refresh(self) -> None:
        """Read the sessions and the settings again."""
        with self._lock:
            before = self.surroundings, self._notice
            self.surroundings = self._look()
            if time.monotonic() > self._notice_until:
                self._notice = None
            changed = before != (self.surroundings, self._notice)
        if self._cursor.session and not self.view().selected:
            self.select("")
        if changed:
            self.on_change()

    def _move(self, **changes: str | int | None) -> None:
        self._cursor = replace(self._cursor, **changes)  # type: ignore[arg-type]
        self._moved_at = time.monotonic()
        self.on_change()

    def _go_to(self, session_id: str) -> None:
        try:
            self.tell(self._sessions.go_to(session_id), "faint")
        except CannotGo as error:
            self.tell(str(error), "warn")
        else:
            self.on_leave()
        self.refresh()

    def _look(self) -> Surroundings:
        cursor = self._cursor
        sessions: tuple[SessionLine, ...] | None = None
        report: tuple[ReportLine, ...] = ()
        try:
            sessions = self._sessions.read()
            report = self._sessions.report(cursor.opened)
        except Exception as error:
            log_error(self.env, "the panel could not read the sessions", error)
        config, project = self._config_in_force(sessions or ())
        return Surroundings(
            config=config,
            sessions=sessions,
            report=report,
            settings=() if cursor.switch is None else settings_page(self.env, project),
            summoned=self._summoned(),
            minute=int(time.time() // 60),
        )

    def _config_in_force(self, sessions: tuple[SessionLine, ...]) -> tuple[Config, Path | None]:
        """The settings, and the project whose file is among them."""
        if self._cursor.switch is None or not self._last_project:  # An open page keeps its project.
            self._last_project = self._project_in_focus(sessions)
        folder = Path(self._last_project)
        if folder.is_absolute():
            with contextlib.suppress(OSError):  # A caller may name a folder that is closed to us.
                return load_config(self.env, folder), folder
        return load_config(self.env), None

    def _project_in_focus(self, sessions: tuple[SessionLine, ...]) -> str:
        for session in sessions:
            if session.id == self._cursor.session:
                return session.folder
        if entry := self.queue.view().focused:
            return entry.request.project or entry.request.cwd
        return self._last_project or next((session.folder for session in sessions), "")

    def _summoned(self) -> float:
        try:
            return lock_path(self.env).stat().st_mtime
        except OSError:
            return 0


def _first_problem(config: Config) -> Tag | None:
    return Tag(one_line(config.problems[0], 300), "bad") if config.problems else None
