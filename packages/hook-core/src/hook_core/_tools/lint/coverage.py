"""Whether one rule covers all of another. In doubt it does not, so that no sound rule is lost."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from pathlib import Path

from hook_core._claude.tools import FETCH_TOOL, MCP_PREFIX, SHELL_TOOL
from hook_core._tools.lint import commands, paths
from hook_core._tools.lint.model import RuleItem
from hook_core.calls import input_for
from hook_core.permissions import ToolCall
from hook_core.permissions.judging import Scene
from hook_core.permissions.rules import (
    NAMED_BY_TEXT,
    ParsedRule,
    names_tool,
    program_of,
    specifier_fits,
)

_OPTION = re.compile(r"(?<= )-[\w-]+")
"""A deny rule's `--force` also matches `-f`, so a rule that it covers need not repeat it."""
_CLASS_OR_ESCAPE = re.compile(r"\[[^\]]*\]|\\.")
_QUOTING = re.compile(r"[\\'\"]")
_PROGRAMS_FOLDER = re.compile(r"\A\S*/")
_WORD = re.compile(r"[a-z0-9_-]+")


def covers(outer: RuleItem, inner: RuleItem, scene: Scene) -> bool:
    """Whether `outer` matches every call that `inner` does."""
    if inner.is_path:
        return _covers_path(outer, inner, scene)
    if not names_tool(outer.tool, _as_pattern(inner.tool), narrow=outer.allows):
        return False
    wide, narrow = outer.specifier, inner.specifier
    if wide is None or wide == narrow:
        return True
    if narrow is None:
        return False
    if inner.tool == SHELL_TOOL:
        if not inner.allows:
            return commands.restriction_covers(wide, narrow)
        if outer.allows:
            return commands.allow_covers(wide, narrow)
        return commands.restriction_shadows(wide, narrow)
    if inner.tool == FETCH_TOOL:
        return _covers_domain(wide, narrow)
    may_name_parameter = not inner.allows and ":" in narrow
    if inner.tool not in NAMED_BY_TEXT or may_name_parameter:
        return False
    return commands.text_covers(wide, narrow)


def _as_pattern(tool: str) -> str:
    """`mcp__server` stands for all of `mcp__server__*`."""
    is_whole_server = tool.startswith(MCP_PREFIX) and tool.count("__") == 1 and "*" not in tool
    return f"{tool}__*" if is_whole_server else tool


def _covers_path(outer: RuleItem, inner: RuleItem, scene: Scene) -> bool:
    """A path rule reaches further than its tool: to other file tools, and to shell commands."""
    if outer.specifier is None:
        if outer.tool == "*":
            return True
        only_serves_read = inner.allows and inner.tool == "Read" and paths.is_inside(inner, scene)
        return only_serves_read and names_tool(outer.tool, "Read", narrow=outer.allows)
    # A Read deny rule stops the Edit tool but not a redirect, so it covers no Edit rule.
    if outer.tool != inner.tool:
        return False
    # An Edit allow rule also permits reading, which no Edit rule takes away.
    still_reads = inner.allows and inner.tool == "Edit" and not outer.allows
    if still_reads and not paths.is_inside(inner, scene):
        return False
    return paths.path_covers(outer, inner, scene)


def _covers_domain(wide: str, narrow: str) -> bool:
    """The narrow rule's stars stay in the hosts that stand for it, where only a star fits them."""
    key, _, host = (part.strip() for part in narrow.partition(":"))
    if key != "domain":
        return False
    hosts = [host]
    if host.split(".")[0] == "*":
        more_labels_than_wide = "*." * (wide.count(".") + 1)
        hosts.append(more_labels_than_wide + host)
    inputs = (input_for(FETCH_TOOL, f"https://{each}/") for each in hosts)
    calls = (ToolCall(FETCH_TOOL, given, Path()) for given in inputs)
    return all(specifier_fits(ParsedRule(FETCH_TOOL, wide), call, narrow=False) for call in calls)


class Candidates:
    """Finds the few rules that may cover a given one, so that not every pair is compared.

    A rule's fixed text appears in any rule that it covers. So each is filed under the rarest
    three characters of that text, and looked up by every three characters of the other.
    """

    def __init__(self, items: Sequence[RuleItem], scene: Scene) -> None:
        self._scene = scene
        firsts: dict[object, RuleItem] = {}
        for item in items:
            firsts.setdefault((item.rule, item.exceptions), item)
        self._items = list(firsts.values())
        self._needs = [_triples(*_WORD.findall(_fixed_text(item))) for item in self._items]
        counts = Counter(triple for triples in self._needs for triple in triples)
        self._ranks_by_triple: dict[str, list[int]] = defaultdict(list)
        for rank, triples in enumerate(self._needs):
            rarest = min(triples, key=counts.__getitem__, default="")
            self._ranks_by_triple[rarest].append(rank)

    def of(self, inner: RuleItem) -> list[RuleItem]:
        """The rules that may cover `inner`, in the order in which they were given."""
        texts = [inner.tool + "__", _QUOTING.sub("", inner.specifier or "")]
        if inner.is_path:
            texts += ("/".join(place) for place in paths.places(inner, self._scene))
        present = _triples(" ".join(texts).lower())
        ranks = (rank for key in ("", *present) for rank in self._ranks_by_triple.get(key, ()))
        found = (self._items[rank] for rank in sorted(ranks) if self._needs[rank] <= present)
        return [item for item in found if item is not inner]


def _fixed_text(item: RuleItem) -> str:
    """What any rule that `item` covers must repeat."""
    if item.specifier is None:
        return "" if item.tool in NAMED_BY_TEXT else item.tool.lower()
    text = item.specifier
    if item.tool == SHELL_TOOL and not item.allows:
        if program_of(text):
            text = _OPTION.sub(" ", text)
        text = _PROGRAMS_FOLDER.sub("", text)
    return _CLASS_OR_ESCAPE.sub(" ", text).lower()


def _triples(*texts: str) -> set[str]:
    return {text[at : at + 3] for text in texts for at in range(len(text) - 2)}
