"""gh-monitor's handlers. Installed entries name `PACKAGE`, so it cannot move.

This module is loaded for every tool call, so the work is imported only when there is some. That
work runs in the hook's own process, where `os.environ` is the client's and holds gh's settings.
"""

import os
import re
from collections.abc import Iterable

from gh_monitor._notes import take_notes
from gh_monitor._watching import WATCHER_TIMEOUT
from hook_core.calls import Mcp, Shell
from hook_core.environment import Environment
from hook_core.hooks import Event, Finding, Handler, Package, Reply, Subcommand
from hook_core.records import read
from hook_core.records.monitor import PullNoticedRow

# A quick first look, which spares parsing most lines: `push`, `pr … create`, or `…/merge`.
_SHIPPING_WORD = re.compile(r"\bpush\b|\bpr\b.{0,200}?\b(?:create|new|merge)\b|/merge\b", re.DOTALL)
_SHIPPING_TOOLS = frozenset(
    {
        "create_pull_request",
        "merge_pull_request",
        "push_files",
        "create_or_update_file",
        "delete_file",
    }
)


def _may_ship(event: Event) -> bool:
    """Whether a finished call may have pushed, or opened or merged a pull request."""
    call = event.call
    if isinstance(call, Mcp):
        return call.name in _SHIPPING_TOOLS and event.result.ok
    if not isinstance(call, Shell) or not _SHIPPING_WORD.search(call.command):
        return False
    from gh_monitor._noticing.steps import shipping_steps

    return bool(shipping_steps(call.command))


def _notice(event: Event) -> None:
    if _may_ship(event):
        from gh_monitor._noticing.calls import record

        record(event, dict(os.environ))


def _watch(event: Event) -> Reply | None:
    if not read(event.session, PullNoticedRow):
        return None
    from gh_monitor._watching.process import watch

    return Reply(wake=watch(event, dict(os.environ)))


def _pass_on_note(event: Event) -> Reply | None:
    notes = take_notes(event.session)
    return Reply(notice=notes) if notes else None


def _diagnose(env: Environment) -> Iterable[Finding]:
    from gh_monitor._doctor import diagnose

    return diagnose(env, dict(os.environ))


PACKAGE = Package(
    handlers=(
        Handler("PostToolUse", _notice, waits=_may_ship),
        Handler("PostToolUseFailure", _notice, waits=_may_ship),
        # A wake reaches the session as a prompt, so its reason shows as the turn begins.
        Handler("UserPromptSubmit", _pass_on_note),
        Handler("Stop", _pass_on_note),
        Handler("Stop", _watch, timeout=WATCHER_TIMEOUT, background=True),
        Handler("SessionStart", _watch, timeout=WATCHER_TIMEOUT, background=True),
    ),
    after_install="gh-monitor reads GitHub through gh. Check its login with: gh auth status",
    diagnose=_diagnose,
    commands=(Subcommand("pr", "gh_monitor._commands.app:commands", "work"),),
)
