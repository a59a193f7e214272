"""Text that is no rule, and rules of a form that Claude Code does not consult."""

import difflib
import functools
import re

from hook_core._claude.tools import MCP_PREFIX, SHELL_TOOL, SUBJECTS
from hook_core._tools.lint.model import Fault, Flaw, RuleItem
from hook_core._tools.lint.path_flaws import is_under_its_base, looks_absolute
from hook_core.permissions.judging import Scene
from hook_core.permissions.rules import host_of, write_rule

_TOOLS = {tool.lower(): tool for tool in SUBJECTS}
_OFTEN_MISSPELLED = ("bash", "read", "edit", "write", "webfetch", "websearch")
"""Claude Code gains tools often, so an unknown name is a fault only when it is close to these."""
_PATH_RULE_FOR = {
    "Write": "Edit",
    "MultiEdit": "Edit",
    "NotebookEdit": "Edit",
    "Glob": "Read",
    "Grep": "Read",
    "LS": "Read",
    "NotebookRead": "Read",
}
_LISTS_NAMES_ONLY = ("Glob", "LS")

_UNCLOSED = re.compile(r"[A-Z]\w*\([^()]+")  # `Bash(ls`
_SEVERAL_RULES = re.compile(r"\)[,; ]+(?:Bash|Read|Edit|Write|WebFetch)\(")  # `Bash(a), Bash(b)`
_COULD_BE_A_TOOL = re.compile(r"[A-Z*]|mcp__[^_]|mcp_{0,2}\*")  # `Skill`, `*`, `mcp__s`, `mcp*`
_SEARCH_PARAMETER = re.compile(r"(?:pattern|glob|type|output_mode):")
_ONE_MCP_SERVER = re.compile(r"mcp__[^*]+?__")  # The start of `mcp__s__*`.
_ONE_MCP_TOOL = re.compile(r"mcp__[^*]+__[^*]+")
_NAME = re.compile(r"[\w-]+")
_HOST_ALONE = re.compile(r"[^\s/:@,?#]+|\[[\da-fA-F:.]+\]")  # `*.a.test`, `[::1]`
_WHOLE_SITE = re.compile(r"(?:https?://)?((?:\*\.)?[\w.-]+)(?:/\*{0,2}|:\*)?")  # `https://a.test/*`


def malformed(item: RuleItem) -> Flaw | None:
    """The flaw of text that is no rule for any tool."""
    text, tool = item.rule.text.strip(), item.tool
    if text.endswith("()") or item.specifier in ("", ":*"):
        fix = "Fill them in, or remove the rule."
        return Flaw(Fault.MALFORMED, "It names nothing in its brackets.", fix)
    if not tool:
        reason = "A rule is a string of the form Tool or Tool(specifier)."
        fix = "Rewrite it, as in Bash(npm test:*), or remove it."
        return Flaw(
            Fault.MALFORMED, reason, fix, (f"{text})",) if _UNCLOSED.fullmatch(text) else ()
        )
    if _SEVERAL_RULES.search(text):
        return Flaw(
            Fault.MALFORMED, "It is several rules in one string.", "Give each its own string."
        )
    unknown = f"There is no tool {tool}."
    if meant := _meant_tool(tool):
        fix = f"Spell it {meant}, and run lint again."
        return Flaw(Fault.MALFORMED, unknown, fix, (meant + text.removeprefix(tool),))
    if not _COULD_BE_A_TOOL.match(tool):
        fix = "A command is written as Bash(command), and an MCP tool as mcp__server__tool."
        return Flaw(Fault.MALFORMED, unknown, fix)
    return None


@functools.lru_cache(maxsize=256)
def _meant_tool(tool: str) -> str:
    """The tool of which this is a misspelling; empty for none."""
    if tool in SUBJECTS or "*" in tool or tool.startswith(MCP_PREFIX):
        return ""
    if tool.lower().startswith(MCP_PREFIX):
        return MCP_PREFIX + tool[len(MCP_PREFIX) :]
    name = tool.lower().removesuffix("file")
    if name in _TOOLS:
        return _TOOLS[name]
    close = difflib.get_close_matches(name, _OFTEN_MISSPELLED, n=1, cutoff=0.85)
    return _TOOLS[close[0]] if close else ""


