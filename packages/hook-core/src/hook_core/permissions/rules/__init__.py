"""What a rule says: its syntax, its patterns, and the policy that holds them. Pure."""

from hook_core.permissions.rules._command_rules import program_of, spellings, text_pattern
from hook_core.permissions.rules._name_rules import (
    NAMED_BY_TEXT,
    host_of,
    names_tool,
    specifier_fits,
)
from hook_core.permissions.rules._path_rules import PathPattern, escape_path, path_pattern
from hook_core.permissions.rules._policy import Policy, RuleList
from hook_core.permissions.rules._restrictions import Match, chain
from hook_core.permissions.rules._subject import Subject, Surroundings
from hook_core.permissions.rules._syntax import ParsedRule, is_broad, parse_rule, write_rule
from hook_core.permissions.rules._wildcard import prefixes

__all__ = [
    "NAMED_BY_TEXT",
    "Match",
    "ParsedRule",
    "PathPattern",
    "Policy",
    "RuleList",
    "Subject",
    "Surroundings",
    "chain",
    "escape_path",
    "host_of",
    "is_broad",
    "names_tool",
    "parse_rule",
    "path_pattern",
    "prefixes",
    "program_of",
    "specifier_fits",
    "spellings",
    "text_pattern",
    "write_rule",
]
