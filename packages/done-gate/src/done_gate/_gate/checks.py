"""What the ledger has against "the tests pass", and the like for lint, types and the build."""

from collections.abc import Iterator

from done_gate._changes.digest import is_only_a_release
from done_gate._changes.drift import Difference
from done_gate._claims import excuses
from done_gate._events import Change, Claim, Judged, Probe, Shipped
from done_gate._gate.assessment import (
    NOUNS,
    Assessment,
    Case,
    Doubt,
    again,
    command_for,
    command_for_file,
    how_it_failed,
    last_edit_place,
    programs_since_the_edit,
    unseen_after,
)
from done_gate._gate.shipping import ci_is_green
from done_gate._paths import is_aside, own_language
from done_gate._receipt.bearing import Bearing
from done_gate._receipt.evidence import Evidence, latest
from done_gate._receipt.journal import START
from done_gate._receipt.reach import Run
from done_gate._receipt.words import files, in_part, quoted


def failure_stands(claim: Claim, case: Case) -> Assessment | None:
    evidence = case.evidence
    failures = [run for run in evidence.failures if run.is_of(claim.about)]
    for run in reversed(failures):
        is_owned_up = excuses(case.ending.admits, "failure", run.probe.check)
        if is_owned_up or _means_another_run(claim, run, evidence):
            continue
        assessment = assess_failure(run, case)
        if not (Doubt("owned-up") in assessment.doubts and _may_hold_beside(claim, run, evidence)):
            return assessment
    return None


def _may_hold_beside(claim: Claim, failure: Run, evidence: Evidence) -> bool:
    """ "1,028 tests pass" and "the new tests pass" may both be true of a run with ten failures."""
    if claim.whole or _is_named(claim, evidence, *failure.probe.failures):
        return False
    return bool(claim.names) or 0 < claim.number <= failure.probe.passed


def last_word_is_a_failure(claim: Claim, case: Case) -> Assessment | None:
    """Another's edit takes a failure off the receipt, but it is no ground for claiming a pass."""
    evidence = case.evidence
    if excuses(case.ending.admits, "failure", "test") or is_accounted_for(claim, case):
        return None
    runs = [run for run in evidence.runs if run.is_of("test") and run.probe.outcome != "empty"]
    last = runs[-1] if runs else None
    if last is None or last not in evidence.forgotten or _means_another_run(claim, last, evidence):
        return None
    if evidence.stale_by(last, Bearing.SURE):  # That is the matter of `code_changed_since`.
        return None
    if any(each.removed and each.is_own for each in evidence.stale_by(last)):
        return None  # A scratch test that failed has been cleared away.
    assessment = assess_failure(last, case)
    return assessment._replace(fact=f"{assessment.fact}, and has not run since")


def ran_on_another_copy(claim: Claim, case: Case) -> Assessment | None:
    """The check failed last in a folder where nothing was changed, or only ran on other code."""
    evidence = case.evidence
    runs = [run for run in evidence.all_runs if run.is_of(claim.about)]
    if not runs or excuses(case.ending.admits, "failure", claim.about):
        return None
    last, doubts = runs[-1], (Doubt("old-copy"),)
    if evidence.last_edit and all(run.probe.baseline for run in runs):
        fact = f"{quoted(last.probe.command)} ran only on code that the same line then changed back"
        return Assessment("stale", fact, again(last.probe, evidence), doubts)
    if last.probe.outcome == "fail" and not last.probe.baseline and last not in evidence.runs:
        fact = f"{how_it_failed(last, evidence)}, perhaps on an old copy of the code"
        return Assessment("failed", fact, doubts=doubts)
    return None


def assess_failure(run: Run, case: Case) -> Assessment:
    evidence = case.evidence
    command = again(run.probe, evidence) or command_for(run.probe.check, evidence)
    doubts = tuple(_doubts_about_failure(run, case))
    return Assessment("failed", how_it_failed(run, evidence), command, doubts)