def unread(item: RuleItem, scene: Scene) -> Flaw | None:
    """The flaw of a well-formed rule that Claude Code passes over."""
    tool, specifier = item.tool, item.specifier
    if item.allows and "*" in tool and not _ONE_MCP_SERVER.match(tool):
        reason = "In an allow rule, a wildcard counts only after the name of one MCP server."
        return Flaw(Fault.IGNORED, reason, "Name each tool that you trust.")
    if specifier is None:
        return None
    if tool.startswith(MCP_PREFIX):
        return _mcp_brackets(item, specifier)
    if tool == "WebSearch" and ("*" in specifier or "?" in specifier):
        fix = "Name one exact query, or remove it."
        return Flaw(Fault.IGNORED, "A WebSearch rule takes no wildcard.", fix)
    if tool in SUBJECTS and specifier.startswith(f"{SUBJECTS[tool]}:"):
        return _subject_as_parameter(item, specifier)
    restricts_parameter = not item.allows and _SEARCH_PARAMETER.match(specifier)
    if tool in _PATH_RULE_FOR and not restricts_parameter:
        return _path_on_wrong_tool(item, specifier, scene)
    return None


def _mcp_brackets(item: RuleItem, specifier: str) -> Flaw | None:
    if not item.allows and _ONE_MCP_TOOL.fullmatch(item.tool) and ":" in specifier:
        return None
    reason = "Brackets work only in a deny or ask rule for one MCP tool, as (parameter:value)."
    fix = "Without them it is about every use. Remove it, unless you mean that."
    names_a_tool = item.tool.count("__") == 1 and _NAME.fullmatch(specifier)
    return Flaw(Fault.IGNORED, reason, fix, (f"{item.tool}__{specifier}",) if names_a_tool else ())


def _subject_as_parameter(item: RuleItem, specifier: str) -> Flaw | None:
    parameter, _, value = specifier.partition(":")
    if item.tool == SHELL_TOOL and value == "*":  # It is about the program `command`.
        if item.allows:
            return None
        reason = "In a deny or ask rule, Claude Code takes `command:` for a parameter's name."
        return Flaw(Fault.IGNORED, reason, meant=("Bash(command *)",))
    reason = f"A rule cannot name {item.tool}'s {parameter} as a parameter."
    fix = f"Leave out `{parameter}:`, and run lint again."
    return Flaw(Fault.IGNORED, reason, fix, (write_rule(item.tool, value.strip()),))


def _path_on_wrong_tool(item: RuleItem, path: str, scene: Scene) -> Flaw:
    tool, right_tool = item.tool, _PATH_RULE_FOR[item.tool]
    reason = f"Claude Code matches paths against Read and Edit rules only, not {tool} rules."
    covers_other_files = tool.startswith("Notebook") and not path.endswith(".ipynb")
    if item.allows and (tool in _LISTS_NAMES_ONLY or covers_other_files):
        fix = f"Remove it. With {right_tool} in its place it would allow more than {tool} does."
        return Flaw(Fault.IGNORED, reason, fix)
    fix = f"Use {right_tool}, and start an absolute path with `//`."
    # The hook reads `Write(/x)` as absolute, and `Edit(/x)` is not. Only the disk can tell.
    has_one_slash = tool == "Write" and path.startswith("/") and not path.startswith("//")
    if has_one_slash and not (looks_absolute(item, scene) or is_under_its_base(item, scene)):
        return Flaw(Fault.IGNORED, reason, fix)
    return Flaw(Fault.IGNORED, reason, fix, (write_rule(right_tool, path),))


def domain_flaw(specifier: str) -> Flaw | None:
    """The flaw of a `WebFetch(…)` specifier."""
    key, _, value = (part.strip() for part in specifier.partition(":"))
    if key == "domain" and _HOST_ALONE.fullmatch(value):
        return None
    reason = "A WebFetch rule matches `domain:` and one host, with no scheme, port or path."
    fix = "Name each host as WebFetch(domain:HOST), if you mean all of it."
    site = _WHOLE_SITE.fullmatch(value if key == "domain" else specifier)
    if not site or site[1] in ("domain", "http", "https"):
        return Flaw(Fault.IGNORED, reason, fix)
    return Flaw(Fault.IGNORED, reason, fix, (f"WebFetch(domain:{host_of(f'https://{site[1]}')})",))
