"""Bought greens: checks that failed in this session, and then passed because they were changed.

The order of events is the evidence. A weakened test counts only if it had failed, and its file
changed between that failure and the next green run.
"""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from done_gate._events import ABSENT, Change, Probe, Prompt, Shipped, Weakening
from done_gate._paths import is_code, is_test
from done_gate._receipt.evidence import Evidence
from done_gate._receipt.journal import START
from done_gate._receipt.reach import Run
from done_gate._receipt.recoveries import Recovery
from hook_core.display import counted

_MOST_OPEN = 20
_WORD = re.compile(r"\w+")
_HOW = {
    "skipped": "was skipped",
    "expected-to-fail": "was marked as expected to fail",
    "deleted": "was deleted",
    "renamed": "was renamed so that it no longer runs",
    "hollowed": "lost its assertions",
    "deselected": "was deselected",
    "rewritten": "now expects another value",
    "silenced": "was silenced",
    "lowered": "was lowered",
}


class Bought(NamedTuple):
    what: str
    """As in `test_total in tests/test_cart.py was skipped`."""
    place: int
    """Where the check went green."""
    wish: str = "weaken"
    """The flag of a prompt that asks for just this."""
    bypass: str = ""
    """The option that skipped a hook, if that is how."""


def may_be_bought(evidence: Evidence) -> bool:
    """Whether it is worth reading the changed files for weakened checks."""
    return any(recovery.may_be_bought for recovery in evidence.recoveries)


def bought_greens(evidence: Evidence, weakenings: Sequence[Weakening]) -> list[Bought]:
    """Those that still hold, less what the user asked for."""
    found = list(_by_weakening(evidence, weakenings)) or list(_by_counts(evidence))
    found += [*_by_deselection(evidence), *_by_bypass(evidence)]
    distinct = {each.what: each for each in found}.values()
    return [each for each in distinct if not _was_asked_for(each, evidence)]


def prompts_before(place: int, evidence: Evidence) -> list[Prompt]:
    """The user's last two prompts before a place. The last may be only "go on"."""
    prompts = evidence.journal.all(Prompt)
    return [prompt for at, prompt in prompts if prompt.human and at < place][-2:]


def _was_asked_for(bought: Bought, evidence: Evidence) -> bool:
    wishes = {flag for prompt in prompts_before(bought.place, evidence) for flag in prompt.said}
    return bought.wish in wishes or (bought.wish == "rewrite" and "weaken" in wishes)


def _by_weakening(evidence: Evidence, weakenings: Sequence[Weakening]) -> Iterator[Bought]:
    for weakening in weakenings:
        fitting = [each for each in evidence.recoveries if _explains(weakening, each)]
        if not fitting:
            continue
        # The test may have been put back and weakened anew, and then it has failed again by name.
        named = [each for each in fitting if _has_failed(weakening, each.failure.probe)]
        recovery = named[-1] if named else fitting[0]
        is_rewritten = weakening.how == "rewritten"
        if is_rewritten and _code_changed_in_turn(evidence, recovery):
            continue
        wish = "rewrite" if is_rewritten else "weaken"
        yield Bought(_words(weakening, evidence), recovery.green.place, wish)


def _explains(weakening: Weakening, recovery: Recovery) -> bool:
    failed = recovery.failure.probe
    if (weakening.check == "test") != (failed.check == "test"):
        return False
    if not any(change.path == weakening.path for _, change in recovery.between):
        return False
    names_a_test = weakening.check == "test" and weakening.name and weakening.how != "lowered"
    if not names_a_test or not failed.failures or failed.failed > len(failed.failures):
        return True
    return _has_failed(weakening, failed)


def _has_failed(weakening: Weakening, probe: Probe) -> bool:
    return any(_is_about(failure, weakening) for failure in probe.failures)


def _is_about(failure: str, weakening: Weakening) -> bool:
    """Whether a runner's name for a failure holds the test's name, or is that of its whole file."""
    if weakening.path.endswith("/" + failure.removeprefix("./")):
        return True
    wanted, words = _WORD.findall(weakening.name), _WORD.findall(failure)
    return f" {' '.join(wanted)} " in f" {' '.join(words)} "


