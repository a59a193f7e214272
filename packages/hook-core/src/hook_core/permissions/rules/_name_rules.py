"""Rules about a tool's name, a URL's host, or one of a call's parameters.

Where a function takes `narrow`, that is true for an allow rule, which is read as narrowly as it
can be. A deny or an ask rule is read widely.
"""

import contextlib
import re
import unicodedata
from urllib.parse import unquote

from hook_core._claude.tools import FETCH_TOOL, MCP_PREFIX, SHELL_TOOL
from hook_core._patterns import regex
from hook_core.permissions._verdict import ToolCall
from hook_core.permissions.rules._command_rules import text_pattern
from hook_core.permissions.rules._syntax import ParsedRule
from hook_core.permissions.rules._wildcard import matches

NAMED_BY_TEXT = frozenset({"Agent", "Task", "Skill", "WebSearch"})
"""The tools whose rules match the call's subject as a command rule would: `Skill(review*)`."""

_OLD_NAMES = {"Task": "Agent"}
_AUTHORITY = regex(r"[\0- ]*+https?:[/\\]*+([^/\\?#]*+)", re.I)
"""The `me@a.test:80` of a URL, as a browser finds it: a backslash is a slash."""
_PLAIN_URL = regex(r"https?://[a-z0-9._-]++(?::\d*+)?(?:[/?#]|\Z)", re.I | re.A)
"""A URL in which every program finds the same host, such as `https://a.test:80/x`."""
_DROPPED_FROM_URLS = regex(r"[\t\n\r]")
_PORT = regex(r":\d*\Z")
_NUMERIC_HOST = regex(r"[0-9][0-9a-fx.]*")  # `2130706433` and `0x7f.1` are 127.0.0.1.


def names_tool(pattern: str, tool: str, *, narrow: bool) -> bool:
    """Whether a rule's tool is this one. In an allow rule, only an MCP server's may be `*`."""
    if _OLD_NAMES.get(pattern, pattern) == _OLD_NAMES.get(tool, tool):
        return True
    server, _, name = pattern.removeprefix(MCP_PREFIX).partition("__")
    names_one_server = pattern.startswith(MCP_PREFIX) and server and "*" not in server
    if names_one_server:
        return matches(f"{MCP_PREFIX}{server}__{name or '*'}", tool)
    return not narrow and matches(pattern, tool)


def host_of(url: str) -> str:
    """The host that a browser would go to, in one spelling. Empty when there is none."""
    authority = _AUTHORITY.match(_DROPPED_FROM_URLS.sub("", url[:65536]))
    if not authority:
        return ""
    host = _PORT.sub("", authority[1].rpartition("@")[2])
    return _canonical(unquote(host[:1024]))


def _canonical(host: str) -> str:
    try:
        host = host.encode("idna").decode()
    except UnicodeError:
        host = unicodedata.normalize("NFKC", host)
    host = host.lower().rstrip(".")
    if _NUMERIC_HOST.fullmatch(host):
        import socket  # Slow to import, and seldom needed.

        with contextlib.suppress(OSError):
            return socket.inet_ntoa(socket.inet_aton(host))
    return host


def _names_host(pattern: str, host: str) -> bool:
    """A leading `*.` is any number of labels, and any other `*` stays within one."""
    if not host:
        return False
    wanted = _canonical(pattern).split(".")
    labels = host.split(".")
    if wanted[0] == "*" and len(labels) >= len(wanted):
        wanted = wanted[1:]
        labels = labels[len(labels) - len(wanted) :]
    return len(wanted) == len(labels) and all(map(matches, wanted, labels))


def specifier_fits(rule: ParsedRule, call: ToolCall, *, narrow: bool) -> bool:
    """Whether the specifier matches `call` as a domain, a name or a parameter."""
    if rule.specifier is None:
        return True
    key, colon, value = (part.strip() for part in rule.specifier.partition(":"))
    if call.tool == FETCH_TOOL and key == "domain":
        if narrow and not _PLAIN_URL.match(call.subject):
            return False
        return _names_host(value, host_of(call.subject))
    name = call.subject.removeprefix("/")
    if call.tool in NAMED_BY_TEXT and text_pattern(rule.specifier).matches(name):
        return True
    may_name_parameter = bool(colon) and not narrow
    return may_name_parameter and _parameter_fits(key, value, call)


def _parameter_fits(key: str, pattern: str, call: ToolCall) -> bool:
    given = call.input.get(key)
    # `Bash(timeout:*)` is about a command, although Bash has a parameter of that name.
    is_command_prefix = call.tool == SHELL_TOOL and pattern == "*"
    if given is None or is_command_prefix:
        return False
    text = str(given).lower() if isinstance(given, bool) else str(given)
    return matches(pattern, text)
