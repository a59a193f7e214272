"""`done-gate probe`: running a command in the open, so that its outcome is certain."""

import contextlib
import os
import selectors
import shlex
import signal
import subprocess
import sys
import uuid
from collections.abc import Iterator
from dataclasses import replace

from done_gate._changes.authorship import Writer
from done_gate._commands.session import find_session, project_of
from done_gate._events import Probe
from done_gate._live.tracker import Tracker
from done_gate._probes.line import read_line
from done_gate._probes.outcome import Result, exact_probes
from done_gate._settings import Settings, load_settings
from hook_core.environment import Environment
from hook_core.ledger import Session
from hook_core.log import log_error
from hook_core.records import write
from hook_core.records.core import SessionRow

_KEPT = 24_000
_FORWARDED = (signal.SIGTERM, signal.SIGHUP)


def run_probe(command: list[str], kind: str, wanted: str | None) -> int:
    env = Environment.current()
    session = find_session(env, wanted) or Session.of(env, f"terminal {env.project_dir}")
    project = project_of(session)
    settings = load_settings(project or env.project_dir, env)
    with _never_fatal(env):
        if project is None:
            write(session, SessionRow(state="end", project=str(env.project_dir)))
        _record(env, session, settings, [])
    result = _run(command)
    with _never_fatal(env):
        line = shlex.join(command)
        steps = read_line(line, str(env.cwd), settings.probes)
        probes = exact_probes(line, steps, kind, result, str(env.cwd))
        named = [replace(probe, id=f"probe-{uuid.uuid4().hex}") for probe in probes]
        _record(env, session, settings, named)
    return result.status or 0


@contextlib.contextmanager
def _never_fatal(env: Environment) -> Iterator[None]:
    """The command's status must come through whatever becomes of the record."""
    try:
        yield
    except Exception as error:
        log_error(env, "done-gate probe could not record", error)
        print(f"done-gate: this run was not recorded: {error}", file=sys.stderr)


def _record(env: Environment, session: Session, settings: Settings, probes: list[Probe]) -> None:
    # In a terminal there are no calls to tell who wrote: whatever changed between probes counts.
    in_a_terminal = "CLAUDE_CODE_SESSION_ID" not in os.environ
    writers = [Writer()] if in_a_terminal and not probes else []
    with Tracker.held(env, session, settings) as tracker:
        tracker.record(each.change for each in tracker.changes([env.cwd], writers))
        tracker.record(probes)
        for line in tracker.state.open.values() if probes else ():
            line.exact = True


def _run(command: list[str]) -> Result:
    try:
        child = subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE)
    except OSError as error:
        missing = isinstance(error, FileNotFoundError)
        message = f"done-gate: {command[0]}: {'command not found' if missing else error.strerror}"
        print(message, file=sys.stderr)
        return Result(message, 127 if missing else 126)
    # The terminal sends Ctrl-C to the child too.
    signal.signal(signal.SIGINT, lambda *_: None)
    for number in _FORWARDED:
        signal.signal(number, lambda received, _: child.send_signal(received))
    with child:
        output = _relay(child)
    status = child.returncode if child.returncode >= 0 else 128 - child.returncode
    return Result(output.decode(errors="replace"), status, stopped=child.returncode in (-2, -15))


def _relay(child: subprocess.Popen[bytes]) -> bytearray:
    """Copy both streams as they come. Returns the two ends of what went by."""
    kept = bytearray()
    with selectors.DefaultSelector() as selector:
        for stream, target in ((child.stdout, sys.stdout), (child.stderr, sys.stderr)):
            assert stream
            selector.register(stream, selectors.EVENT_READ, target.fileno())
        # A daemon that the command left behind may hold the pipes open for good.
        while selector.get_map() and ((ready := selector.select(0.2)) or child.poll() is None):
            for key, _ in ready:
                if not (data := os.read(key.fd, 1 << 16)):
                    selector.unregister(key.fileobj)
                kept += data
                del kept[_KEPT:-_KEPT]
                # Behind `| head` the run still goes on to its end, to have an outcome.
                with contextlib.suppress(BrokenPipeError):
                    while data:
                        data = data[os.write(key.data, data) :]
    return kept
