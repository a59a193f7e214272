"""From all the rules for a folder to one finding for each faulty rule."""

from pathlib import Path

from hook_core._tools.lint.coverage import Candidates, covers
from hook_core._tools.lint.flaws import excess_of, flaw_of
from hook_core._tools.lint.model import Fault, Flaw, LintFinding, RuleItem
from hook_core._tools.lint.path_flaws import names_nothing
from hook_core._tools.lint.paths import pattern_of
from hook_core._tools.lint.survey import Survey
from hook_core.display import short_path
from hook_core.permissions.rules import is_broad

_STRENGTH = {"deny": 0, "ask": 1, "allow": 2}
_REACH = {"managed": 0, "flag": 1, "user": 1, "project": 2, "local": 3}
_REMOVABLE = (Fault.SHADOWED, Fault.REDUNDANT, Fault.JUNK, Fault.SECRET)
_EXCESSES = (Fault.BROAD, Fault.DANGEROUS)
_LONGEST_COMPARED = 4096
_IDLE_EXCEPTION = Flaw(
    Fault.IGNORED,
    "A `!` rule takes back only earlier rules for the same tool in its own list, and has none.",
    "Move it below the rule that it is an exception to.",
)


def review(survey: Survey) -> list[LintFinding]:
    """The findings by file, and within a file in the order of its lists."""
    found = [*survey.file_findings, *_Review(survey).findings()]
    order = {file.path: rank for rank, file in enumerate(survey.files)}
    return sorted(found, key=lambda finding: order[finding.file])


