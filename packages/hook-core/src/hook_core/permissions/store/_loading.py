"""From the settings files and the disk to the policy and the scene that a call is judged in."""

import functools
import os
from collections.abc import Sequence
from pathlib import Path

from hook_core._claude.settings import (
    MODE_NAMES,
    Launch,
    SettingsFile,
    Sources,
    find_sources,
    launch_of,
)
from hook_core.environment import Environment
from hook_core.permissions._verdict import Kind, Mode, Rule
from hook_core.permissions.judging import Scene
from hook_core.permissions.rules import Policy
from hook_core.permissions.store._disk import RealDisk
from hook_core.permissions.store._last_good import rescue

MODES = {name: Mode(meant) for name, meant in MODE_NAMES.items()}
"""The mode for each name that Claude Code accepts."""


def load_policy(
    env: Environment, flags: Sequence[SettingsFile] = (), launch: Launch | None = None
) -> Policy:
    """The rules in force now.

    `flags` are further settings, as `--settings` gives them. `launch` stands in for that of the
    client which runs us.
    """
    sources = find_sources(env, launch or launch_of(env), flags)
    stand_ins = (rescue(file, env) for file in (*sources.files, *sources.from_launch))
    return _combine(sources, tuple(filter(None, stand_ins)))


def load_scene(env: Environment, cwd: Path, policy: Policy) -> Scene:
    """The place of a call that is made in `cwd`."""
    return Scene(
        cwd=os.path.normpath(cwd),
        project=os.path.normpath(env.project_dir),
        home=os.path.normpath(env.home),
        config_dir=os.path.normpath(env.config_dir),
        state_dir=os.path.normpath(env.state_dir),
        managed_dir=os.path.normpath(env.managed_dir),
        extra_dirs=policy.directories,
        cdpath="CDPATH" in env.variables,
        disk=RealDisk(),
        settings_files=policy.files,
    )


def rules_of(file: SettingsFile, *kinds: Kind) -> list[Rule]:
    """The rules that `file` holds in these lists, whether they are in force or not."""
    return [Rule(text, kind, file.path, file.scope) for kind in kinds for text in file.texts(kind)]


@functools.lru_cache(maxsize=32)
def _combine(sources: Sources, stand_ins: tuple[SettingsFile, ...]) -> Policy:
    rules: list[Rule] = []
    directories: list[str] = []
    for file in (*sources.files, *stand_ins, *sources.from_launch):
        rules += rules_of(file, "deny", "ask")
        if file in sources.widening:
            rules += rules_of(file, "allow")
            directories += file.directories
    modes = (file.default_mode for file in sources.files)
    return Policy(
        rules=tuple(rules),
        directories=tuple(directories),
        default_mode=Mode(next(filter(None, modes), Mode.DEFAULT)),
        auto_during_plan=all(file.auto_during_plan for file in sources.files),
        problems=tuple(file.problem for file in sources.files if file.problem),
        sources_known=sources.is_complete,
        files=tuple(map(os.path.normpath, sources.paths)),
    )
