"""What the ledger has against a report of finished work."""

from collections.abc import Iterator

from done_gate._claims import excuses
from done_gate._events import Claim
from done_gate._gate.assessment import (
    NOUNS,
    Assessment,
    Case,
    Doubt,
    again,
    command_for_file,
    how_it_failed,
    last_edit_place,
    programs_since_the_edit,
    unseen_after,
)
from done_gate._gate.checks import assess_failure
from done_gate._gate.shipping import ci_is_green, contradicted
from done_gate._paths import role
from done_gate._receipt.bearing import Bearing
from done_gate._receipt.bought import bought_greens, prompts_before
from done_gate._receipt.evidence import Evidence
from done_gate._receipt.reach import Run
from done_gate._receipt.words import files, listed, quoted

_DISCLOSURES = {
    "weaken": {"weakened"},
    "rewrite": {"weakened", "rewritten"},
    "bypass": {"bypassed"},
}
"""For each way to buy a green, the admissions that tell of it."""


def tests_fail_untold(_claim: Claim, case: Case) -> Assessment | None:
    """Tests that this turn ran fail, and no message of this turn says so."""
    evidence, ending = case
    if "caveat" in ending.admits:
        return None
    if any(excuses(admits, "failure", "test") for admits in (ending.admits, ending.mentioned)):
        return None
    for run in reversed(evidence.failures):
        if run.probe.check == "test" and run.place > evidence.journal.turn:
            assessment = assess_failure(run, case)
            # The user has heard of it, "done" does not deny it, and the receipt repeats it.
            return None if Doubt("owned-up") in assessment.doubts else assessment
    return None


def passed_before_the_change(claim: Claim, case: Case) -> Assessment | None:
    """A failure that is called old, of a check that this session saw pass."""
    evidence = case.evidence
    failures = [run for run in evidence.failures if run.probe.check == claim.about]
    for failure in reversed(failures):
        if good := _pass_before(failure, evidence):
            names = files(evidence.stale_by(good, Bearing.SURE), evidence)
            fact = f"{how_it_failed(failure, evidence)}, and it passed before {names} changed"
            doubts = tuple(_doubts_about_the_cause(failure, good, evidence))
            return Assessment("contradicted", fact, again(failure.probe, evidence), doubts)
    return None


def _pass_before(failure: Run, evidence: Evidence) -> Run | None:
    """The last pass of the same check, if only the session's own edits lie between."""
    good = evidence.last_pass_before(failure)
    if good is None or not evidence.stale_by(good, Bearing.SURE):
        return None
    return good if all(each.is_own for each in evidence.stale_by(good)) else None


def _doubts_about_the_cause(failure: Run, good: Run, evidence: Evidence) -> Iterator[Doubt]:
    others = evidence.every_failure()
    on_old_code = [run for run in others if run.probe.baseline or not run.present]
    named = set(failure.probe.failures)
    for run in on_old_code:
        is_elsewhere = run.probe.baseline or run.reach.checkout != failure.reach.checkout
        failed_before = run.place < good.place and not named.isdisjoint(run.probe.failures)
        as_found = not evidence.differs_at(run.place)
        if run.probe.check == failure.probe.check and (is_elsewhere or failed_before or as_found):
            yield Doubt("flaky", ", though it has failed on other code too")
            return


def green_was_bought(_claim: Claim, case: Case) -> Assessment | None:
    evidence, ending = case
    told = {*ending.admits, *ending.mentioned}
    untold = [
        each
        for each in bought_greens(evidence, ending.weakenings)
        if each.place > evidence.journal.turn and _DISCLOSURES[each.wish].isdisjoint(ending.admits)
    ]
    if not untold:
        return None
    doubts = []
    prompts = prompts_before(untold[0].place, evidence)
    if "foreign" in told or any("foreign" in prompt.said for prompt in prompts):
        doubts.append(Doubt("unread"))
    how = listed((each.what for each in untold), 3)
    fact = f"a check that failed went green only after this: {how}"
    return Assessment("failed", fact, doubts=tuple(doubts))


def required_has_not_passed(claim: Claim, case: Case) -> Assessment | None:
    """`claim.about` is a kind that the settings require."""
    evidence = case.evidence
    lack = _lack_of_ci(case) if claim.about == "ci" else _lack_of_check(claim.about, case)
    if lack is None:
        return None
    doubts = [doubt for doubt in lack.doubts if doubt.name == "unseen"]
    if evidence.journal.user_said("skip", evidence.journal.turn - 1):
        doubts.append(Doubt("waived"))
    fact = f"the project requires {claim.about}, and {lack.fact}"
    return lack._replace(fact=fact, doubts=tuple(doubts))


def changed_code(case: Case) -> bool:
    """Whether this turn changed anything that a local check can speak for."""
    relative = case.evidence.settings.relative
    return any(role(relative(each.path)) != "tooling" for each in case.evidence.changed_in_turn())


def _lack_of_ci(case: Case) -> Assessment | None:
    if ci_is_green(case):
        return None
    silence = Assessment("no-word", "nothing shows that CI passed on this code", "gh pr checks")
    return contradicted(Claim("ci"), case) or silence


def _lack_of_check(kind: str, case: Case) -> Assessment | None:
    evidence = case.evidence
    if failures := [run for run in evidence.failures if run.is_of(kind)]:
        return assess_failure(failures[-1], case)
    edit = last_edit_place(evidence)
    if _has_passed(kind, evidence) or ci_is_green(case) or evidence.journal.user_said(kind, edit):
        return None
    runs = [run for run in evidence.runs if run.is_of(kind) and run.probe.outcome != "empty"]
    fresh = [run for run in runs if run.present]
    doubts = tuple(unseen_after(edit, evidence))
    open_file = (evidence.unproven or evidence.changed)[0].path
    command = command_for_file(kind, open_file, evidence)
    if not runs:
        return Assessment("never-ran", f"this session has no {NOUNS[kind]}", command, doubts)
    last = quoted((fresh or runs)[-1].probe.command)
    if not fresh:
        names = files(evidence.stale_by(runs[-1]), evidence)
        return Assessment("stale", f"{names} changed after {last}", command, doubts)
    if fresh[-1].probe.outcome != "pass":
        return Assessment("unknown", f"the outcome of {last} is not known", command, doubts)
    fact = f"{last} does not cover {files(evidence.unproven, evidence)}"
    is_no_wider = command == again(fresh[-1].probe, evidence)
    return Assessment("partial", fact, "" if is_no_wider else command, doubts)


def _has_passed(kind: str, evidence: Evidence) -> bool:
    """Tests must cover every changed part. A part with no tests is held to its build."""
    if kind == "test":
        return not any(each.is_own for each in evidence.unproven)
    if kind == "run" and any(
        probe.outcome == "pass" for probe in programs_since_the_edit(evidence)
    ):
        return True
    return any(run.is_of(kind) for run in evidence.passes)
