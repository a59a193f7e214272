"""Whether one rule covers all of another. In doubt it does not, so that no sound rule is lost."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

from hook_core._tools.lint import commands, paths
from hook_core._tools.lint.model import Entry
from hook_core.permissions import ToolCall
from hook_core.permissions.judging import Scene
from hook_core.permissions.rules import SYNONYMS, Parsed, names_tool, specifier_fits

_NAMED_BY_TEXT = frozenset({"Agent", "Task", "Skill", "WebSearch"})
_SYNONYMS = "|".join(sorted({flag for flags in SYNONYMS.values() for flag in flags}))
# What a covered rule need not repeat: flags that have other spellings, classes and escapes.
_OPTIONAL = re.compile(rf"(?<= )(?:-\w+|{_SYNONYMS})|\[[^\]]*\]|\\.")


def covers(outer: Entry, inner: Entry, scene: Scene) -> bool:
    if inner.is_path:
        return _covers_path(outer, inner, scene)
    whole_server = inner.tool.startswith("mcp__") and inner.tool.count("__") == 1
    tool = f"{inner.tool}__*" if whole_server and "*" not in inner.tool else inner.tool
    if not names_tool(outer.tool, tool, narrow=outer.rule.kind == "allow"):
        return False
    wide, narrow = outer.specifier, inner.specifier
    if wide is None or narrow is None or wide == narrow:
        return wide in (None, narrow)
    if inner.tool == "Bash":
        if inner.rule.kind != "allow":
            return commands.restriction_covers(wide, narrow)
        allows = outer.rule.kind == "allow"
        return (commands.allow_covers if allows else commands.restriction_shadows)(wide, narrow)
    if inner.tool == "WebFetch":
        return _covers_domain(wide, narrow)
    # With a colon, a deny or ask rule may be about a parameter.
    plain = inner.rule.kind == "allow" or ":" not in narrow
    return inner.tool in _NAMED_BY_TEXT and plain and commands.text_covers(wide, narrow)


def _covers_path(outer: Entry, inner: Entry, scene: Scene) -> bool:
    """A path rule reaches further than its tool: to other file tools, and to shell commands."""
    allows = inner.rule.kind == "allow"
    if outer.specifier is None:
        reads = allows and inner.tool == "Read" and paths.is_inside(inner, scene)
        named = names_tool(outer.tool, "Read", narrow=outer.rule.kind == "allow")
        return outer.tool == "*" or (reads and named)
    # A Read deny rule stops the Edit tool but not a redirect, so it covers no Edit rule.
    if outer.tool != inner.tool:
        return False
    # An Edit allow rule also permits reading, which no Edit rule takes away.
    still_reads = allows and inner.tool == "Edit" and outer.rule.kind != "allow"
    if still_reads and not paths.is_inside(inner, scene):
        return False
    return paths.path_covers(outer, inner, scene)


def _covers_domain(wide: str, narrow: str) -> bool:
    """The narrow rule's stars stay in the hosts that stand for it, where only a star fits them."""
    key, _, host = (part.strip() for part in narrow.partition(":"))
    deeper = ["*." * (wide.count(".") + 1) + host] * (host.split(".")[0] == "*")
    calls = (ToolCall("WebFetch", {"url": f"https://{h}/"}, Path()) for h in (host, *deeper))
    rule = Parsed("WebFetch", wide)
    return key == "domain" and all(specifier_fits(rule, call, narrow=False) for call in calls)


class Candidates:
    """Finds the few rules that may cover a given one, so that not every pair is compared.

    A rule's fixed text appears in any rule that it covers. So each is filed under the rarest
    three characters of that text, and looked up by every three characters of the other.
    """

    def __init__(self, entries: Sequence[Entry], scene: Scene) -> None:
        self._scene = scene
        firsts: dict[object, Entry] = {}
        for entry in entries:
            firsts.setdefault((entry.rule, entry.exceptions), entry)
        entries = list(firsts.values())
        needs = [_triples(*re.findall(r"[a-z0-9_-]+", _fixed_text(entry))) for entry in entries]
        counts = Counter(triple for triples in needs for triple in triples)
        self._filed: dict[str, list[tuple[int, Entry]]] = defaultdict(list)
        for rank, (entry, triples) in enumerate(zip(entries, needs, strict=True)):
            rarest = min(triples, key=counts.__getitem__, default="")
            self._filed[rarest].append((rank, entry))
        self._needs = needs

    def of(self, inner: Entry) -> Iterator[Entry]:
        """In the order in which they were given."""
        texts = [inner.tool + "__", re.sub(r"[\\'\"]", "", inner.specifier or "")]
        if inner.is_path:
            texts += ("/".join(place) for place in paths.places(inner, self._scene))
        present = _triples(" ".join(texts).lower())
        found = [item for key in ("", *present) for item in self._filed.get(key, ())]
        return (e for rank, e in sorted(found) if e is not inner and self._needs[rank] <= present)


def _fixed_text(entry: Entry) -> str:
    if entry.specifier is None:
        return entry.tool.lower() if entry.tool not in _NAMED_BY_TEXT else ""
    looks_past_folder = entry.tool == "Bash" and entry.rule.kind != "allow"
    text = re.sub(r"\A\S*/", "", entry.specifier) if looks_past_folder else entry.specifier
    return _OPTIONAL.sub(" ", text).lower()


def _triples(*texts: str) -> set[str]:
    return {text[at : at + 3] for text in texts for at in range(len(text) - 2)}
