"""The receipt: one line of facts about the code as it stands. It reads no claim."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from done_gate._events import Probe, Shipped, Weakening
from done_gate._receipt.bearing import Bearing
from done_gate._receipt.bought import Bought, bought_greens
from done_gate._receipt.evidence import Evidence, latest
from done_gate._receipt.reach import Run
from done_gate._receipt.words import failing_count, files, in_part, listed, quoted, where
from hook_core.display import counted
from hook_core.records.gate import ReceiptState, StoredReceipt

Receipt = StoredReceipt

_MOST_NAMED = 2
_MOST_ADDED_UP = 20
_PASSED = {"lint": "lint clean", "types": "types clean", "build": "build passed"}
_FAILS = {
    "test": "tests fail",
    "lint": "lint fails",
    "types": "type check fails",
    "build": "build fails",
}
_NAMES = {"lint": "lint", "types": "type check", "build": "build"}
_BYPASSED = {"commit": "committed", "push": "pushed", "merge": "merged"}


class _Known(NamedTuple):
    evidence: Evidence
    bought: list[Bought]


def _failing(known: _Known) -> Iterator[str]:
    evidence = known.evidence
    tests_first = sorted(evidence.failures, key=lambda run: (run.probe.check != "test", -run.place))
    said = list(dict.fromkeys(_failure(run, evidence) for run in tests_first))
    yield from said[:_MOST_NAMED]
    if len(said) > _MOST_NAMED:
        yield "more checks fail"


def _running(known: _Known) -> Iterator[str]:
    for run in known.evidence.running[-1:]:
        yield f"{quoted(run.probe.command)} is still running"


def _verified(known: _Known) -> Iterator[str]:
    evidence = known.evidence
    if not evidence.passes or evidence.unproven or evidence.forgotten or known.bought:
        return
    if evidence.left_behind:
        return
    first, *others = _passes(evidence)
    yield f"{first} on this code"
    yield from others
    yield from _not_rerun(evidence)


def _partial(known: _Known) -> Iterator[str]:
    evidence = known.evidence
    if not evidence.passes:
        return
    yield from _passes(evidence)
    if evidence.unproven:
        yield _what_is_untested(evidence)
    unproven = {evidence.parts.of(each.path) for each in evidence.unproven[:1]}
    for run in [run for run in evidence.left_behind if unproven.isdisjoint(run.reach.parts)][-1:]:
        used = [
            each for each in evidence.stale_by(run) if evidence.scales.is_used_by(each.path, run)
        ]
        yield f"tests not rerun{where(run, evidence)} since {files(used, evidence, 1)} changed"
    for run in evidence.forgotten[-1:]:
        yield f"{quoted(run.probe.command)} failed earlier, and has not passed since"


def _unchecked(known: _Known) -> Iterator[str]:
    evidence = known.evidence
    for run in [run for run in evidence.runs if run.present][-1:]:
        command = quoted(run.probe.command)
        is_empty = run.probe.outcome == "empty"
        yield f"{command} checked nothing" if is_empty else f"the outcome of {command} is not known"
        return
    stale = evidence.stale_by(evidence.runs[-1]) if evidence.runs else []
    if changes := stale or evidence.changed:
        something_ran = evidence.journal.all(Probe, changes[0].place)
        nothing = "no check passed" if something_ran else "nothing ran"
        yield f"{nothing} since {files(changes, evidence, _MOST_NAMED)} changed"


def _unchanged(_known: _Known) -> Iterator[str]:
    yield "no code changed"


_STATES: tuple[tuple[ReceiptState, str, Callable[[_Known], Iterator[str]]], ...] = (
    ("failing", "✗", _failing),
    ("running", "…", _running),
    ("verified", "✓", _verified),
    ("partial", "◐", _partial),
    ("unchecked", "○", _unchecked),
    ("unchanged", "·", _unchanged),
)
"""The first that has something to say is the receipt's state."""

NOTHING_YET = Receipt("unchanged", "· no code changed")