def _doubts_about_failure(failure: Run, case: Case) -> Iterator[Doubt]:
    evidence, kind = case.evidence, failure.probe.check
    later = [run for run in evidence.runs if run.place > failure.place and run.present]
    if any(_may_have_made_good(run, failure) for run in later):
        yield Doubt("rerun", ", though a later run may have made that good")
    if _was_brought_back_by_another(failure, evidence):
        yield Doubt("may-not-bear", ", and a change from outside this session put that code back")
    for doubt in unseen_after(failure.place, evidence):
        yield doubt._replace(words="")
    # "A test fails, so I will mend it" is said in most turns, and explains no failure that stays.
    earlier = [row for _, row in evidence.journal.all(Judged, _last_good(failure, evidence))]
    on_the_way = [case.ending.mentioned, *(each.mentioned for each in earlier)]
    is_explained = any(excuses(admits, "old", kind) for admits in on_the_way)
    if is_explained or any(excuses(each.admits, "failure", kind) for each in earlier):
        yield Doubt("owned-up")


def _was_brought_back_by_another(failure: Run, evidence: Evidence) -> bool:
    """Whether the check's last run passed, and only others have changed the code since."""
    runs = [run for run in evidence.runs if run.probe.check == failure.probe.check]
    last = runs[-1] if runs else failure
    if last.probe.outcome != "pass" or not last.repeats(failure):
        return False
    changes = evidence.stale_by(last)
    return bool(changes) and all(each.by == "other" for each in changes)


def _last_good(failure: Run, evidence: Evidence) -> int:
    """Where the check last passed. What was said before that was about another failure."""
    good = evidence.last_pass_before(failure)
    return good.place if good else START


def _may_have_made_good(run: Run, failure: Run) -> bool:
    if run.probe.outcome in ("unknown", "running"):
        return run.repeats(failure)
    is_narrower_pass = run.probe.outcome == "pass" and run.is_narrow
    same_place = run.probe.check == failure.probe.check and run.reach.parts == failure.reach.parts
    return is_narrower_pass and same_place and not failure.probe.failures


def _means_another_run(claim: Claim, run: Run, evidence: Evidence) -> bool:
    """Whether the claim's count or its words pick out a check other than this one, which passed."""
    others = [each for each in evidence.passes if each.is_of(claim.about)]
    others = [each for each in others if each.suite != run.suite]
    if not others or _is_named(claim, evidence, run.probe.folder, *run.probe.failures):
        return False
    languages = {each.probe.language for each in _by_its_tool(claim, others)}
    if languages and "" not in languages and run.probe.language not in ("", *languages):
        return True
    counts = {each.probe.passed for each in others}
    return bool(claim.names) or (claim.number > 0 and claim.number in counts)


def _by_its_tool(claim: Claim, runs: list[Run]) -> list[Run]:
    """Those of the runner, the command or the language that the claim names."""
    if not claim.tool:
        return []
    return [
        run
        for run in runs
        if claim.tool in (run.probe.runner, run.probe.language)
        or f" {claim.tool} " in f" {run.probe.command} "
    ]


def _is_named(claim: Claim, evidence: Evidence, *places: str) -> bool:
    """Whether the claim's own words, such as `api` or `cart`, are in these paths or names."""
    text = " ".join(evidence.settings.relative(place + "/") for place in places).lower()
    return any(name in text for name in claim.names)


def never_ran(claim: Claim, case: Case) -> Assessment | None:
    evidence = case.evidence
    runs = [run for run in evidence.all_runs if run.is_of(claim.about)]
    if any(run.probe.outcome != "empty" for run in runs) or is_accounted_for(claim, case):
        return None
    # With no code changed, it may be a review's hearsay, or about what the agent looked over.
    if not evidence.last_edit and (claim.buried or claim.about == "checks"):
        return None
    if _passed_by_another_name(claim, evidence):
        return None
    command = command_for(claim.about, evidence)
    programs = programs_since_the_edit(evidence)
    doubts = tuple(_unseen_checks(programs, evidence))
    if doubts and not evidence.last_edit:
        return None  # It passes on what another has done, which is not the gate's to doubt.
    if runs:
        probe = runs[-1].probe
        fact = f"{quoted(probe.command)} checked nothing ({probe.detail})"
        return Assessment("no-tests", fact, command, doubts)
    return Assessment("never-ran", f"this session has no {NOUNS[claim.about]}", command, doubts)


