"""Whether the settings files can be read, and let hooks run."""

import contextlib
from collections.abc import Iterator
from pathlib import Path

from hook_core._install.switches import hooks_stopped, settings_files
from hook_core.config import load_config
from hook_core.environment import Environment
from hook_core.files import FileError, read_bytes, repeated_keys
from hook_core.hooks import Finding
from hook_core.permissions.store import (
    load_policy,
    rules_of,
)
from hook_core.settings import project_file, user_file

_MEND = "Mend the file. Until then Claude Code ignores all of it, and ClaudeNext allows nothing."


def diagnose(env: Environment) -> Iterator[Finding]:
    files = settings_files(env)
    policy = load_policy(env)
    for problem in policy.problems:
        yield Finding("settings", "problem", problem, _MEND)
    if not policy.problems:
        detail = f"rules in force here: {len(policy.rules)}; files read: {len(files)}"
        yield Finding("settings", "ok", detail)
    for file in files:
        is_left_out = not set(rules_of(file, "allow")) <= set(policy.rules)
        if file.in_project and is_left_out and not file.fault:
            detail = f"the allow rules in {file.path} are not in force"
            fix = "Start Claude Code here and trust the folder; managed settings may forbid them."
            yield Finding("settings", "note", detail, fix)
    yield from hooks_stopped(files)
    yield from _config_problems(env)


def _config_problems(env: Environment) -> Iterator[Finding]:
    for problem in load_config(env, env.project_dir).problems:
        yield Finding("config", "problem", problem, "Correct it; the default applies now.")
    for path in (user_file(env), project_file(env.project_dir)):
        yield from _repeated_keys(path)


def _repeated_keys(path: Path) -> Iterator[Finding]:
    with contextlib.suppress(FileError):  # It is among the problems above.
        for key in repeated_keys(read_bytes(path)):
            detail = f'{path}: "{key}" stands twice, and only the last counts'
            yield Finding("config", "problem", detail, "Merge the two.")
