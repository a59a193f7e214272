"""The page of settings: its switches, and what each stores when it is flipped."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from hook_core.config import Config, load_config, project_file, set_config
from hook_core.environment import Environment
from hook_core.files import edit_json
from panel_app._model.place import locate
from panel_app._scope import TOOL_GROUPS, is_chosen, toggled

_SCOPE = "intercept"
_GROUP_DETAILS = {
    "Shell": "commands",
    "Edits": "changes to files",
    "Web": "fetching a page",
    "MCP": "tools of MCP servers",
    "Questions": "what Claude asks you",
    "Plans": "plans to approve",
}


@dataclass(frozen=True, slots=True)
class Switch:
    label: str
    detail: str
    on: bool
    key: str
    """The key that it stores, as spelled in the file."""
    flipped: bool | tuple[str, ...] | None
    """The value that a flip stores. None removes the key."""
    project: Path | None = None
    """Whose file it is stored in. None for the user's own."""


@dataclass(frozen=True, slots=True)
class SwitchGroup:
    heading: str
    switches: tuple[Switch, ...]


def settings_page(env: Environment, project: Path | None) -> tuple[SwitchGroup, ...]:
    """Every switch as it now stands, with those of `project` if there is one."""
    config = load_config(env)
    groups = [
        SwitchGroup("General", attention_switches(config)),
        SwitchGroup("Cards in all projects", _scope_switches(config.intercept, None)),
    ]
    if project:
        groups.append(_project_group(env, project))
    return tuple(groups)


def attention_switches(config: Config) -> tuple[Switch, ...]:
    """The switches that the icon's menu has too."""
    rows = (
        ("Sound", "for each new card", config.sound, "sound"),
        (
            "Open by itself",
            "on the desktop",
            config.auto_open_on_request,
            "autoOpenOnRequest",
        ),
        ("Hide icon when idle", "until you are needed", config.hide_when_idle, "hideWhenIdle"),
    )
    return tuple(Switch(label, detail, on, key, not on) for label, detail, on, key in rows)


def flip(env: Environment, switch: Switch) -> None:
    """Store the switch's other position. Raises `FileError`."""
    if switch.flipped is None and switch.project:
        edit_json(project_file(switch.project), lambda content: content.pop(switch.key, None))
    else:
        set_config(env, switch.key, switch.flipped, switch.project)


def _project_group(env: Environment, project: Path) -> SwitchGroup:
    config = load_config(env, project)
    name = locate(str(project), str(project), env.home).project
    heading = f"Cards in {name}"
    label, detail = "Its own choice", "kept in the project"
    if _SCOPE not in config.project:
        switch = Switch(label, detail, False, _SCOPE, config.intercept, project)
        return SwitchGroup(heading, (switch,))
    switch = Switch(label, detail, True, _SCOPE, None, project)
    return SwitchGroup(heading, (switch, *_scope_switches(config.intercept, project)))


def _scope_switches(intercept: Sequence[str], project: Path | None) -> tuple[Switch, ...]:
    return tuple(
        Switch(
            label=group,
            detail=_GROUP_DETAILS[group],
            on=is_chosen(intercept, group),
            key=_SCOPE,
            flipped=tuple(toggled(intercept, group)),
            project=project,
        )
        for group in TOOL_GROUPS
    )