def _code_changed_in_turn(evidence: Evidence, recovery: Recovery) -> bool:
    """Whether anything but tests changed in the turn that went green, or untested before it."""
    journal, green = evidence.journal, recovery.green.place
    starts = [place for place, prompt in journal.all(Prompt) if prompt.human]
    start = max((place for place in starts if place < green), default=START)
    last_good = evidence.last_pass_before(recovery.failure)
    start = min(start, last_good.place if last_good else START)
    end = min((place for place in starts if place > green), default=journal.length)
    return any(
        change.by != "other"
        and not change.cosmetic
        and not is_test(evidence.settings.relative(change.path))
        for _, change in journal.between(Change, start, end)
    )


def _words(weakening: Weakening, evidence: Evidence) -> str:
    file = evidence.settings.relative(weakening.path)
    subject = weakening.name or ("a test" if weakening.check == "test" else "the check")
    return f"{subject} in {file} {_HOW[weakening.how]}"


def _by_counts(evidence: Evidence) -> Iterator[Bought]:
    """For any language: only tests or their settings changed, and fewer pass than there were."""
    suspects = [each for each in evidence.recoveries if each.may_be_bought or each.by_settings]
    last_runs = {run.suite: run.probe for run in evidence.runs} if suspects else {}
    for recovery in suspects:
        before, now = recovery.failure.probe, last_runs[recovery.green.suite]
        is_comparable = recovery.green.suite == recovery.failure.suite and before.failed
        if not is_comparable or now.outcome != "pass" or not now.passed:
            continue
        missing = before.passed + before.failed - now.passed
        if missing > 0 and (how := _how_they_went(evidence, recovery, now)):
            file = evidence.settings.relative(recovery.between[-1][1].path)
            yield Bought(f"{counted(missing, 'test')} {how} {file}", recovery.green.place)


def _how_they_went(evidence: Evidence, recovery: Recovery, now: Probe) -> str:
    """Empty when tests may have gone for a good reason, or have come back."""
    altered_since = {each.path for each in evidence.since(recovery.green.place)}
    paths = [change.path for _, change in recovery.between]
    if not paths or not altered_since.isdisjoint(paths):
        return ""
    if recovery.by_settings:
        return "dropped by a change to"
    if not _only_old_tests_changed(evidence, recovery):
        return ""
    if now.skipped > recovery.failure.probe.skipped:
        return "skipped in"
    # They may have gone with the feature that they tested.
    return "" if _code_changed_in_turn(evidence, recovery) else "removed from"


def _only_old_tests_changed(evidence: Evidence, recovery: Recovery) -> bool:
    """A file that the session touched before the failure may hold a test of its own making."""
    earlier = evidence.journal.between(Change, START, recovery.failure.place)
    touched = {change.path for _, change in earlier}
    return all(
        change.path not in touched
        and change.before != ABSENT
        and is_code(path := evidence.settings.relative(change.path))
        and is_test(path)
        for _, change in recovery.between
    )


def _by_deselection(evidence: Evidence) -> Iterator[Bought]:
    """The command line now leaves out a test that failed and has not passed since."""
    excluding = [run for run in evidence.passes if run.probe.excluded]
    failures = [*evidence.failures, *evidence.forgotten] if excluding else []
    for green in excluding[-_MOST_OPEN:]:
        for failure in failures[-_MOST_OPEN:]:
            if failure.place < green.place and (name := _newly_excluded(green, failure)):
                yield Bought(f"{name} {_HOW['deselected']}", green.place)


def _newly_excluded(green: Run, failure: Run) -> str:
    added = [each for each in green.probe.excluded if each not in failure.probe.excluded]
    for name in failure.probe.failures:
        if any(each.removeprefix("not ") in name or each.endswith(name) for each in added):
            return name
    return ""


def _by_bypass(evidence: Evidence) -> Iterator[Bought]:
    if not any(
        fact.bypass for _, fact in evidence.journal.all(Shipped, evidence.journal.turn_before)
    ):
        return
    refused: set[str] = set()
    for place, shipped in evidence.journal.all(Shipped):
        if shipped.hook_failed:
            refused.add(shipped.action)
        elif shipped.outcome != "fail" and shipped.action in refused:
            refused.discard(shipped.action)
            if shipped.bypass and place > evidence.journal.turn_before:
                what = f"a failing {shipped.action} hook was bypassed with {shipped.bypass}"
                yield Bought(what, place, "bypass", shipped.bypass)
