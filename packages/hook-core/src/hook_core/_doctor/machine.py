"""The client, our state folder and our log."""

import os
import time
from collections.abc import Iterator

from hook_core._install.client import OLDEST, TESTED, Client
from hook_core.environment import Environment
from hook_core.hooks import Finding
from hook_core.log import log_path, logged_errors

_A_DAY = 86400
_CLIENT = "Claude Code"


def diagnose(env: Environment, client: Client) -> Iterator[Finding]:
    yield _of_client(client)
    nearest = next(folder for folder in (env.state_dir, *env.state_dir.parents) if folder.exists())
    if not (nearest.is_dir() and os.access(nearest, os.W_OK | os.X_OK)):
        detail = f"{env.state_dir} cannot be written, so calls are slow and nothing is recorded"
        fix = "Make it a folder of yours, or set CLAUDENEXT_HOME."
        yield Finding("state", "problem", detail, fix)
    recent = [what for at, what in logged_errors(env) if at > time.time() - _A_DAY]
    if recent:
        detail = f"{len(recent)} in the last day; the latest: {recent[-1]}"
        yield Finding("errors", "problem", detail, f"Read {log_path(env)}, and then delete it.")
    else:
        yield Finding("errors", "ok", "none in the last day")


def _of_client(client: Client) -> Finding:
    version = client.version
    if not client.program:
        fix = f"See that your editor's or desktop app's copy is {OLDEST} or later."
        return Finding(_CLIENT, "note", "`claude` is not on PATH", fix)
    if not version:
        detail = f"{client.program} gives no version"
        return Finding(_CLIENT, "problem", detail, "Install it again.")
    if client.is_too_old:
        detail = f"{version} cannot run these hooks, so nothing is enforced; they need {OLDEST}"
        return Finding(_CLIENT, "problem", detail, "Run `claude update`.")
    if version < TESTED:
        detail = f"{version} works, but is older than the tested {TESTED}"
        return Finding(_CLIENT, "note", detail, "If something seems wrong, run `claude update`.")
    if version > TESTED:
        detail = f"{version} is newer than the tested {TESTED}"
        return Finding(_CLIENT, "note", detail, "If something seems wrong, upgrade ClaudeNext.")
    return Finding(_CLIENT, "ok", f"{version}, the tested version")
