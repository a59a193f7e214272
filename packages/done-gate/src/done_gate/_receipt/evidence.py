"""What a session's runs say about the code as it is now.

A result belongs to the code that it ran on. So a pass holds again when the code is the same again,
and a failure on other code says nothing of this code.
"""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

from done_gate._changes.drift import Difference, Drift, differences
from done_gate._events import Change, Probe
from done_gate._paths import is_code, is_test, own_language, role
from done_gate._receipt.bearing import Bearing, Scales
from done_gate._receipt.carried import where_it_is_now
from done_gate._receipt.journal import START, Journal
from done_gate._receipt.parts import Parts
from done_gate._receipt.reach import Reach, Run, folder_of, is_filtered, reach_of
from hook_core.records.gate import PartRow

_MOST_COMPARED = 40
"""How many narrow passes a failure is compared with, so that the work stays linear."""
_MOST_UNANSWERED = 20


class Edit(NamedTuple):
    place: int
    path: str
    call: str


class Evidence:
    """A view of a journal, which holds until its `revision` rises."""

    def __init__(self, journal: Journal) -> None:
        self.journal = journal
        self.settings = journal.settings
        self.revision = journal.revision
        self._checks = [pair for pair in journal.all(Probe) if self._is_a_check(pair[1])]
        self._since: dict[int, list[Difference]] = {}

    @cached_property
    def parts(self) -> Parts:
        root = self.settings.root
        by_folder = {probe.folder: probe for _, probe in self._checks}
        folders = (folder_of(probe, root) for probe in by_folder.values())
        return Parts(root, (row for _, row in self.journal.all(PartRow)), folders)

    @cached_property
    def scales(self) -> Scales:
        return Scales(self.journal, self.parts)

    def since(self, place: int) -> list[Difference]:
        """The files that differ from what they were at a place, the latest change first."""
        if place not in self._since:
            self._since[place] = differences(self.journal.all(Change, place))
        return self._since[place]

    def differs_at(self, place: int) -> bool:
        """Whether any of the session's own changes was in force at a place."""
        return any(each.is_own for each in differences(self.journal.between(Change, START, place)))

    @cached_property
    def differences(self) -> list[Difference]:
        """What anyone has changed since the session began."""
        return where_it_is_now(self.since(START), self.parts)

    @cached_property
    def changed(self) -> list[Difference]:
        """What the session has changed since it began, committed or not."""
        return [each for each in self.differences if each.is_own]

    def changed_in_turn(self) -> list[Difference]:
        """Putting a file back as the session found it leaves nothing new to check."""
        paths = {each.path for each in self.changed}
        return [
            each for each in self.since(self.journal.turn) if each.is_own and each.path in paths
        ]

    @cached_property
    def last_edit(self) -> Edit | None:
        """The session's latest change of code, which may be one that undid another."""
        for place, change in reversed(self.journal.all(Change)):
            is_sure = change.by == "edit" and not change.cosmetic
            if is_sure and is_code(self.settings.relative(change.path)):
                return Edit(place, change.path, change.call)
        return None

    @cached_property
    def all_runs(self) -> list[Run]:
        """Every run of a check, oldest first."""
        changes = list(self.journal.all(Change))
        drift = Drift()
        known: dict[tuple[object, ...], bool] = {}
        runs = []
        for place, probe, reach in reversed(list(self._with_reaches())):
            while changes and changes[-1][0] > place:
                drift.step_back(*changes.pop())
            is_official = any(probe.command == command for _, command in self.settings.probes)
            filtered = is_filtered(probe) and not is_official
            run = Run(place, probe, reach, filtered)
            alike = (drift.steps, reach, probe.check, probe.outcome)
            if alike not in known:
                known[alike] = self._is_present(run, drift)
            is_present = known[alike] and not probe.baseline
            runs.append(run._replace(present=True) if is_present else run)
        return runs[::-1]

    @cached_property
    def checkouts(self) -> set[str]:
        """Where the work is: those with changes, or else the project's, or else any that ran."""
        if changed := [each for each in self.changed if self._needs_a_check(each)]:
            return {self.parts.of(each.path).checkout for each in changed}
        ran_in = {run.reach.checkout for run in self.all_runs} - self.parts.gone
        own = self.parts.of(self.settings.root).checkout
        return {own} if own in ran_in else ran_in

    @cached_property
    def runs(self) -> list[Run]:
        """Those where the work is. Others ran on another copy of the code."""
        here = (
            run for run in self.all_runs if run.reach.checkout in self.checkouts or run.reach.vague
        )
        return [run for run in here if not run.probe.baseline]

    @cached_property
    def passes(self) -> list[Run]:
        """The latest pass of each check on the present code, unless it failed since."""
        decided = (
            run for run in self.runs if run.present and run.probe.outcome in ("pass", "fail")
        )
        return [run for run in latest(decided) if run.probe.outcome == "pass"]

    @cached_property
    def failures(self) -> list[Run]:
        """Those on the present code that stand: no later pass has repeated them."""
        return unanswered([run for run in self.runs if run.present], "fail")

    @cached_property
    def running(self) -> list[Run]:
        return unanswered([run for run in self.runs if run.present], "running")

    @cached_property
    def forgotten(self) -> list[Run]:
        """Tests that failed on earlier code, and that nothing has run to a pass since."""
        tests = [run for run in self.runs if run.probe.check == "test"]
        earlier = [run for run in unanswered(tests, "fail") if not run.present]
        passes = _worth_comparing(self.passes)
        return [run for run in earlier if not _is_answered(run, passes)]

    @cached_property
    def unproven(self) -> list[Difference]:
        """The changed files whose tests have not passed, nor their build where there are none.

        Code that the user or a merge changed counts too, since the receipt is of the code as it is.
        """
        alike = {(run.reach, run.probe.check): run for run in self.passes if not run.is_narrow}
        passes = list(alike.values())
        return [
            each
            for each in self.differences
            if self._needs_a_check(each)
            and self.parts.of(each.path).checkout in self.checkouts
            and not self._is_proven(each.path, passes)
        ]

    def last_pass_before(self, failure: Run) -> Run | None:
        """The latest earlier pass that ran what this failure did."""
        passes = [
            run for run in self.runs if run.probe.outcome == "pass" and run.place < failure.place
        ]
        same = (run for run in _worth_comparing(passes) if run.repeats(failure))
        return max(same, key=lambda run: run.place, default=None)

    def stale_by(self, run: Run, least: Bearing = Bearing.FAINT) -> list[Difference]:
        """What changed since a run, and bears on it at least so much."""
        return [each for each in self.since(run.place) if self.scales.weigh(each, run) >= least]

    def _is_a_check(self, probe: Probe) -> bool:
        """Running any program is no check, unless it compiles the code or the user says so."""
        if probe.check != "run" or probe.exact:
            return True
        if probe.also:
            return probe.outcome == "pass"
        return any(probe.command.startswith(command) for _, command in self.settings.probes)

    def _with_reaches(self) -> Iterator[tuple[int, Probe, Reach]]:
        known: dict[tuple[object, ...], Reach] = {}
        for place, probe in self._checks:
            alike = (probe.folder, probe.language, probe.targets, probe.packages)
            if alike not in known:
                known[alike] = reach_of(probe, self.parts, self.settings.root)
            yield place, probe, known[alike]

    def _is_present(self, run: Run, drift: Drift) -> bool:
        if any(self.scales.weigh(each, run) for each in drift.files.values()):
            return False
        # A comment or a formatter may be just what the linter wanted.
        if run.probe.outcome == "fail" and run.probe.check != "test":
            return not any(self.scales.by_place(path, run) for path in drift.touched)
        return True

    def _needs_a_check(self, change: Difference) -> bool:
        return role(self.settings.relative(change.path)) != "tooling"

    def _is_proven(self, path: str, passes: list[Run]) -> bool:
        part = self.parts.of(path)
        covering = [run for run in passes if run.covers(path, part)]
        if any(run.is_of("test") for run in covering):
            return True
        compiles = any(run.is_of("build") or run.probe.check == "types" for run in covering)
        return compiles and not self._may_have_tests(path)

    def _may_have_tests(self, path: str) -> bool:
        part, spoken = self.parts.of(path), own_language(path)
        if part.tested and (not spoken or spoken in part.tested or "any" in part.tested):
            return True
        if self.settings.command_for("test"):
            return True
        tests = (run for run in self.runs if run.probe.check == "test")
        if any(self.scales.by_place(path, run) == Bearing.SURE for run in latest(tests)):
            return True
        written = (each.path for each in self.changed if is_test(self.settings.relative(each.path)))
        return any(self.parts.of(test) == part for test in written)


