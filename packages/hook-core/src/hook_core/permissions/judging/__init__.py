"""Judging a call by a policy: deny and ask, allow, and the paths that it touches. Pure."""

from hook_core.permissions.judging._command_files import CommandFiles
from hook_core.permissions.judging._cover import hazard
from hook_core.permissions.judging._decide import SHELL_TOOLS, decide
from hook_core.permissions.judging._file_arguments import edits_in_place, file_arguments, options_of
from hook_core.permissions.judging._narrowest import is_destructive
from hook_core.permissions.judging._protected import needs_no_rule, protection
from hook_core.permissions.judging._read_only import is_local_name, is_read_only
from hook_core.permissions.judging._ruling import Context
from hook_core.permissions.judging._scene import Scene, Target, under
from hook_core.permissions.judging._suggest import suggest
from hook_core.permissions.judging._tools import READERS, WRITERS, target_of

__all__ = [
    "READERS",
    "SHELL_TOOLS",
    "WRITERS",
    "CommandFiles",
    "Context",
    "Scene",
    "Target",
    "decide",
    "edits_in_place",
    "file_arguments",
    "hazard",
    "is_destructive",
    "is_local_name",
    "is_read_only",
    "needs_no_rule",
    "options_of",
    "protection",
    "suggest",
    "target_of",
    "under",
]
