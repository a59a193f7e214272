"""What a rule says: its syntax, its patterns, and the policy that holds them. Pure."""

from hook_core.permissions.rules._command_rules import program_of, spellings, text_pattern
from hook_core.permissions.rules._name_rules import host_of, names_tool, specifier_fits
from hook_core.permissions.rules._path_rules import PathPattern, escape_path, path_pattern
from hook_core.permissions.rules._policy import Policy, RuleList
from hook_core.permissions.rules._programs import HARMLESS_VARIABLES, NO_BUNDLES, SYNONYMS, VALUED
from hook_core.permissions.rules._restrictions import Match, Subject, chain
from hook_core.permissions.rules._syntax import Parsed, is_broad, parse_rule, write_rule
from hook_core.permissions.rules._wildcard import prefixes

__all__ = [
    "HARMLESS_VARIABLES",
    "NO_BUNDLES",
    "SYNONYMS",
    "VALUED",
    "Match",
    "Parsed",
    "PathPattern",
    "Policy",
    "RuleList",
    "Subject",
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
