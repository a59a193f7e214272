"""How many tests passed, failed and were skipped, and which ones failed."""

import bisect
import re
from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from done_gate._probes.runners import Runner
from done_gate._probes.summary import line_of, matches

_MOST_FAILURES = 20
_LONGEST_NAME = 200
_WORDS = {
    "passed": "pass(?:ed|ing)?|succeeded",
    "failed": "fail(?:ed|ing|ures?)?|errors?|cancelled|timed out|interrupted|unexpected successes",
    "skipped": "skip(?:ped|s)?|ignored|pending|todo|deselected|excluded|xfailed|expected failures",
}
_WORD = "|".join(f"(?P<{name}>{words})" for name, words in _WORDS.items())
_NUMBER_FIRST = re.compile(rf"(?i)\b(\d{{1,9}}) (?:tests? )?(?:{_WORD})\b")
"""`1 failed, 2 passed`."""
_NUMBER_LAST = re.compile(rf"(?i)\b(?:{_WORD})[:=]? *(?=(\d{{1,9}}))")
"""`Failed: 1`, `failures=1` and `fail 1`."""


class Tally(NamedTuple):
    """`Probe` describes the fields."""

    passed: int = 0
    failed: int = 0
    skipped: int = 0
    failures: tuple[str, ...] = ()


def tally_of(runners: Iterable[Runner], text: str) -> Tally:
    """The sum of what the runners report in `plain` text."""
    counts: Counter[str] = Counter()
    failures: list[str] = []
    for runner in runners:
        names = _failures(runner, text)
        own = _counts(runner, text)
        own["failed"] = max(own["failed"], len(names))
        counts += own
        failures += names
    kept = tuple(failures[:_MOST_FAILURES])
    return Tally(counts["passed"], counts["failed"], counts["skipped"], kept)


def _counts(runner: Runner, text: str) -> Counter[str]:
    counts = Counter(
        passed=sum(1 for _ in matches(runner.each_passed, text)),
        skipped=sum(1 for _ in matches(runner.each_skipped, text)),
    )
    form = _NUMBER_LAST if runner.number_last else _NUMBER_FIRST
    for line in (line_of(match) for pattern in runner.tally for match in matches(pattern, text)):
        for count in form.finditer(line):
            name = next(name for name in _WORDS if count[name])
            counts[name] += int(count[form.groups if runner.number_last else 1])
    if total := sum(int(match[1][:9]) for match in matches(runner.total, text)):
        counts["passed"] = max(0, total - counts["failed"] - counts["skipped"])
    return counts


def _failures(runner: Runner, text: str) -> list[str]:
    """Where the runner names the file or the package apart, the names read `place::test`."""
    every = (list(matches(pattern, text)) for pattern in runner.failures)
    found = next(filter(None, every), [])
    places = list(matches(runner.place_before or runner.place_after, text)) if found else []
    starts = [place.start() for place in places]
    names = []
    for match in found:
        name = " ".join(match[1].split())[:_LONGEST_NAME]
        index = bisect.bisect(starts, match.start())
        if runner.place_before:
            index -= 1
        names.append(f"{places[index][1]}::{name}" if 0 <= index < len(places) else name)
    return list(dict.fromkeys(names))
