"""How much a changed file bears on the result of a run."""

import enum
import functools
from collections.abc import Callable, Sequence

from done_gate._changes.drift import Difference
from done_gate._events import Probe
from done_gate._paths import is_aside, is_prose, is_test, is_within, language, own_language, role
from done_gate._receipt.journal import Journal
from done_gate._receipt.parts import Part, Parts
from done_gate._receipt.reach import Reach, Run, is_filtered, reach_of

_EMBEDDED = ("c", "rust")
"""Code in these is often built into a program in another language."""
_SEARCH_EVERY_FOLDER = ("jest", "vitest", "node", "bun test", "deno test")
_WHOLE_WORKSPACE = frozenset({"--workspace", "--all"})


class Bearing(enum.IntEnum):
    NONE = 0
    FAINT = 1
    """The receipt can no longer vouch for the run, but nobody is at fault for citing it."""
    POSSIBLE = 2
    """The run may be stale."""
    SURE = 3
    """The session's own change to source code that the run ran on."""


_BY_AUTHOR = {
    "edit": Bearing.SURE,
    "guess": Bearing.POSSIBLE,
    "git": Bearing.POSSIBLE,
    "tool": Bearing.FAINT,
    "other": Bearing.FAINT,
}


class Scales:
    """Weighs differences against the runs of one session, for as long as its parts stay the same.

    It remembers what a run says of a path, since every ending asks that of every changed file.
    It does so in plain dictionaries: a cache of its own methods would make a cycle, which would
    keep the whole journal in the resident's memory long after the ending.
    """

    def __init__(self, journal: Journal, parts: Parts) -> None:
        self.parts = parts
        self._journal, self._settings = journal, journal.settings
        self._reaches: dict[object, Reach] = {}
        self._answers: dict[object, dict[str, bool]] = {}
        self._checkouts: dict[str, str | None] = {}

    def run_of(self, place: int, probe: Probe) -> Run:
        """Not yet set against the present code."""
        alike = (probe.folder, probe.language, probe.targets, probe.packages)
        if alike not in self._reaches:
            self._reaches[alike] = reach_of(probe, self.parts, self._settings.root)
        filtered = is_filtered(probe) and not self._is_official(probe)
        suite = (probe.check, probe.command, probe.folder)
        return Run(place, probe, suite, self._reaches[alike], filtered)

    def _is_official(self, probe: Probe) -> bool:
        """Whether the user has named its command under `probes`."""
        return any(probe.command == command for _, command in self._settings.probes)

    def not_covered(self, files: list[Difference], passes: Sequence[Run]) -> list[Difference]:
        """Those that none of these passes checks."""
        for run in passes:
            probe = run.probe
            question = ("covers", run.reach, run.suite, probe.runner, probe.entered, probe.glimpsed)
            files = self._without(files, question, functools.partial(self._covers, run=run))
        return files

    def not_reached(self, files: list[Difference], runs: Sequence[Run]) -> list[Difference]:
        """Those of whose part none of these is a run."""
        for run in {run.reach: run for run in runs}.values():
            question = ("reaches", run.reach)
            files = self._without(files, question, functools.partial(self.reaches, run=run))
        return files

    def _without(
        self, files: list[Difference], question: object, ask: Callable[[str], bool]
    ) -> list[Difference]:
        if not files:
            return files
        holds_for = self._answers.setdefault(question, {})
        holds_for |= {each.path: ask(each.path) for each in files if each.path not in holds_for}
        return [each for each in files if not holds_for[each.path]]

    def _covers(self, path: str, run: Run) -> bool:
        part = self.parts.of(path)
        return run.covers(path, part) and self.goes_into(part, run)

    def goes_into(self, part: Part, run: Run) -> bool:
        """Tests that are started around a part with tests of its own must be known to run those."""
        probe, parts = run.probe, self.parts
        if probe.check != "test" or part.guessed or not part.tested or part in run.reach.parts:
            return True
        if probe.glimpsed and any(map(parts.keeps_going, run.reach.parts)):
            return False
        is_official = self._is_official(probe)
        is_shown = any(
            is_within(part.folder, each) for each in probe.entered if each != probe.folder
        )
        if is_official or is_shown or not _WHOLE_WORKSPACE.isdisjoint(probe.command.split()):
            return True
        is_by_hand = not probe.task
        if is_by_hand and probe.runner == "pytest":
            looks = (parts.pytest_looks_in(part, outer) for outer in run.reach.parts)
            return bool(probe.targets) or any(looks)
        if is_by_hand and probe.runner in _SEARCH_EVERY_FOLDER:
            return True
        return any(parts.is_member(part, outer) for outer in run.reach.parts)

    def is_used_by(self, path: str, run: Run) -> bool:
        """Whether the file is code of a part that the run's own parts depend on."""
        part = self.parts.of(path)
        is_used = any(self.parts.uses(own, part) for own in run.reach.parts)
        return is_used and not is_test(self._settings.relative(path))

    def checkout_to_check(self, path: str) -> str | None:
        """None for a file that no local check speaks for."""
        if path not in self._checkouts:
            is_tooling = role(self._settings.relative(path)) == "tooling"
            self._checkouts[path] = None if is_tooling else self.parts.of(path).checkout
        return self._checkouts[path]

    def weigh(self, difference: Difference, run: Run) -> Bearing:
        """The least of what the file's place, its kind and its author allow."""
        by_place = self.by_place(difference.path, run)
        if not by_place:
            return by_place
        return min(by_place, self._by_kind(difference, run), _BY_AUTHOR[difference.by])

    def by_place(self, path: str, run: Run) -> Bearing:
        """As if the file were source code that the session edited."""
        reach, part = run.reach, self.parts.of(path)
        if part.checkout != reach.checkout and not reach.vague:
            return Bearing.NONE
        is_inside = not path or part in reach.parts or reach.holds(path, part)
        if not reach.speaks(path):
            return Bearing.FAINT if is_inside and language(path) in _EMBEDDED else Bearing.NONE
        if is_inside:
            return Bearing.SURE
        # A part may use the code of the part around it.
        is_around = any(is_within(own.folder, part.folder) for own in reach.parts)
        return Bearing.FAINT if is_around or self.is_used_by(path, run) else Bearing.NONE

    def reaches(self, path: str, run: Run) -> bool:
        """Whether a run is one of the file's part, in its language or in one that builds it in."""
        bearing = self.by_place(path, run)
        return bearing == Bearing.SURE or (bool(bearing) and not run.reach.speaks(path))

    def is_throwaway(self, path: str) -> bool:
        """Whether the session made the file and ran it by itself, to try something out."""
        is_new = self._journal.drift.was_created(path)
        return is_new and path.rpartition("/")[2] in self._journal.checks.run_by_name

    def _by_kind(self, difference: Difference, run: Run) -> Bearing:
        path, check = self._settings.relative(difference.path), run.probe.check
        kind = role(path)
        if kind == "tooling" or (check == "build" and is_test(path)):
            return Bearing.NONE
        if difference.removed and self._journal.drift.was_created(difference.path):
            return self._of_a_removed_file(difference.path, run)
        is_glue = not own_language(path) and run.probe.language not in ("", language(path))
        if kind == "data" and (difference.created or is_prose(path)) and not is_test(path):
            return Bearing.FAINT  # It is likelier to be a report or a note than an input.
        if kind == "data" or (path and is_glue) or is_aside(path):
            return Bearing.POSSIBLE if check == "test" else Bearing.FAINT
        if difference.created and self.is_throwaway(difference.path):
            return Bearing.POSSIBLE
        return Bearing.SURE

    def _of_a_removed_file(self, path: str, run: Run) -> Bearing:
        """Clearing away one's own scratch file keeps a pass good, and may well mend a failure."""
        nothing_needs_it = self.is_throwaway(path) or is_test(self._settings.relative(path))
        if nothing_needs_it and run.probe.outcome != "fail":
            return Bearing.NONE
        return Bearing.FAINT
