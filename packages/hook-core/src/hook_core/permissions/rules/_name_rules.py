"""Rules about a tool's name, a URL's host, or one of a call's parameters."""

import contextlib
import re
import socket
import unicodedata
from urllib.parse import unquote

from hook_core.permissions._verdict import ToolCall
from hook_core.permissions.rules._command_rules import text_pattern
from hook_core.permissions.rules._syntax import Parsed
from hook_core.permissions.rules._wildcard import matches

# As a browser reads it: a backslash is a slash, and the host follows the last `@`.
_AUTHORITY = re.compile(r"[\0- ]*+https?:[/\\]*+([^/\\?#]*+)", re.I)
_PLAIN_URL = re.compile(r"https?://[a-z0-9._-]++(?::\d*+)?(?:[/?#]|\Z)", re.I | re.A)
_ALIASES = {"Task": "Agent"}


def names_tool(pattern: str, tool: str, *, narrow: bool) -> bool:
    """`narrow`, for allow rules: a wildcard counts only after the name of one MCP server."""
    if _ALIASES.get(pattern, pattern) == _ALIASES.get(tool, tool):
        return True
    kind, server, name = [*pattern.split("__", 2), "", ""][:3]
    if kind == "mcp" and server and "*" not in server:
        return matches(f"mcp__{server}__{name or '*'}", tool)
    return not narrow and matches(pattern, tool)


def host_of(url: str) -> str:
    match = _AUTHORITY.match(re.sub(r"[\t\n\r]", "", url[:65536]))
    host = re.sub(r":\d*\Z", "", match[1].rpartition("@")[2]) if match else ""
    return _canonical(unquote(host[:1024]))


def is_plain_url(url: str) -> bool:
    """Whether every program would find the same host in it."""
    return bool(_PLAIN_URL.match(url))


def _canonical(host: str) -> str:
    try:
        host = host.encode("idna").decode()
    except UnicodeError:
        host = unicodedata.normalize("NFKC", host)
    host = host.lower().rstrip(".")
    if re.fullmatch(r"[0-9][0-9a-fx.]*", host):  # `2130706433` and `0x7f.1` are 127.0.0.1.
        with contextlib.suppress(OSError):
            return socket.inet_ntoa(socket.inet_aton(host))
    return host


def _names_host(pattern: str, host: str) -> bool:
    wanted, labels = _canonical(pattern).split("."), host.split(".")
    if wanted[0] == "*" and len(labels) >= len(wanted):
        wanted, labels = wanted[1:], labels[len(labels) - len(wanted) + 1 :]
    return bool(host) and len(wanted) == len(labels) and all(map(matches, wanted, labels))


def specifier_fits(rule: Parsed, call: ToolCall, *, narrow: bool) -> bool:
    """For what is neither a command nor a path."""
    if rule.specifier is None:
        return True
    key, colon, value = (part.strip() for part in rule.specifier.partition(":"))
    if call.tool == "WebFetch" and key == "domain":
        plain = is_plain_url(call.subject) or not narrow
        return plain and _names_host(value, host_of(call.subject))
    if call.tool in ("Agent", "Task", "Skill", "WebSearch") and (
        text_pattern(rule.specifier).matches(call.subject.removeprefix("/"))
    ):
        return True
    given = call.input.get(key)
    # `Bash(timeout:*)` is about a command, although Bash has a parameter of that name.
    if narrow or not colon or given is None or (call.tool == "Bash" and value == "*"):
        return False
    return matches(value, str(given).lower() if isinstance(given, bool) else str(given))