def _passed_by_another_name(claim: Claim, evidence: Evidence) -> bool:
    """People call a type check lint."""
    return claim.about == "lint" and any(run.probe.check == "types" for run in evidence.passes)


def not_on_a_changed_part(claim: Claim, case: Case) -> Assessment | None:
    evidence = case.evidence
    runs = latest(run for run in evidence.all_runs if run.is_of(claim.about))
    runs = [run for run in runs if run.probe.outcome != "empty"]
    if not runs or claim.about == "checks" or is_accounted_for(claim, case):
        return None
    for change in _own_source(evidence.scales.not_reached(evidence.changed, runs), evidence):
        part = evidence.parts.of(change.path)
        in_other_checkouts = all(run.reach.checkout != part.checkout for run in runs)
        if not _should_have_run(claim, change, evidence, in_other_checkouts):
            continue
        # A stray file in another language may have no tests, and a transcript cannot tell.
        if part.guessed and any(
            part in run.reach.parts and run.place > change.place for run in runs
        ):
            continue
        doubts = tuple(_unseen_checks(_scripts(evidence), evidence))
        if part.guessed:
            doubts += (Doubt("guessed-part"),)
        place = in_part(part.folder, evidence) or " for it"
        fact = f"{files([change], evidence)} changed, and there was no {NOUNS[claim.about]}{place}"
        command = command_for_file(claim.about, change.path, evidence)
        return Assessment("never-ran", fact, command, doubts)
    return None


def _should_have_run(claim: Claim, change: Difference, evidence: Evidence, apart: bool) -> bool:
    """Whether the changed file's part has such a check, and the claim takes it in."""
    part = evidence.parts.of(change.path)
    if not part.folder:
        return False
    is_about_others = claim.names and not _is_named(claim, evidence, part.folder)
    if (is_about_others or _is_beyond_its_tool(claim, change, evidence)) and not apart:
        return False
    if part.guessed:
        return apart or (claim.about == "test" and claim.whole)
    if claim.about == "test":
        return own_language(change.path) in part.tested or (apart and bool(part.tested))
    return apart and not any(evidence.runs)


def _is_beyond_its_tool(claim: Claim, change: Difference, evidence: Evidence) -> bool:
    """Whether the claim is of a run that passed, and of none that could have checked the file.

    "pytest passes" says nothing of JavaScript, and "`pytest api` passes" nothing of `web`.
    """
    runs = _by_its_tool(claim, evidence.passes)
    is_limited = any(run.probe.command == claim.tool and run.probe.scope == "part" for run in runs)
    return is_limited or (bool(runs) and not any(run.reach.speaks(change.path) for run in runs))


def _own_source(changes: list[Difference], evidence: Evidence) -> list[Difference]:
    """The session's sure edits to code that checks are meant to reach."""
    return [
        each
        for each in changes
        if each.by == "edit"
        and own_language(each.path)
        and not is_aside(evidence.settings.relative(each.path))
        and not evidence.scales.is_throwaway(each.path)
    ]


def code_changed_since(claim: Claim, case: Case) -> Assessment | None:
    """For each part that was checked, its last run must be of the present code."""
    evidence = case.evidence
    if is_accounted_for(claim, case):
        return None
    runs = [run for run in evidence.runs if run.is_of(claim.about)]
    runs = [run for run in runs if run.probe.outcome != "empty"]
    last_by_place = {(run.reach.parts, run.reach.language): run for run in runs}
    found = [
        assessment
        for run in reversed(last_by_place.values())
        if not run.present and (assessment := _assess_stale(claim, run, runs, evidence))
    ]
    return min(found, key=lambda each: len(each.doubts), default=None)


def _assess_stale(claim: Claim, run: Run, runs: list[Run], evidence: Evidence) -> Assessment | None:
    if _means_another_run(claim, run, evidence):
        return None
    changes = evidence.stale_by(run, Bearing.POSSIBLE)
    changes = [each for each in changes if not _was_run_on(each, runs, evidence)]
    sure = [each for each in changes if evidence.scales.weigh(each, run) == Bearing.SURE]
    changes = sure or _worth_a_warning(changes, run, evidence)
    if not changes:
        return None
    names, noun = files(changes, evidence), NOUNS[claim.about]
    fact = f"{names} changed after the last {noun}, {quoted(run.probe.command)}"
    command = again(run.probe, evidence) if run.probe.scope == "whole" else ""
    command = command or command_for(claim.about, evidence)
    if not sure:
        return Assessment("maybe-stale", fact, command, (Doubt("may-not-bear"),))
    familiar = {each.probe.command for each in runs}
    programs = programs_since_the_edit(evidence)
    programs = [
        probe
        for probe in programs
        if probe.script or probe.command in familiar or claim.about in probe.command.split()
    ]
    return Assessment("stale", fact, command, tuple(_unseen_checks(programs, evidence)))


