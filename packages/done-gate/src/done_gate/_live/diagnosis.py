"""The gate's lines in `claudenext doctor`."""

import shutil
from collections.abc import Iterator

from done_gate._settings import load_settings
from hook_core.environment import Environment
from hook_core.hooks import Finding
from hook_core.repository import find_repository

_FALLBACK = "so the gate sees only the edits that tool calls show"


def diagnose(env: Environment) -> Iterator[Finding]:
    settings = load_settings(env.project_dir)
    for problem in settings.problems:
        yield Finding("gate settings", "problem", problem, "Correct it; the default applies now.")
    if settings.mode != "block":
        yield Finding("gate", "note", f'this project sets the gate to "{settings.mode}"')
    if not shutil.which("git", path=env.variables.get("PATH")):
        yield Finding("gate", "problem", f"git is not on PATH, {_FALLBACK}", "Install git.")
    elif not find_repository(env.project_dir):
        yield Finding("gate", "note", f"this folder is in no git repository, {_FALLBACK}")
    elif settings.mode == "block":
        yield Finding("gate", "ok", "endings are held to the content of this repository")
