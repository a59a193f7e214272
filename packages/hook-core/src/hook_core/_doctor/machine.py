"""The client, our state folder and our log."""

import os
import re
import shutil
import subprocess
import time
from collections.abc import Iterator

from hook_core.environment import Environment
from hook_core.hooks import Finding
from hook_core.log import log_path, logged_errors

TESTED_CLIENT = "2.1.358"
_A_DAY = 86400


def diagnose(env: Environment) -> Iterator[Finding]:
    yield _client(env)
    nearest = next(folder for folder in (env.state_dir, *env.state_dir.parents) if folder.exists())
    if not (nearest.is_dir() and os.access(nearest, os.W_OK | os.X_OK)):
        detail = f"{env.state_dir} cannot be written, so calls are slow and nothing is recorded"
        yield Finding(
            "state", "problem", detail, "Make it a folder of yours, or set CLAUDENEXT_HOME."
        )
    recent = [what for at, what in logged_errors(env) if at > time.time() - _A_DAY]
    if recent:
        detail = f"{len(recent)} in the last day; the latest: {recent[-1]}"
        yield Finding("errors", "problem", detail, f"Read {log_path(env)}, and then delete it.")
    else:
        yield Finding("errors", "ok", "none in the last day")


def _client(env: Environment) -> Finding:
    program = shutil.which("claude", path=env.variables.get("PATH"))
    if not program:
        fix = f"See that your editor's or desktop app's copy is {TESTED_CLIENT} or later."
        return Finding("Claude Code", "note", "`claude` is not on PATH", fix)
    try:
        said = subprocess.check_output([program, "--version"], stdin=subprocess.DEVNULL, timeout=20)
    except (OSError, subprocess.SubprocessError):
        said = b""
    if not (found := re.match(rb"\d+\.\d+\.\d+", said)):
        return Finding("Claude Code", "problem", f"{program} gives no version", "Install it again.")
    version = found[0].decode()
    if version == TESTED_CLIENT:
        return Finding("Claude Code", "ok", f"{version}, the tested version")
    if _numbers(version) < _numbers(TESTED_CLIENT):
        detail = f"{version} is older than the tested {TESTED_CLIENT}, and may not run these hooks"
        return Finding("Claude Code", "problem", detail, "Run `claude update`.")
    detail = f"{version} is newer than the tested {TESTED_CLIENT}"
    return Finding("Claude Code", "note", detail, "If something seems wrong, upgrade ClaudeNext.")


def _numbers(version: str) -> list[int]:
    return [int(number) for number in version.split(".")]