def receipt_of(evidence: Evidence, weakenings: Sequence[Weakening] = ()) -> Receipt:
    known = _Known(evidence, bought_greens(evidence, weakenings))
    for state, mark, tell in _STATES:
        if facts := list(tell(known)):
            return Receipt(state, f"{mark} {' · '.join((*facts, *_shortcuts(known)))}")
    return NOTHING_YET


def _failure(run: Run, evidence: Evidence) -> str:
    what = _FAILS.get(run.probe.check, f"{quoted(run.probe.command)} fails")
    return (failing_count(run) or what) + where(run, evidence)


def _passes(evidence: Evidence) -> list[str]:
    tests = [run for run in evidence.passes if run.probe.check == "test"]
    kinds = {run.probe.check for run in evidence.passes}
    said = [_tests_passed(tests, evidence)] if tests else []
    said += [words for kind, words in _PASSED.items() if kind in kinds]
    return said or [f"{quoted(evidence.passes[-1].probe.command)} passed"]


def _tests_passed(runs: list[Run], evidence: Evidence) -> str:
    """A test is counted once, however many runs held it."""
    widest_first = sorted(runs, key=lambda run: (run.is_narrow, -run.probe.passed))
    apart: list[Run] = []
    for run in widest_first[:_MOST_ADDED_UP]:
        may_overlap = any(run.is_narrow or wider.repeats(run) for wider in apart)
        if not may_overlap:
            apart.append(run)
    counts = [run.probe.passed for run in apart]
    tests = counted(sum(counts), "test") if all(counts) else "tests"
    if apart[0].is_narrow:
        return f"{tests} passed in a filtered run"
    if evidence.unproven and len(apart) == 1:
        return f"{tests} passed{where(apart[0], evidence)}"
    return f"{tests} passed"


def _what_is_untested(evidence: Evidence) -> str:
    unproven = evidence.unproven
    names = files(unproven, evidence, _MOST_NAMED)
    tests = [run for run in evidence.runs if run.present and run.probe.check == "test"]
    if tests and all(run.probe.outcome == "unknown" for run in tests):
        return f"the outcome of {quoted(tests[-1].probe.command)} is not known"
    tests = [run for run in tests if run.probe.outcome == "pass"]
    path, scales = unproven[0].path, evidence.scales
    part = evidence.parts.of(path)
    place = in_part(part.folder, evidence) if tests else ""
    around = [run for run in tests if scales.by_place(path, run) == Bearing.SURE]
    if not around:
        return f"tests not run{place} since {names} changed"
    if all(map(evidence.is_of_old_build, around)):
        return f"no build seen before them since {names} changed"
    if not any(scales.goes_into(part, run) for run in around):
        return f"not known to have run{place}"
    return f"not all tests ran since {names} changed"


def _not_rerun(evidence: Evidence) -> Iterator[str]:
    """The other checks that the session ran, but only on earlier code."""
    ran = {run.probe.check for run in latest(evidence.runs) if run.probe.outcome != "empty"}
    fresh = [run for run in evidence.runs if run.present]
    stale = [
        name
        for kind, name in _NAMES.items()
        if kind in ran and not any(run.is_of(kind) for run in fresh)
    ]
    if stale:
        yield f"{' and '.join(stale)} not rerun"


def _shortcuts(known: _Known) -> Iterator[str]:
    """What was weakened or bypassed, whether or not anybody said so."""
    if known.bought:
        yield listed((each.what for each in known.bought), _MOST_NAMED)
    named = {each.bypass for each in known.bought}
    for flag, action in _bypasses(known.evidence).items():
        if flag not in named:
            yield f"{_BYPASSED[action]} with {flag}"


def _bypasses(evidence: Evidence) -> dict[str, str]:
    """Each flag that skipped hooks or required checks, with the action that it was given to."""
    shipped = (fact for _, fact in evidence.journal.all(Shipped) if fact.outcome != "fail")
    return {
        fact.bypass: fact.action for fact in shipped if fact.bypass and fact.action in _BYPASSED
    }


def is_a_problem(receipt: Receipt, evidence: Evidence) -> bool:
    """Whether someone who wants to hear only of problems is shown this."""
    return receipt.state in ("failing", "partial", "unchecked") or bool(_bypasses(evidence))
