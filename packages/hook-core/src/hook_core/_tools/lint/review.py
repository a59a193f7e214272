"""From all the rules for a folder to one finding for each faulty rule."""

from collections.abc import Iterator
from pathlib import Path

from hook_core._tools.lint.coverage import Candidates, covers
from hook_core._tools.lint.flaws import flaw_of
from hook_core._tools.lint.model import Entry, Fault, Finding, Flaw, masked
from hook_core._tools.lint.paths import pattern_of
from hook_core._tools.lint.sources import Sources
from hook_core.display import short_path
from hook_core.permissions.rules import is_broad

_STRENGTH = {"deny": 0, "ask": 1, "allow": 2}
_REACH = {"managed": 0, "flag": 1, "user": 1, "project": 2, "local": 3}
_REMOVABLE = (Fault.SHADOWED, Fault.REDUNDANT, Fault.JUNK, Fault.SECRET)
_LONGEST_COMPARED = 4096
_BROAD = Flaw(
    Fault.BROAD,
    "It lets any code run, and auto mode drops it.",
    "Replace it with rules for the commands that you trust, such as Bash(python -m pytest:*).",
)
_IDLE_EXCEPTION = Flaw(
    Fault.IGNORED,
    "A `!` rule takes back only earlier rules for the same tool in its own list, and has none.",
    "Move it below the rule that it is an exception to.",
)


def review(sources: Sources) -> list[Finding]:
    """By file, and within a file in the order of its lists."""
    found = _Review(sources).findings()
    order = {path: rank for rank, path in enumerate(sources.files)}
    return sorted([*sources.findings, *found], key=lambda finding: order[finding.file])


class _Review:
    def __init__(self, sources: Sources) -> None:
        self._sources, self._scene, self._dropped = sources, sources.scene, sources.dropped
        self._found: dict[Entry, Finding] = {}

    def findings(self) -> list[Finding]:
        entries = self._sources.entries
        # Of two rules that say the same, the one that comes first here is the one to keep.
        sound = sorted(
            self._well_formed(), key=lambda e: (_STRENGTH[e.rule.kind], _REACH[e.rule.scope])
        )
        self._rank = {entry: rank for rank, entry in enumerate(sound)}
        index = Candidates([e for e in sound if e.rule.file not in self._dropped], self._scene)
        candidates = {entry: list(index.of(entry)) for entry in sound}
        for entry in sound:
            self._check_shadowed(entry, candidates[entry])
        # From the last, so that every rule's cause is either kept or has a cause that is.
        for entry in reversed(sound):
            if entry not in self._found:
                self._check_needed(entry, candidates[entry])
        return [self._found[entry] for entry in entries if entry in self._found]

    def _well_formed(self) -> Iterator[Entry]:
        started: set[tuple[Path, str, str]] = set()
        for entry in self._sources.entries:
            own_list = (entry.rule.file, entry.rule.kind, entry.tool)
            if flaw := flaw_of(entry, self._scene):
                self._add(entry, flaw)
            elif not entry.is_exception:
                yield from [entry] * (len(entry.rule.text) <= _LONGEST_COMPARED)
            elif own_list not in started:
                self._add(entry, _IDLE_EXCEPTION)
            if entry.specifier and not entry.is_exception:
                started.add(own_list)

    def _check_shadowed(self, entry: Entry, candidates: list[Entry]) -> None:
        stronger = (c for c in candidates if _STRENGTH[c.rule.kind] < _STRENGTH[entry.rule.kind])
        cause = None
        for each in (c for c in stronger if covers(c, entry, self._scene)):
            if not _only_here(each, entry):
                reason = f"It can never apply: {self._name(each, entry)} covers all of it."
                fix = f"Remove it, or narrow the {each.rule.kind} rule."
                return self._add(entry, Flaw(Fault.SHADOWED, reason, fix), each)
            cause = cause or each
        if cause:
            reason = f"It can never apply here: {self._name(cause, entry)} covers all of it."
            fix = f"Narrow the {cause.rule.kind} rule, or remove this if no other project needs it."
            self._add(entry, Flaw(Fault.SHADOWED, reason, fix), cause, keep=True)
        return None

    def _check_needed(self, entry: Entry, candidates: list[Entry]) -> None:
        broad = entry.rule.kind == "allow" and is_broad(entry.rule.text)
        cause = None
        for each in (c for c in candidates if self._replaces(c, entry)):
            same = covers(entry, each, self._scene)
            if same and self._rank[each] > self._rank[entry]:
                continue
            if same or (not broad and not (each.rule.kind == "allow" and is_broad(each.rule.text))):
                says = "says the same" if same else "already covers it"
                reason = f"It adds nothing: {self._name(each, entry)} {says}."
                return self._add(entry, Flaw(Fault.REDUNDANT, reason, "Remove it."), each)
            cause = cause or each
        if broad:
            self._add(entry, _BROAD)
        elif cause:
            reason = f"Outside auto mode it adds nothing: {self._name(cause, entry)} covers it."
            fix = "Keep this rule and remove the broad one."
            self._add(entry, Flaw(Fault.REDUNDANT, reason, fix), cause, keep=True)
        return None

    def _replaces(self, outer: Entry, inner: Entry) -> bool:
        """Whether `outer` does all of `inner`'s work, for everyone who has `inner`."""
        wide, narrow = outer.rule, inner.rule
        if wide.kind != narrow.kind or _only_here(outer, inner):
            return False
        if (found := self._found.get(outer)) and found.flaw.fault is not Fault.BROAD:
            return False
        reaches = wide.scope == "managed" or (narrow.scope == "local" != wide.scope)
        available = wide.file == narrow.file or (reaches and wide in self._sources.in_force)
        return available and covers(outer, inner, self._scene)

    def _add(
        self, entry: Entry, flaw: Flaw, cause: Entry | None = None, *, keep: bool = False
    ) -> None:
        rule = entry.rule
        ours = rule.scope != "managed" and rule.file not in self._dropped
        # Removing a `!` rule would widen the rules before it.
        narrows = rule.kind == "allow" and not entry.is_exception
        fixable = flaw.fault in _REMOVABLE and ours and narrows and not keep
        self._found[entry] = Finding(rule.file, flaw, entry, cause, fixable)

    def _name(self, cause: Entry, entry: Entry) -> str:
        rule = cause.rule
        place = f" in {short_path(rule.file, Path(self._scene.home))}"
        return f"the {rule.kind} rule {masked(rule.text)}{place * (rule.file != entry.rule.file)}"


def _only_here(outer: Entry, inner: Entry) -> bool:
    """Whether `inner` serves other projects, where `outer` may not cover it."""
    if inner.rule.scope in ("project", "local"):
        return False
    if outer.rule.scope in ("project", "local"):
        return True
    if not inner.is_path or outer.tool == "*":
        return False
    moves = pattern_of(inner).anchor == "here"
    if not outer.is_path or (outer.tool == "Edit" and outer.rule.kind != inner.rule.kind):
        return not moves  # It was covered because it lies inside this project.
    return moves != (pattern_of(outer).anchor == "here")
