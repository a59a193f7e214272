"""gh-monitor's handlers. Installed entries name `PACKAGE`, so it cannot move.

This module is loaded for every tool call, so the work is imported only when there is some. That
work runs in the hook's own process, where `os.environ` is the client's and holds gh's settings.
"""

import contextlib
import os
import re
from collections.abc import Iterable

from hook_core.environment import Environment
from hook_core.hooks import Event, Finding, Handler, Package, Reply

WATCHER_TIMEOUT = 86400
NOTE_FILE = "monitor.note"
"""In a session's folder: what the watcher, which has no screen, wants the user to read."""

_SHIPPING_WORD = re.compile(r"\bpush\b|\bpr\b.{0,200}?\b(?:create|new|merge)\b|/merge\b", re.DOTALL)
_SHIPPING_TOOL = re.compile(
    r"mcp__.+__(?:(?:create|merge)_pull_request|push_files|create_or_update_file|delete_file)"
)


def _may_ship(event: Event) -> bool:
    if event.tool_name != "Bash":
        return event.name == "PostToolUse" and bool(_SHIPPING_TOOL.fullmatch(event.tool_name))
    line = event.tool_input.get("command")
    if not isinstance(line, str) or not _SHIPPING_WORD.search(line):
        return False
    from hook_core.shell import parse

    return any(
        (command.name == "git" and "push" in command.argv)
        or (command.name == "gh" and {"pr", "api"}.intersection(command.argv))
        for command in parse(line).walk()
    )


def _notice(event: Event) -> None:
    if _may_ship(event):
        from gh_monitor._noticing.calls import record

        record(event, dict(os.environ))


def _watch(event: Event) -> Reply | None:
    if not event.session.rows("pr-noticed"):
        return None
    from gh_monitor._watching.process import watch

    return Reply(wake=watch(event, dict(os.environ)))


def _pass_on_note(event: Event) -> Reply | None:
    with contextlib.suppress(OSError):
        note = event.session.folder / NOTE_FILE
        text = note.read_text("utf-8")
        note.unlink()
        return Reply(notice=text.strip())
    return None


def _diagnose(env: Environment) -> Iterable[Finding]:
    from gh_monitor._doctor import diagnose

    return diagnose(env, dict(os.environ))


PACKAGE = Package(
    handlers=(
        Handler("PostToolUse", _notice, waits=_may_ship),
        Handler("PostToolUseFailure", _notice, waits=_may_ship),
        Handler("Stop", _pass_on_note),
        Handler("Stop", _watch, timeout=WATCHER_TIMEOUT, background=True),
        Handler("SessionStart", _watch, timeout=WATCHER_TIMEOUT, background=True),
    ),
    after_install="gh-monitor reads GitHub through gh. Check its login with: gh auth status",
    diagnose=_diagnose,
)
