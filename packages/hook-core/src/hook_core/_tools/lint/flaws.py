"""What is wrong with one rule, whatever the others say."""

import difflib
import functools
import re

from hook_core._claude.tools import SUBJECTS
from hook_core._tools.lint.command_flaws import command_flaw
from hook_core._tools.lint.model import Entry, Fault, Flaw, masked
from hook_core._tools.lint.path_flaws import path_flaw
from hook_core.permissions.judging import Scene
from hook_core.permissions.rules import host_of

_TOOLS = {tool.lower(): tool for tool in SUBJECTS}
_MISSPELLED = ("bash", "read", "edit", "write", "webfetch", "websearch")
"""Claude Code gains tools often, so an unknown name is a fault only when it is close to these."""
_PATH_RULE_FOR = dict.fromkeys(("Write", "MultiEdit", "NotebookEdit"), "Edit") | dict.fromkeys(
    ("Glob", "Grep", "LS", "NotebookRead"), "Read"
)
_SEVERAL = re.compile(r"\)[,; ]+(?:Bash|Read|Edit|Write|WebFetch)\(")
_PARAMETER = re.compile(r"(?:pattern|glob|type|output_mode):")
_ONE_MCP_TOOL = re.compile(r"mcp__[^*]+__[^*]+")


def flaw_of(entry: Entry, scene: Scene) -> Flaw | None:
    if masked(entry.rule.text) != entry.rule.text:
        fix = "Remove the rule, and replace the credential: it has been stored in plain text."
        return Flaw(Fault.SECRET, "It holds a credential.", fix)
    if flaw := _malformed(entry) or _unread(entry):
        return flaw
    if entry.specifier is None:
        return None
    if entry.tool == "Bash":
        return command_flaw(entry.specifier, entry.rule.kind)
    if entry.tool == "WebFetch":
        return _domain_flaw(entry.specifier)
    return path_flaw(entry, scene) if entry.is_path else None


def _malformed(entry: Entry) -> Flaw | None:
    text, tool = entry.rule.text.strip(), entry.tool
    if text.endswith("()") or entry.specifier in ("", ":*"):
        reason, fix = "It names nothing in its brackets.", "Fill them in, or remove the rule."
    elif not tool:
        reason = "A rule is a string of the form Tool or Tool(specifier)."
        unclosed = re.fullmatch(r"[A-Z]\w*\([^()]+", text)
        fix = f"Write {text})." if unclosed else "Rewrite it, as in Bash(npm test:*), or remove it."
    elif _SEVERAL.search(text):
        reason, fix = "It is several rules in one string.", "Give each its own string."
    elif meant := _meant_tool(tool):
        reason, fix = f"There is no tool {tool}.", f"Write {meant}{text.removeprefix(tool)}."
    elif not re.match(r"[A-Z*]|mcp__[^_]|mcp_{0,2}\*", tool):
        reason = f"There is no tool {tool}."
        fix = "Write Bash(command) for a command, or mcp__server__tool for an MCP tool."
    else:
        return None
    return Flaw(Fault.MALFORMED, reason, fix)


@functools.lru_cache(maxsize=256)
def _meant_tool(tool: str) -> str:
    if tool in SUBJECTS or "*" in tool or tool.startswith("mcp__"):
        return ""
    if tool.lower().startswith("mcp__"):
        return "mcp" + tool[3:]
    name = tool.lower().removesuffix("file")
    close = [name] if name in _TOOLS else difflib.get_close_matches(name, _MISSPELLED, 1, 0.85)
    return _TOOLS[close[0]] if close else ""


def _unread(entry: Entry) -> Flaw | None:
    """Well-formed, but of a form that Claude Code does not consult."""
    tool, specifier, restricts = entry.tool, entry.specifier, entry.rule.kind != "allow"
    if not restricts and "*" in tool and not re.match(r"mcp__[^*]+?__", tool):
        reason = "In an allow rule, a wildcard counts only after the name of one MCP server."
        fix = "Name each tool, or each server as mcp__server."
    elif specifier is None:
        return None
    elif tool.startswith("mcp__") and not (
        restricts and _ONE_MCP_TOOL.fullmatch(tool) and ":" in specifier
    ):
        reason = "Brackets work only in a deny or ask rule for one MCP tool, as (parameter:value)."
        fix = "Write mcp__server for a whole server, or mcp__server__tool."
    elif tool == "WebSearch" and re.search(r"[*?]", specifier):
        reason, fix = "A WebSearch rule takes no wildcard.", "Write WebSearch, or one exact query."
    elif (tool, specifier) == ("Bash", "command:*"):
        reason = "In a deny or ask rule, Claude Code takes `command:` for a parameter's name."
        return Flaw(Fault.IGNORED, reason, "Write Bash(command *).") if restricts else None
    elif tool in SUBJECTS and specifier.startswith(f"{SUBJECTS[tool]}:"):
        reason = f"A rule cannot name {tool}'s {SUBJECTS[tool]} as a parameter."
        fix = f"Leave out `{SUBJECTS[tool]}:`."
    elif tool in _PATH_RULE_FOR and not (restricts and _PARAMETER.match(specifier)):
        reason = f"Claude Code matches paths against Read and Edit rules only, not {tool} rules."
        slash = "/" * (tool == "Write" and bool(re.match("/[^/]", specifier)))
        fix = f"Write {_PATH_RULE_FOR[tool]}({slash}{specifier})."
    else:
        return None
    return Flaw(Fault.IGNORED, reason, fix)


def _domain_flaw(specifier: str) -> Flaw | None:
    key, _, value = (part.strip() for part in specifier.partition(":"))
    if key == "domain" and re.fullmatch(r"[^\s/:@,?#]+|\[[\da-fA-F:.]+\]", value):
        return None
    address = (value if key in ("domain", "url") else specifier).removesuffix(":*")
    host = host_of("https://" + address.rpartition("://")[2])
    host = host if re.fullmatch(r"[\w.*-]+", host) else "example.com"
    reason = "A WebFetch rule matches `domain:` and one host, with no scheme, port or path."
    return Flaw(Fault.IGNORED, reason, f"Write WebFetch(domain:{host}).")
