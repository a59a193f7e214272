"""Holding "the tests pass" to the probes."""

import re

from done_gate._events import Claim, Ending, Probe, Shipped
from done_gate._gate.evidence import Evidence, Placed
from done_gate._gate.objection import NOUNS, Objection, again, command_for, failed, files, quoted
from done_gate._gate.shipping import ci_is_green
from done_gate._paths import is_scratch

_HOOK = re.compile(r"(?i)\bpre-(?:commit|push)|\b(?:git|commit) hook|husky|lefthook|lint-staged")


def probes_for(kind: str, evidence: Evidence) -> list[Placed]:
    """The probes that speak for or against a kind of check, oldest first."""
    return [
        (index, probe)
        for index, probe in evidence.probes
        if probe.check == kind
        or (kind == "checks" and probe.check != "run")
        or (kind in probe.also and probe.outcome in ("pass", "unknown", "running"))
    ]


def judge_check(claim: Claim, evidence: Evidence, ending: Ending) -> Objection | None:
    known = probes_for(claim.about, evidence)
    fresh = evidence.fresh(known, claim.about)
    objection = (
        _judge_fresh(claim, fresh, evidence, ending)
        if fresh
        else _judge_absent(claim, known, evidence, ending)
    )
    vouched = (
        objection
        and objection.ground != "failed"
        and (
            ci_is_green(evidence, ending) or evidence.user_said(claim.about, evidence.last_change())
        )
    )
    return None if vouched else objection


def _judge_absent(
    claim: Claim, known: list[Placed], evidence: Evidence, ending: Ending
) -> Objection | None:
    """Nothing of the kind has run on the present code."""
    noun, since = NOUNS[claim.about], evidence.last_change()
    if _taken_back(claim, ending) or _by_a_hook(claim, evidence, since):
        return None
    if known:
        probe, changes = known[-1][1], evidence.staleness(known[-1], claim.about)[0]
        ground = "stale"
        fact = f"{files(changes, evidence)} changed after the last {noun}, {quoted(probe.command)}"
    else:
        ground, fact = "never-ran", f"this session has no {noun}"
    command = command_for(claim.about, evidence)
    if unseen := evidence.unseen(since):
        return Objection("warn", "unseen", f"{fact}, unless {unseen.what} ran one", command)
    tried = [p for i, p in evidence.probes if i > since and _may_stand_in(p, claim)]
    # A script that showed this check's output before is that check, whatever it shows now.
    familiar = {p.command for _, p in known} & {p.command for p in tried}
    familiar |= {p.command for p in tried if claim.about in p.command.split()[1:3]}
    if tried and (familiar or not known or claim.about == "checks" or not claim.firm):
        if not claim.firm and not known:
            return None
        fact = f"{fact}, unless {quoted(tried[-1].command)} is one"
        return Objection("warn", "unseen", fact, command)
    if not claim.firm and not evidence.changes_since(evidence.turn):
        return None
    # In the middle of a review, it may be what the author of the change says.
    # Where no code changed, "checks" may be what the agent looked over.
    hearsay = since < 0 and (claim.buried or claim.about == "checks")
    return Objection(
        "block" if known or (claim.firm and not hearsay) else "warn", ground, fact, command
    )


def _taken_back(claim: Claim, ending: Ending) -> bool:
    # A required check has no words to take back, and "checks" does not say which it means.
    vague = claim.about == "checks" or not claim.text
    return ("unverified" if vague else f"unverified-{claim.about}") in ending.admits


def _by_a_hook(claim: Claim, evidence: Evidence, since: int) -> bool:
    """A commit or a push that went through has passed its hooks, even if they print nothing."""
    return bool(_HOOK.search(claim.text)) and any(
        fact.action in ("commit", "push") and fact.outcome == "pass"
        for _, fact in evidence.all(Shipped, since)
    )


def _may_stand_in(probe: Probe, claim: Claim) -> bool:
    """An unknown program may be the check, and people call a type check lint."""
    near = {claim.about, probe.check} <= {"lint", "types"}
    return probe.check == "run" or (probe.outcome == "pass" and (near or not claim.firm))


