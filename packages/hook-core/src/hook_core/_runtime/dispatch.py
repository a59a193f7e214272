"""Running an event's handlers. The resident and the hook's own process both come through here."""

import contextlib
import functools
import pkgutil
import re
from collections.abc import Iterator
from dataclasses import dataclass

import orjson

from hook_core._claude.settings import SettingsFile, launch_of, local_file, read_settings
from hook_core._handlers import arranged
from hook_core._runtime.entries import Entry, packages_in, registered_in
from hook_core._runtime.protocol import parse_event, render
from hook_core._runtime.request import Route
from hook_core.environment import Environment
from hook_core.hooks import Event, Handler, Package, Reply
from hook_core.log import log_error

_OWN_SLASH_COMMAND = re.compile(r"\s*/claudenext:")
"""A prompt such as `/claudenext:status`. A hook answers it, so it begins no turn and ends none."""
_loaded: dict[str, Package] = {}


@dataclass(frozen=True, slots=True)
class Output:
    """What the hook's process prints, and the text with which it wakes the session."""

    stdout: bytes = b""
    wake: str = ""


@dataclass(frozen=True, slots=True)
class Job:
    """One event, with the handlers to run for it and the name of each one's package."""

    event: Event
    handlers: tuple[tuple[str, Handler], ...]
    notice: str = ""

    def waits(self) -> bool:
        return any(handler.waits and handler.waits(self.event) for _, handler in self.handlers)

    def run_meanwhile(self) -> None:
        for name, handler in self.handlers:
            if handler.meanwhile:
                with _logged(self.event.env, f"{name} failed ahead of {self.event.name}"):
                    handler.meanwhile(self.event)

    def run(self) -> Output:
        replies = [Reply(notice=self.notice)] if self.notice else []
        for name, handler in self.handlers:
            with _logged(self.event.env, f"{name} failed on {self.event.name}"):
                if reply := handler.run(self.event):
                    replies.append(reply)
                    if reply.decision == "deny" and not reply.until_person_allows:
                        break  # Nothing can overturn it, and the call will not run.
        output = render(self.event.name, replies)
        stdout = orjson.dumps(output) + b"\n" if output else b""
        return Output(stdout, "\n".join(reply.wake for reply in replies if reply.wake))


def load_package(reference: str) -> Package:
    if reference not in _loaded:
        _loaded[reference] = pkgutil.resolve_name(reference)
    return _loaded[reference]


def prepare(env: Environment, route: Route, payload: bytes) -> Job | None:
    """None when `payload` is not one of the route's event."""
    event = parse_event(payload, env, route.event)
    if event is None:
        return None
    if _OWN_SLASH_COMMAND.match(event.prompt):
        return Job(event, (), route.notice)
    env = event.env
    elsewhere = _run_elsewhere(env, route)
    handlers: list[tuple[str, Handler]] = []
    for name, reference in route.packages:
        if name not in elsewhere:
            with _logged(env, f"{name} could not be loaded"):
                handlers += [(name, h) for h in load_package(reference).handlers if _fits(h, route)]
    own = set(route.names) - elsewhere
    if own and not route.background:
        handlers = arranged(route.event, handlers, own, lambda: elsewhere | _run_beside(env, route))
    return Job(event, tuple(handlers), route.notice)


def _fits(handler: Handler, route: Route) -> bool:
    return (handler.event, handler.background) == (route.event, route.background)


def _run_elsewhere(env: Environment, route: Route) -> set[str]:
    """The packages that this entry leaves to another.

    Claude Code runs the entries of every source that it loads. So a project's stands back for the
    user's, and the plugin's for both.
    """
    if not (route.project or route.plugin):
        return set()
    files = [_user_settings(env)]
    if route.plugin:
        files.append(_local_settings(env))
    ours = {file: entries for file in files if file and (entries := _entries_in(file))}
    if not ours:
        return set()
    loaded = launch_of(env).scopes
    running = (entry for file in ours if file.scope in loaded for entry in ours[file])
    return set(packages_in(entry for entry in running if entry.place.exists()))


def _run_beside(env: Environment, route: Route) -> set[str]:
    """The packages that other environments run for this event, from the same settings file."""
    if route.plugin:
        return set()
    file = _local_settings(env) if route.project else _user_settings(env)
    same_event = (e for e in _entries_in(file) if e.route.event == route.event)
    running = (e for e in same_event if not e.route.background and e.place.exists())
    return set(packages_in(running)) - set(route.names)


def _user_settings(env: Environment) -> SettingsFile | None:
    return read_settings(env.config_dir / "settings.json", "user")


def _local_settings(env: Environment) -> SettingsFile | None:
    return read_settings(local_file(env), "local")


@functools.lru_cache(maxsize=16)
def _entries_in(file: SettingsFile | None) -> list[Entry]:
    """There are none in a faulty file, since Claude Code drops all of it."""
    return registered_in(file.content) if file and not file.fault else []


@contextlib.contextmanager
def _logged(env: Environment, what: str) -> Iterator[None]:
    try:
        yield
    except (Exception, SystemExit) as error:
        log_error(env, what, error)
