"""Claude Code's settings: where the files are, what one says, and which ones the client loads."""

from hook_core._claude.settings._file import KINDS, Kind, Scope, SettingsFile
from hook_core._claude.settings._launch import Launch, launch_of
from hook_core._claude.settings._places import (
    LOCAL_FILE_PATTERN,
    is_server_copy,
    local_file,
    settings_paths,
)
from hook_core._claude.settings._reading import read_flag_settings, read_settings
from hook_core._claude.settings._schema import MODE_NAMES
from hook_core._claude.settings._sources import Sources, find_sources

__all__ = [
    "KINDS",
    "LOCAL_FILE_PATTERN",
    "MODE_NAMES",
    "Kind",
    "Launch",
    "Scope",
    "SettingsFile",
    "Sources",
    "find_sources",
    "is_server_copy",
    "launch_of",
    "local_file",
    "read_flag_settings",
    "read_settings",
    "settings_paths",
]