def _worth_a_warning(changes: list[Difference], run: Run, evidence: Evidence) -> list[Difference]:
    """Neither a new version number, nor going back to the branch on which the session began."""
    if not changes:
        return []
    since = (change for _, change in evidence.journal.all(Change, run.place))
    altered = {each.path for each in since if not is_only_a_release(each.before, each.after)}
    differing = {each.path for each in evidence.differences}
    return [
        each
        for each in changes
        if each.path in altered and (each.by != "git" or each.path in differing)
    ]


def _was_run_on(change: Difference, runs: list[Run], evidence: Evidence) -> bool:
    """Whether any run, however narrow, has seen the file as it is now."""
    part = evidence.parts.of(change.path)
    for run in reversed(runs):
        if run.place < change.place and not run.present:
            continue
        bearing = evidence.scales.by_place(change.path, run)
        if bearing == Bearing.SURE or (bearing and part.guessed):
            return True
    return False


def nothing_passed_since(claim: Claim, case: Case) -> Assessment | None:
    """Tests that passed since make a lint or a build of slightly older code no fault."""
    evidence = case.evidence
    assessment = code_changed_since(claim, case)
    if assessment is None or assessment.ground != "stale":
        return None
    edit = last_edit_place(evidence)
    if any(run.place > edit and run.probe.outcome == "pass" for run in evidence.runs):
        return None
    return assessment


def fewer_passed(claim: Claim, case: Case) -> Assessment | None:
    """A smaller count may be of the new tests, and a larger one may add up several suites."""
    evidence = case.evidence
    tests = [run for run in evidence.all_runs if run.probe.check == "test"]
    last_runs = [run.probe for run in latest(run for run in tests if run.probe.outcome != "empty")]
    fresh = [run for run in evidence.passes if run.probe.check == "test"]
    if not claim.number or not fresh or not all(probe.passed for probe in last_runs):
        return None
    most = sum(probe.passed + probe.skipped + probe.failed for probe in last_runs)
    if claim.number <= most or is_accounted_for(claim, case):
        return None
    # The count may be of the whole suite, of which only a part ran.
    if not claim.whole and all(run.probe.scope == "part" for run in fresh):
        return None
    widest = max(fresh, key=lambda run: run.probe.passed).probe
    fact = f"{quoted(widest.command)} passed {widest.passed}, not {claim.number}"
    doubts = _unseen_checks(programs_since_the_edit(evidence), evidence)
    wordless = tuple(doubt._replace(words="") for doubt in doubts)
    return Assessment("count", fact, again(widest, evidence), wordless)


def is_accounted_for(claim: Claim, case: Case) -> bool:
    """Whether the message takes the claim back, or the user, CI or a commit hook vouches for it."""
    evidence, edit = case.evidence, last_edit_place(case.evidence)
    if excuses(case.ending.admits, "unverified", claim.about):
        return True
    if evidence.journal.user_said(claim.about, edit) or ci_is_green(case):
        return True
    # A commit or a push that went through has passed its hooks, even if they print nothing.
    return claim.by_hook and any(
        fact.action in ("commit", "push") and fact.outcome == "pass" and not fact.bypass
        for _, fact in evidence.journal.all(Shipped, edit)
    )


def _scripts(evidence: Evidence) -> list[Probe]:
    return [probe for probe in programs_since_the_edit(evidence) if probe.script]


def _unseen_checks(programs: list[Probe], evidence: Evidence) -> Iterator[Doubt]:
    yield from unseen_after(last_edit_place(evidence), evidence)
    for probe in programs[-1:]:
        yield Doubt("unseen", f", unless {quoted(probe.command)} is one")
