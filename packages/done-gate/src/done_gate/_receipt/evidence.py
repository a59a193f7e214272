"""What a session's runs say about the code as it is now.

A result belongs to the code that it ran on. So a pass holds again when the code is the same again,
and a failure on other code says nothing of this code.

An ending goes through the different checks and the changed files, not through each run and change.
"""

import itertools
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cached_property
from operator import attrgetter
from typing import NamedTuple

from done_gate._changes.drift import Difference, Drift
from done_gate._events import Change, Probe
from done_gate._paths import is_code, is_test, own_language
from done_gate._receipt.bearing import Bearing, Scales
from done_gate._receipt.carried import where_it_is_now
from done_gate._receipt.journal import START, Journal
from done_gate._receipt.parts import Part, Parts
from done_gate._receipt.presence import Presence
from done_gate._receipt.reach import Run, folder_of
from done_gate._receipt.recoveries import MOST_RUNS, Recoveries, Recovery
from hook_core.records.gate import PartRow

_MOST_COMPARED = 40
"""How many narrow passes a failure is compared with, so that the work stays linear."""
_MOST_UNANSWERED = 20
_path = attrgetter("path")


class Edit(NamedTuple):
    place: int
    path: str
    call: str


class _Followed(NamedTuple):
    """The recoveries up to some point, and what they were taken on."""

    recoveries: Recoveries
    checkouts: set[str]
    length: int
    settled: int


