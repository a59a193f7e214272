"""Running an event's handlers. The resident and the hook's own process both come through here."""

import contextlib
import pkgutil
from collections.abc import Iterator
from dataclasses import dataclass

import orjson

from hook_core._install.entries import registered_in
from hook_core._runtime.protocol import parse_event, render
from hook_core._runtime.request import Route
from hook_core.environment import Environment
from hook_core.files import FileError, read_json
from hook_core.hooks import Event, Handler, Package, Reply
from hook_core.log import log_error

_loaded: dict[str, Package] = {}


@dataclass(frozen=True, slots=True)
class Output:
    stdout: bytes = b""
    wake: str = ""


@dataclass(frozen=True, slots=True)
class Job:
    event: Event
    handlers: tuple[tuple[str, Handler], ...]

    def waits(self) -> bool:
        return any(handler.waits and handler.waits(self.event) for _, handler in self.handlers)

    def run(self) -> Output:
        replies: list[Reply] = []
        for name, handler in self.handlers:
            with _logged(self.event.env, f"{name} failed on {self.event.name}"):
                if reply := handler.run(self.event):
                    replies.append(reply)
                    if reply.decision == "deny":
                        break  # Nothing can overturn it, and the call will not run.
        output = render(self.event.name, replies)
        stdout = orjson.dumps(output) + b"\n" if output else b""
        return Output(stdout, "\n".join(reply.wake for reply in replies if reply.wake))


def load_package(reference: str) -> Package:
    if reference not in _loaded:
        _loaded[reference] = pkgutil.resolve_name(reference)
    return _loaded[reference]


def prepare(env: Environment, route: Route, payload: bytes) -> Job | None:
    event = parse_event(payload, env, route.event)
    if event is None:
        return None
    elsewhere = _registered_for_user(env) if route.project else set()
    handlers: list[tuple[str, Handler]] = []
    for name, reference in route.packages:
        if name not in elsewhere:
            with _logged(env, f"{name} could not be loaded"):
                handlers += [
                    (name, handler)
                    for handler in load_package(reference).handlers
                    if (handler.event, handler.background) == (route.event, route.background)
                ]
    return Job(event, tuple(handlers))


def _registered_for_user(env: Environment) -> set[str]:
    """Claude Code runs the user's entry as well as the project's, so the project's stands back."""
    try:
        entries = registered_in(read_json(env.config_dir / "settings.json"))
    except FileError:
        return set()
    return {name for entry in entries if entry.place.exists() for name, _ in entry.route.packages}


@contextlib.contextmanager
def _logged(env: Environment, what: str) -> Iterator[None]:
    try:
        yield
    except (Exception, SystemExit) as error:
        log_error(env, what, error)
