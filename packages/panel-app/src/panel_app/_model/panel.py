"""All that a face shows and does: the queue, the live sessions and the settings."""

import contextlib
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from hook_core.config import Config, load_config, set_config
from hook_core.display import one_line
from hook_core.environment import Environment
from hook_core.files import FileError
from hook_core.log import log_error
from hook_core.overview import Overview, Summary
from panel_app._model.card import locate, make_card
from panel_app._model.queue import Entry, Queue
from panel_app._model.wording import SessionLine, session_line
from panel_app._scope import CHOICES, is_chosen, toggled
from panel_app._wire.messages import Request
from panel_app._wire.presence import lock_path

_SECONDS_BETWEEN_LOOKS = 0.7


@dataclass(frozen=True, slots=True)
class Scope:
    """The "Ask about in" row."""

    folder: Path
    name: str
    chosen: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Surroundings:
    """What the panel reads from disk."""

    config: Config
    sessions: tuple[SessionLine, ...] = ()
    in_terminal: frozenset[str] = frozenset()
    """The prompts that wait with no card."""
    scope: Scope | None = None
    summoned: float = 0
    """When `panel-app` was last started, which asks a running panel to show itself."""
    minute: int = 0
    """Makes a face redraw the ages of recent decisions."""


class Panel:
    def __init__(self, env: Environment) -> None:
        self.env = env
        self.on_change: Callable[[], None] = lambda: None
        """Set by the face. It is called from any thread, and must not block."""
        self.queue = Queue(lambda: self.on_change())
        self.surroundings = Surroundings(load_config(env))
        self._overview = Overview(env)
        self._summaries: list[Summary] = []
        self._last_project = self._failure = ""
        self._lock = threading.Lock()
        self._closed = threading.Event()

    @property
    def problem(self) -> str:
        return one_line(self._failure or next(iter(self.surroundings.config.problems), ""), 300)

    def admit(self, request: Request, wake: Callable[[], None] = lambda: None) -> Entry | None:
        entry = Entry(request, make_card(request, self.env.home), wake, note=request.note)
        return entry if self.queue.add(entry) else None

    def set_switch(self, key: str, on: bool) -> None:
        self._store(key, on)

    def toggle_scope(self, scope: Scope, choice: str) -> None:
        intercept = load_config(self.env, scope.folder).intercept
        self._store("intercept", toggled(intercept, choice), scope.folder)

    def watch(self) -> None:
        """Follow the ledgers and the settings until `close`. For a thread of its own."""
        while not self._closed.is_set():
            try:
                self._summaries = self._overview.read()
                self.refresh()
            except Exception as error:
                log_error(self.env, "the panel could not read the sessions", error)
            self._closed.wait(_SECONDS_BETWEEN_LOOKS)

    def close(self) -> None:
        self._closed.set()

    def refresh(self) -> None:
        """Read the settings again, for the project that is now in focus."""
        with self._lock:
            before, self.surroundings = self.surroundings, self._look()
            if before.config != self.surroundings.config:
                self._failure = ""  # The file has been mended, or another project is in focus.
        if before != self.surroundings:
            self.on_change()

    def _look(self) -> Surroundings:
        view, summaries, now = self.queue.view(), self._summaries, time.time()
        if view.focused:
            self._last_project = view.focused.request.project or view.focused.request.cwd
        project = self._last_project or next((s.project for s in summaries if s.project), "")
        config, scope = self._settings(project)
        lock = lock_path(self.env)
        return Surroundings(
            config,
            tuple(session_line(summary, self.env.home) for summary in summaries),
            frozenset(w.request for s in summaries for w in s.waiting if not w.has_card),
            scope,
            lock.stat().st_mtime if lock.exists() else 0,
            int(now // 60) if view.recent else 0,
        )

    def _settings(self, project: str) -> tuple[Config, Scope | None]:
        if (folder := Path(project)).is_absolute():
            with contextlib.suppress(OSError):  # A caller may name a folder that is closed to us.
                config = load_config(self.env, folder)
                chosen = tuple(choice for choice in CHOICES if is_chosen(config.intercept, choice))
                return config, Scope(folder, locate(project, project, self.env.home)[0], chosen)
        return load_config(self.env), None

    def _store(self, key: str, value: object, project: Path | None = None) -> None:
        failure = ""
        try:
            set_config(self.env, key, value, project)
        except FileError as error:
            failure = f"Not saved. {error}"
        self.refresh()
        self._failure = failure
        self.on_change()
