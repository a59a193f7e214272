"""The failures that went green again, each with what changed on the way."""

import re
from collections import deque
from typing import NamedTuple

from done_gate._changes.survey import MANIFESTS
from done_gate._events import Change
from done_gate._paths import is_code, is_test, language
from done_gate._receipt.journal import Journal
from done_gate._receipt.reach import Run

MOST_RUNS = 300
_MOST_OPEN = 20
_SETTINGS_OF_TESTS = re.compile(
    r"conftest\.py|(?:pytest|tox)\.ini|.*\.config\.\w+|\.\w+rc(?:\.\w+)?|\.rspec|Makefile"
)


class Recovery(NamedTuple):
    """A failure, and the next run of that check in which nothing failed."""

    failure: Run
    green: Run
    between: list[tuple[int, Change]]
    may_be_bought: bool
    """A file that changed between them may hold the check."""
    by_settings: bool
    """Only the tests' settings changed between them."""


class Recoveries:
    """Takes a session's runs as they come, and knows the recoveries among the latest."""

    def __init__(self, journal: Journal) -> None:
        self.found: list[Recovery] = []
        self._journal = journal
        self._places: deque[int] = deque(maxlen=MOST_RUNS)
        self._open: list[Run] = []

    def extend(self, runs: list[Run]) -> None:
        """A run in which every test is skipped checks nothing, but it is green too."""
        for run in runs:
            self._places.append(run.place)
            if run.probe.outcome == "fail":
                self._open = [*self._open[-_MOST_OPEN:], run]
            elif run.probe.outcome in ("pass", "empty"):
                self._close(run)
        self.found = [each for each in self.found if each.failure.place >= self._places[0]]

    def _close(self, green: Run) -> None:
        still_open = []
        for failure in self._open:
            if _is_green_for(green, failure):
                self.found.append(self._recovery(failure, green))
            else:
                still_open.append(failure)
        self._open = still_open

    def _recovery(self, failure: Run, green: Run) -> Recovery:
        changes = self._journal.between(Change, failure.place, green.place)
        between = [(place, change) for place, change in changes if change.by in ("edit", "tool")]
        paths = {change.path for _, change in between}
        inside = map(self._journal.settings.relative, paths)
        may_be_bought = any(_may_hold_a_check(path, failure) for path in inside)
        by_settings = bool(paths) and all(map(_sets_up_tests, paths))
        return Recovery(failure, green, between, may_be_bought, by_settings)


def _is_green_for(run: Run, failure: Run) -> bool:
    if run.probe.outcome == "empty":
        return run.suite == failure.suite
    return run.repeats(failure)


def _may_hold_a_check(path: str, failure: Run) -> bool:
    """A linter can be silenced in any file, and Rust keeps its tests beside the code."""
    is_plain_source = is_code(path) and not is_test(path) and language(path) != "rust"
    return failure.probe.check != "test" or not is_plain_source or "config" in path


def _sets_up_tests(path: str) -> bool:
    name = path.rpartition("/")[2]
    return name in MANIFESTS or bool(_SETTINGS_OF_TESTS.fullmatch(name))
