"""Where rules are kept: loading them from the settings files, and changing those files."""

from hook_core._claude.settings import (
    LOCAL_FILE_PATTERN,
    SettingsFile,
    local_file,
    read_settings,
    settings_paths,
)
from hook_core.permissions.store._journal import Fix, Removal, Save
from hook_core.permissions.store._loading import MODES, load_policy, load_scene, rules_of
from hook_core.permissions.store._secrets import holds_secret, masked
from hook_core.permissions.store._writer import (
    last_change,
    note_fix,
    remove_allow_rules,
    save_rules,
    undo_last,
)

__all__ = [
    "LOCAL_FILE_PATTERN",
    "MODES",
    "Fix",
    "Removal",
    "Save",
    "SettingsFile",
    "holds_secret",
    "last_change",
    "load_policy",
    "load_scene",
    "local_file",
    "masked",
    "note_fix",
    "read_settings",
    "remove_allow_rules",
    "rules_of",
    "save_rules",
    "settings_paths",
    "undo_last",
]
