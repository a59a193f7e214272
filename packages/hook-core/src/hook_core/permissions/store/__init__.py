"""Where rules are kept: reading the settings files, and saving rules in them."""

from hook_core.permissions.store._settings import MODES, SettingsFile
from hook_core.permissions.store._sources import (
    load_policy,
    load_scene,
    local_file,
    read_settings,
    settings_paths,
)
from hook_core.permissions.store._writer import (
    LOCAL_FILE_PATTERN,
    edit_rules,
    last_save,
    save_rules,
    undo_save,
)

__all__ = [
    "LOCAL_FILE_PATTERN",
    "MODES",
    "SettingsFile",
    "edit_rules",
    "last_save",
    "load_policy",
    "load_scene",
    "local_file",
    "read_settings",
    "save_rules",
    "settings_paths",
    "undo_save",
]