def latest(runs: Iterable[Run]) -> list[Run]:
    """The last run of each check, oldest first."""
    last = {run.suite: run for run in runs}
    return sorted(last.values(), key=lambda run: run.place)


def unanswered(runs: list[Run], outcome: str) -> list[Run]:
    """The runs with this outcome that no later pass repeats, oldest first.

    Of each kind of check, only the latest few are looked for.
    """
    counts: Counter[str] = Counter()
    settled: set[tuple[str, str, str]] = set()
    passes: dict[bool, list[Run]] = {False: [], True: []}
    found = []
    for run in reversed(runs):
        if run.suite in settled or run.probe.outcome not in ("pass", "fail", outcome):
            continue
        settled.add(run.suite)
        if run.probe.outcome == "pass":
            alike = passes[run.probe.scope == "whole"]
            if len(alike) < _MOST_COMPARED:
                alike.append(run)
            continue
        if run.probe.outcome != outcome or counts[run.probe.check] == _MOST_UNANSWERED:
            continue
        if not _is_answered(run, [*passes[True], *passes[False]]):
            counts[run.probe.check] += 1
            found.append(run)
    return found[::-1]


def _is_answered(run: Run, passes: list[Run]) -> bool:
    """Whether one pass repeats the run, or several between them rerun each test that failed."""
    if any(each.repeats(run) for each in passes):
        return True
    names = run.probe.failures
    if len(names) < 2 or run.probe.failed > len(names):
        return False
    singly = (run._replace(probe=replace(run.probe, failures=(name,), failed=1)) for name in names)
    return all(any(each.repeats(one) for each in passes) for one in singly)


def _worth_comparing(passes: list[Run]) -> list[Run]:
    whole = [run for run in passes if run.probe.scope == "whole"]
    narrow = [run for run in passes if run.probe.scope != "whole"]
    return whole[-_MOST_COMPARED:] + narrow[-_MOST_COMPARED:]