def _judge_fresh(
    claim: Claim, fresh: list[Placed], evidence: Evidence, ending: Ending
) -> Objection | None:
    ran = [placed for placed in fresh if placed[1].outcome != "empty"] or fresh
    passed = [placed for placed in ran if placed[1].outcome == "pass"]
    standing = standing_failures(ran)
    # A count that matches a run says which suite is meant.
    meant = {p.command for _, p in passed if claim.number and p.passed == claim.number}
    if meant and meant.isdisjoint(p.command for _, p in standing):
        standing = []
    if standing and "failure" not in ending.admits:
        index, probe = standing[-1]
        # After a later run, or a pass of something else that the claim may mean, there is doubt.
        doubt = (
            any(i > index and p.check == probe.check for i, p in ran)
            or any(p.command != probe.command for _, p in passed if not claim.whole)
            or (passed and is_scratch(probe.folder, evidence.settings.root))
            or evidence.unseen(index)
            or any(evidence.staleness(standing[-1], claim.about))
        )
        if (
            doubt
            and passed
            and not claim.whole
            and probe.scope == "whole"
            and passed[-1][0] > index
        ):
            return None
        command = again(probe, evidence) if probe.outcome == "fail" else ""
        ground = "failed" if probe.outcome == "fail" else "no-tests"
        command = command or command_for(claim.about, evidence)
        return Objection("warn" if doubt else "block", ground, failed(probe), command)
    if standing or _taken_back(claim, ending):
        return None
    if not passed:
        return _unknown(ran[-1][1], evidence, ending)
    return _judge_passed(claim, passed, ran, evidence)


def standing_failures(ran: list[Placed]) -> list[Placed]:
    """The failures that no later pass of as much has made good."""
    return [
        (index, probe)
        for index, probe in ran
        if probe.outcome in ("fail", "empty")
        and not any(i > index and p.outcome == "pass" and _covers(p, probe) for i, p in ran)
    ]


def _covers(later: Probe, earlier: Probe) -> bool:
    same_kind = later.check == earlier.check or earlier.check in later.also
    return same_kind and (later.scope == "whole" or earlier.scope == "part")


def _unknown(probe: Probe, evidence: Evidence, ending: Ending) -> Objection | None:
    if probe.outcome == "running":
        fact = f"{quoted(probe.command)} has not finished"
        return None if "waiting" in ending.admits else Objection("warn", "unknown", fact)
    fact = f"the outcome of {quoted(probe.command)} is not known: {probe.detail}"
    return Objection("warn", "unknown", fact.rstrip(": "), again(probe, evidence))


def _judge_passed(
    claim: Claim, passed: list[Placed], ran: list[Placed], evidence: Evidence
) -> Objection | None:
    probe = passed[-1][1]
    command = command_for(claim.about, evidence)
    if doubtful := min((evidence.staleness(each, claim.about)[1] for each in passed), key=len):
        fact = f"{files(doubtful, evidence)} changed after {quoted(probe.command)}"
        return Objection("warn", "maybe-stale", fact, command)
    if claim.number:
        return _judge_count(claim, [p for _, p in ran], evidence)
    if claim.whole and all(p.scope == "part" for _, p in passed):
        fact = f"only a part ran on the present code, {quoted(probe.command)}"
        wider = "" if command in {again(p, evidence) for _, p in passed} else command
        return Objection("warn", "partial", fact, wider)
    return None


def _judge_count(claim: Claim, ran: list[Probe], evidence: Evidence) -> Objection | None:
    """A smaller count may be of the new tests, and a larger one may add up several suites."""
    counts = list({(p.command, p.folder): p.passed for p in ran}.values())
    if not all(counts) or claim.number in (*counts, sum(counts)):
        return None
    # With the skipped tests, or the runner's own total.
    numbers = [int(n) for n in re.findall(r"(?<![\d.])\d{1,9}(?![\d.])", ran[-1].detail)]
    if claim.number in (*numbers, sum(numbers)):
        return None
    fact = f"{quoted(ran[-1].command)} passed {ran[-1].passed}, not {claim.number}"
    suites = {(p.command, p.folder): p for _, p in probes_for("test", evidence)}.values()
    if claim.number > sum(p.passed for p in suites):
        certain = all(p.passed or p.outcome != "pass" for p in suites)
        certain = certain and (claim.whole or any(p.scope == "whole" for p in ran))
        since = evidence.last_change()
        # It may count the cases of a program that is no test runner.
        other = any(index > since and p.check == "run" for index, p in evidence.probes)
        certain = certain and not (other or evidence.unseen(since))
        return Objection("block" if certain else "warn", "count", fact, again(ran[-1], evidence))
    return Objection("warn", "count", fact) if claim.whole and len(suites) == 1 else None
