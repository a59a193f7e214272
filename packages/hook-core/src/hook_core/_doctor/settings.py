"""Whether the settings files can be read, and let hooks run."""

from collections.abc import Iterator

from hook_core.config import load_config
from hook_core.environment import Environment
from hook_core.hooks import Finding
from hook_core.permissions.store import load_policy, read_settings, rules_of, settings_paths
from hook_core.repository import find_repository

_MEND = "Mend the file. Until then Claude Code ignores all of it, and ClaudeNext allows nothing."
_ADMINISTRATOR = "Only your administrator can change that."


def diagnose(env: Environment) -> Iterator[Finding]:
    sources = settings_paths(env, find_repository(env.project_dir))
    files = [file for source in sources.items() if (file := read_settings(*source))]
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
    switch = next((file for file in files if file.hooks_off is not None), None)
    if switch and switch.hooks_off:
        fix = _ADMINISTRATOR if switch.scope == "managed" else "Remove that key."
        detail = f'"disableAllHooks" in {switch.path} stops every hook'
        yield Finding("settings", "problem", detail, fix)
    for file in files:
        if file.managed_hooks_only:
            detail = f'"allowManagedHooksOnly" in {file.path} stops the hooks that you install'
            yield Finding("settings", "problem", detail, _ADMINISTRATOR)
    for problem in load_config(env, env.project_dir).problems:
        yield Finding("config", "problem", problem, "Correct it; the default applies now.")