class _Review:
    """One pass over a survey. A rule keeps the first finding that it gets."""

    def __init__(self, survey: Survey) -> None:
        self._survey = survey
        self._scene = survey.scene
        self._found: dict[RuleItem, LintFinding] = {}
        self._rank: dict[RuleItem, int] = {}
        """Of two rules that say the same, the one with the lower rank is the one to keep."""

    def findings(self) -> list[LintFinding]:
        working = sorted(self._check_each_alone(), key=_precedence)
        self._rank = {item: rank for rank, item in enumerate(working)}
        loaded = [item for item in working if item.rule.file not in self._survey.dropped]
        index = Candidates(loaded, self._scene)
        candidates = {item: index.of(item) for item in working}
        for item in working:
            self._check_shadowed(item, candidates[item])
        # From the last, so that every rule's cause is either kept or has a cause that is.
        for item in reversed(working):
            if item not in self._found:
                self._check_needed(item, candidates[item])
        for item in working:
            if item not in self._found and (flaw := names_nothing(item, self._survey)):
                self._add(item, flaw)
        return [self._found[item] for item in self._survey.items if item in self._found]

    def _check_each_alone(self) -> list[RuleItem]:
        """Returns the rules that work, and so are worth comparing."""
        working = []
        lists_with_rules: set[tuple[Path, str, str]] = set()
        for item in self._survey.items:
            own_list = (item.rule.file, item.rule.kind, item.tool)
            if flaw := flaw_of(item, self._survey):
                self._add(item, flaw)
            elif item.is_exception:
                if own_list not in lists_with_rules:
                    self._add(item, _IDLE_EXCEPTION)
            elif len(item.rule.text) <= _LONGEST_COMPARED:
                working.append(item)
            if item.specifier and not item.is_exception:
                lists_with_rules.add(own_list)
        return working

    def _check_shadowed(self, item: RuleItem, candidates: list[RuleItem]) -> None:
        local_cause = None
        for other in candidates:
            is_stronger = _STRENGTH[other.rule.kind] < _STRENGTH[item.rule.kind]
            if not is_stronger or not covers(other, item, self._scene):
                continue
            if not _covers_only_here(other, item):
                reason = f"It can never apply: {self._name(other, item)} covers all of it."
                self._add(item, Flaw(Fault.SHADOWED, reason), other)
                return
            local_cause = local_cause or other
        if local_cause:
            reason = f"It can never apply here: {self._name(local_cause, item)} covers all of it."
            fix = "Remove it if no other project needs it."
            self._add(item, Flaw(Fault.SHADOWED, reason, fix), local_cause, keep=True)

    def _check_needed(self, item: RuleItem, candidates: list[RuleItem]) -> None:
        broad_cause = None
        for other in candidates:
            if not self._replaces(other, item):
                continue
            if covers(item, other, self._scene):
                if self._rank[other] < self._rank[item]:
                    self._add_redundant(item, other, "says the same")
                    return
            elif not _is_broad(other):
                self._add_redundant(item, other, "already covers it")
                return
            else:
                broad_cause = broad_cause or other
        if excess := excess_of(item, self._survey):
            self._add(item, excess)
        elif broad_cause:
            name = self._name(broad_cause, item)
            reason = f"Outside auto mode it adds nothing: {name} covers it."
            fix = "Keep this rule and remove the broad one."
            self._add(item, Flaw(Fault.REDUNDANT, reason, fix), broad_cause, keep=True)

    def _replaces(self, outer: RuleItem, inner: RuleItem) -> bool:
        """Whether `outer` does all of `inner`'s work, for everyone who has `inner`."""
        if outer.rule.kind != inner.rule.kind or _covers_only_here(outer, inner):
            return False
        finding = self._found.get(outer)
        if finding and finding.flaw.fault not in _EXCESSES:
            return False
        return self._comes_along(outer, inner) and covers(outer, inner, self._scene)

    def _comes_along(self, outer: RuleItem, inner: RuleItem) -> bool:
        """Whether whoever has `inner`'s file also has `outer`."""
        if outer.rule.file == inner.rule.file:
            return True
        binds_everyone = outer.rule.scope == "managed"
        only_inner_is_personal = inner.rule.scope == "local" and outer.rule.scope != "local"
        return (binds_everyone or only_inner_is_personal) and outer.rule in self._survey.in_force

    def _add_redundant(self, item: RuleItem, cause: RuleItem, relation: str) -> None:
        reason = f"It adds nothing: {self._name(cause, item)} {relation}."
        self._add(item, Flaw(Fault.REDUNDANT, reason), cause)

    def _add(
        self, item: RuleItem, flaw: Flaw, cause: RuleItem | None = None, *, keep: bool = False
    ) -> None:
        # Removing a `!` rule would widen the rules before it.
        removal_narrows = item.allows and not item.is_exception
        is_unwanted = flaw.fault in _REMOVABLE and not keep
        fixable = is_unwanted and removal_narrows and item.rule.file in self._survey.editable
        self._found[item] = LintFinding(item.rule.file, flaw, item, cause, fixable)

    def _name(self, cause: RuleItem, item: RuleItem) -> str:
        name = f"the {cause.rule.kind} rule {cause.shown}"
        if cause.rule.file == item.rule.file:
            return name
        return f"{name} in {short_path(cause.rule.file, Path(self._scene.home))}"


def _is_broad(item: RuleItem) -> bool:
    return item.allows and is_broad(item.rule.text)


def _precedence(item: RuleItem) -> tuple[int, int]:
    return _STRENGTH[item.rule.kind], _REACH[item.rule.scope]


def _covers_only_here(outer: RuleItem, inner: RuleItem) -> bool:
    """Whether `inner` serves other projects, where `outer` may not cover it."""
    if inner.in_project:
        return False
    if outer.in_project:
        return True
    if not inner.is_path or outer.tool == "*":
        return False
    inner_moves = pattern_of(inner).anchor == "here"
    restricts_editing = outer.tool == "Edit" and outer.rule.kind != inner.rule.kind
    if not outer.is_path or restricts_editing:
        return not inner_moves  # It was covered because it lies inside this project.
    outer_moves = pattern_of(outer).anchor == "here"
    return inner_moves != outer_moves
