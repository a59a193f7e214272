"""gh-monitor's lines in `claudenext doctor`."""

import contextlib
import shutil
import subprocess
from collections.abc import Iterator, Mapping

from gh_monitor._checkout import Checkout
from gh_monitor._facts import Problem
from gh_monitor._github.gh import NO_GH, no_login
from gh_monitor._settings import SECTION
from hook_core.environment import Environment
from hook_core.hooks import Finding
from hook_core.ledger import sessions
from hook_core.records import read
from hook_core.records.monitor import PullNoticedRow


def diagnose(env: Environment, variables: Mapping[str, str]) -> Iterator[Finding]:
    """The settings, and whether gh has a login. Sends nothing to GitHub."""
    loaded = SECTION.load(env, env.project_dir)
    for problem in (*loaded.unknown, *loaded.refused):
        yield Finding("gh-monitor settings", "problem", problem, "Correct or remove it.")
    if not loaded.values.enabled:
        yield Finding("gh-monitor", "note", 'It is switched off by "monitor.enabled".')
    elif not (program := shutil.which("gh", path=variables.get("PATH"))):
        yield _lacking(NO_GH, env)
    else:
        checkout = Checkout(env.project_dir, variables)
        repo = checkout.base_repo()
        host = repo.host if repo else checkout.default_host
        if _has_login(program, host, variables):
            yield Finding("gh", "ok", f"{program} has a login for {host}")
        else:
            yield _lacking(no_login(host), env)


def _lacking(problem: Problem, env: Environment) -> Finding:
    """Having no gh, or no login, is a fault only for someone whose sessions use GitHub."""
    is_needed = any(read(session, PullNoticedRow) for session in sessions(env))
    return Finding("gh", "problem" if is_needed else "note", problem.cause, problem.fix)


def _has_login(program: str, host: str, variables: Mapping[str, str]) -> bool:
    with contextlib.suppress(OSError, subprocess.TimeoutExpired):
        argv, nothing = [program, "auth", "token", f"--hostname={host}"], subprocess.DEVNULL
        return not subprocess.call(argv, stdout=nothing, stderr=nothing, env=variables, timeout=5)
    return False
