"""Running each installed entry as Claude Code would, in a scratch home and project."""

import os
import statistics
import subprocess
import tempfile
import time
from collections.abc import Iterator, Sequence
from pathlib import Path

import orjson

from hook_core._runtime.entries import Entry
from hook_core._runtime.request import CORE
from hook_core.config import load_config
from hook_core.environment import Environment
from hook_core.files import edit_json
from hook_core.hooks import Finding
from hook_core.log import logged_errors

_DENIED = "claudenext-doctor-sample"
_SECONDS = 30
_TIMED_CALLS = 15
_SLOWEST_RATIO = 4
_REINSTALL = "Install ClaudeNext again, and then run `claudenext install`."


class _Scratch:
    """A home whose settings deny one made-up command, and a project in it."""

    def __init__(self, home: Path, path: str) -> None:
        project = home / "project"
        project.mkdir()
        self.env = Environment(
            {"HOME": str(home), "PATH": path, "CLAUDE_PROJECT_DIR": str(project)}, project
        )
        rules = {"permissions": {"deny": [f"Bash({_DENIED})"]}}
        edit_json(self.env.config_dir / "settings.json", lambda content: content.update(rules))

    def run(self, argv: Sequence[str], event: str) -> subprocess.CompletedProcess[bytes]:
        payload = {
            "session_id": "doctor",
            "hook_event_name": event,
            "cwd": str(self.env.cwd),
            "permission_mode": "default",
            "tool_name": "Bash",
            "tool_input": {"command": _DENIED},
        }
        return subprocess.run(
            argv,
            input=orjson.dumps(payload),
            capture_output=True,
            cwd=self.env.cwd,
            env=self.env.variables,
            timeout=_SECONDS,
        )

    def fault(self, entry: Entry) -> str:
        """What went wrong with one call of `entry`, if anything did."""
        known = len(logged_errors(self.env))
        try:
            done = self.run(entry.argv(), entry.route.event)
        except subprocess.TimeoutExpired:
            return f"no answer in {_SECONDS} s"
        except OSError as error:
            return str(error)
        if done.returncode or done.stderr:
            return done.stderr.decode(errors="replace").strip() or f"exit status {done.returncode}"
        if new := logged_errors(self.env)[known:]:
            return new[-1][1]
        if _decides(entry) and b'"deny"' not in done.stdout:
            return "a denied command was not denied"
        return ""

    def seconds(self, argv: Sequence[str]) -> float:
        started = time.perf_counter()
        self.run(argv, "PreToolUse")
        return time.perf_counter() - started


def diagnose(env: Environment, entries: Sequence[Entry]) -> Iterator[Finding]:
    entries = [entry for entry in entries if entry.place.exists()]
    if not entries:
        return
    # The scratch residents exit by themselves when their sockets go with the folder.
    with tempfile.TemporaryDirectory(prefix="claudenext-doctor-") as home:
        scratch = _Scratch(Path(home), env.variables.get("PATH", os.defpath))
        events: dict[str, list[str]] = {}
        for entry in entries:
            events.setdefault(scratch.fault(entry), []).append(entry.route.event)
        working = events.pop("", [])
        for fault, failing in events.items():
            yield Finding("test calls", "problem", f"{', '.join(failing)}: {fault}", _REINSTALL)
        if not events:
            yield Finding("test calls", "ok", f"all {len(working)} hooks answer as they should")
            if deciding := next(filter(_decides, entries), None):
                yield _speed(env, scratch, deciding)


def _decides(entry: Entry) -> bool:
    return entry.route.event == "PreToolUse" and CORE in entry.route.names


def _speed(env: Environment, scratch: _Scratch, entry: Entry) -> Finding:
    if not load_config(env).resident:
        fix = f'Remove "resident" from {env.state_dir / "config.json"}.'
        return Finding("resident", "note", "switched off, so each call starts Python anew", fix)
    bare = [entry.place.interpreter, "-IS", "-c", "pass"]
    pairs = [(scratch.seconds(entry.argv()), scratch.seconds(bare)) for _ in range(_TIMED_CALLS)]
    call, start = map(statistics.median, zip(*pairs, strict=True))
    detail = f"a call takes {call * 1000:.0f} ms, {call / start:.1f} times a bare start of Python"
    if call / start <= _SLOWEST_RATIO:
        return Finding("resident", "ok", detail)
    fix = "It is not serving calls. See that nothing here forbids Unix sockets or background jobs."
    return Finding("resident", "problem", detail, fix)
