"""The gate's lines in `claudenext doctor`."""

import os
import shutil
from collections.abc import Iterator

from done_gate._live.roots import root_of
from done_gate._settings import load_settings
from hook_core.environment import Environment
from hook_core.hooks import Finding


def diagnose(env: Environment) -> Iterator[Finding]:
    settings = load_settings(env.project_dir, env)
    for problem in settings.problems:
        yield Finding("gate settings", "problem", problem, "Correct it; the default applies now.")
    if settings.mode != "block":
        yield Finding("gate", "note", f'the settings put the gate in "{settings.mode}" mode')
    if not shutil.which("git", path=env.variables.get("PATH")):
        detail = "git is not on PATH, so the gate sees only the edits that tool calls show"
        yield Finding("gate", "problem", detail, "Install git.")
    elif not os.path.exists(f"{root_of(env.project_dir, env)}/.git"):
        detail = "this folder is in no git repository, so the gate compares its files itself"
        yield Finding("gate", "note", detail)
    elif settings.mode == "block":
        yield Finding("gate", "ok", "endings are held to the content of this repository")
