"""Judging a call by a policy: deny and ask, allow, and the paths that it touches. Pure."""

from hook_core.permissions.judging._decide import decide
from hook_core.permissions.judging._hazards import hazard
from hook_core.permissions.judging._locating import Locator, is_absolute
from hook_core.permissions.judging._narrowest import is_destructive
from hook_core.permissions.judging._protected import needs_no_rule, protection
from hook_core.permissions.judging._scene import Scene, Target, under
from hook_core.permissions.judging._suggest import suggest
from hook_core.permissions.judging._tools import target_of
from hook_core.permissions.judging._variables import is_local_name, set_variables

__all__ = [
    "Locator",
    "Scene",
    "Target",
    "decide",
    "hazard",
    "is_absolute",
    "is_destructive",
    "is_local_name",
    "needs_no_rule",
    "protection",
    "set_variables",
    "suggest",
    "target_of",
    "under",
]