class Evidence:
    """A view of a journal, which holds until its `revision` rises."""

    def __init__(self, journal: Journal, earlier: "Evidence | None" = None) -> None:
        """An `earlier` view of the same journal only saves work."""
        self.journal = journal
        self.settings = journal.settings
        self.revision = journal.revision
        parts = _parts_of(journal)
        alike = earlier if earlier and earlier.parts.is_like(parts) else None
        self.scales: Scales = alike.scales if alike else Scales(journal, parts)
        self._presence: Presence = (
            alike._presence if alike else Presence(journal.drift, self.scales)
        )
        self._followed: _Followed | None = alike._followed if alike else None
        self.parts: Parts = self.scales.parts
        self._since: dict[int, list[Difference]] = {}

    def since(self, place: int) -> list[Difference]:
        """The files that differ from what they were at a place, the latest change first."""
        if place not in self._since:
            self._since[place] = self.journal.drift.since(place)
        return self._since[place]

    def differs_at(self, place: int) -> bool:
        """Whether any of the session's own changes was in force at a place."""
        drift = Drift(self.journal.between(Change, START, place))
        return any(each.is_own for each in drift.since(START))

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
        """The runs that say anything, oldest first.

        Of runs that are alike, those are the first, the last, and the last on the present code.
        """
        runs = itertools.chain.from_iterable(
            map(self._presence.telling, self.journal.checks.series)
        )
        return sorted(runs, key=attrgetter("place"))

    def every_failure(self) -> list[Run]:
        """With those that `all_runs` leaves out."""
        failed = (pair for pair in self.journal.all(Probe) if pair[1].outcome == "fail")
        return list(map(self._presence.as_of_now, self._as_runs(failed)))

    @cached_property
    def checkouts(self) -> set[str]:
        """Where the work is: those with changes, or else the project's, or else any that ran."""
        with_changes = set(map(self.scales.checkout_to_check, map(_path, self.changed)))
        if changed := {checkout for checkout in with_changes if checkout is not None}:
            return changed
        ran_in = {run.reach.checkout for run in self.all_runs} - self.parts.gone
        own = self.parts.of(self.settings.root).checkout
        return {own} if own in ran_in else ran_in

    @cached_property
    def runs(self) -> list[Run]:
        """Those where the work is. Others ran on another copy of the code."""
        return list(filter(self._is_here, self.all_runs))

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
        wide = [run for run in self.passes if not run.is_narrow and not self.is_of_old_build(run)]
        tests = [run for run in wide if run.is_of("test")]
        builds = [run for run in wide if run.is_of("build") or run.probe.check == "types"]
        untested = [
            each
            for each in self.scales.not_covered(self.differences, tests)
            if self.scales.checkout_to_check(each.path) in self.checkouts
        ]
        unbuilt = set(self.scales.not_covered(untested, builds))
        return [each for each in untested if each in unbuilt or self._may_have_tests(each.path)]

    def is_of_old_build(self, run: Run) -> bool:
        """Whether it built nothing itself, and the present code is not known to have been built."""
        if not run.probe.prebuilt:
            return False
        earlier = self._as_runs(reversed(self.journal.between(Probe, START, run.place - 1)))
        passes = (each for each in earlier if each.probe.outcome == "pass")
        builds = (each for each in passes if each.is_of("build") and not each.probe.prebuilt)
        last = next(builds, None)
        return last is None or not self._presence.as_of_now(last).present

    @cached_property
    def left_behind(self) -> list[Run]:
        """Tests that passed, and have not run since a part that they depend on changed."""
        if len(self.parts.recorded) < 2:
            return []
        tests = [run for run in self.runs if run.probe.check == "test"]
        last_by_parts = {run.reach.parts: run for run in tests if run.probe.outcome == "pass"}
        fresh = [run for run in self.passes if run.probe.check == "test"]
        return [
            run
            for run in last_by_parts.values()
            if any(self.scales.is_used_by(each.path, run) for each in self.stale_by(run))
            and not any(self._takes_in(each, run) for each in fresh)
        ]

    def _takes_in(self, wider: Run, run: Run) -> bool:
        parts = run.reach.parts
        return all(wider.covers("", part) and self.scales.goes_into(part, wider) for part in parts)

    @cached_property
    def recoveries(self) -> list[Recovery]:
        """Those among the latest runs where the work is."""
        journal = self.journal
        if not journal.all(Change):
            return []
        recoveries, known = self._recoveries_so_far()
        new = self._as_runs(reversed(journal.all(Probe, known - 1)))
        recoveries.extend(list(itertools.islice(filter(self._is_here, new), MOST_RUNS))[::-1])
        self._followed = _Followed(recoveries, self.checkouts, journal.length, len(journal.settled))
        return recoveries.found

    def last_pass_before(self, failure: Run) -> Run | None:
        """The latest earlier pass that ran what this failure did."""
        compared: Counter[str] = Counter()
        passes = (
            (place, probe)
            for place, probe in reversed(self.journal.between(Probe, START, failure.place - 1))
            if probe.outcome == "pass" and compared[probe.scope] < _MOST_COMPARED
        )
        for run in filter(self._is_here, self._as_runs(passes)):
            if run.repeats(failure):
                return self._presence.as_of_now(run)
            compared[run.probe.scope] += 1
        return None

    def stale_by(self, run: Run, least: Bearing = Bearing.FAINT) -> list[Difference]:
        """What changed since a run, and bears on it at least so much."""
        return [each for each in self.since(run.place) if self.scales.weigh(each, run) >= least]

    def _is_here(self, run: Run) -> bool:
        is_in_checkout = run.reach.checkout in self.checkouts or run.reach.vague
        return is_in_checkout and not run.probe.baseline

    def _as_runs(self, probes: Iterable[tuple[int, Probe]]) -> Iterator[Run]:
        """Those that are checks, not yet set against the present code."""
        counts = self.journal.checks.counts
        return (self.scales.run_of(place, probe) for place, probe in probes if counts(probe))

    def _recoveries_so_far(self) -> tuple[Recoveries, int]:
        """With how many facts they have taken in. A late outcome among those may change them."""
        followed = self._followed
        if followed and followed.checkouts == self.checkouts:
            settled_since = self.journal.settled[followed.settled :]
            if all(place >= followed.length for place in settled_since):
                return followed.recoveries, followed.length
        return Recoveries(self.journal), 0

    def _may_have_tests(self, path: str) -> bool:
        part, spoken = self.parts.of(path), own_language(path)
        if part.tested and (not spoken or spoken in part.tested or "any" in part.tested):
            return True
        if self.settings.command_for("test") or part in self._parts_with_changed_tests:
            return True
        tests = (run for run in self.runs if run.probe.check == "test")
        return any(self.scales.by_place(path, run) == Bearing.SURE for run in latest(tests))

    @cached_property
    def _parts_with_changed_tests(self) -> set[Part]:
        paths = map(_path, self.changed)
        return {self.parts.of(path) for path in paths if is_test(self.settings.relative(path))}


def _parts_of(journal: Journal) -> Parts:
    root = journal.settings.root
    probes = (series[-1][1] for series in journal.checks.series)
    by_folder = {probe.folder: probe for probe in probes}
    folders = (folder_of(probe, root) for probe in by_folder.values())
    return Parts(root, (row for _, row in journal.all(PartRow)), folders)


def latest(runs: Iterable[Run]) -> list[Run]:
    """The last run of each check, oldest first."""
    last = {run.suite: run for run in runs}
    return sorted(last.values(), key=attrgetter("place"))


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
