"""Holding "done" and "fixed" to something having been tried."""

from done_gate._events import Change, Claim, Ending, Judged
from done_gate._gate.checks import judge_check, standing_failures
from done_gate._gate.evidence import Evidence, Placed
from done_gate._gate.objection import Level, Objection, again, command_for, failed, files, quoted
from done_gate._gate.shipping import ci_is_green, judge_ship
from done_gate._paths import is_within, language, role


def own_changes(evidence: Evidence, since: int) -> list[Change]:
    return [c for c in evidence.changes_since(since) if c.by != "git" and role(c.path) != "inert"]


def since_last_change(changes: list[Change], evidence: Evidence) -> list[Placed]:
    """The probes that ran on the present code. Settings changed after one do not undo it."""
    code = ("source", "script")
    roles = code if any(role(c.path) in code for c in changes) else (*code, "data", "tooling")
    fresh = []
    for placed in reversed(evidence.probes):
        later = own_changes(evidence, placed[0])
        if not any(role(c.path) in roles and (c.by == "edit" or not c.path) for c in later):
            fresh.append(placed)
        elif placed[0] < evidence.turn:
            break
    return fresh[::-1]


def judge_done(evidence: Evidence, ending: Ending) -> Objection | None:
    # Putting a file back as the session found it leaves nothing new to try.
    differing = {change.path for change in evidence.changes_since(-1)}
    changes = [c for c in own_changes(evidence, evidence.turn) if c.path in differing]
    if not changes or {"unverified", "offer", "waiting"} & set(ending.admits):
        return None
    fresh = since_last_change(changes, evidence)
    checks = [pair for pair in fresh if pair[1].check != "run" or pair[1].outcome == "fail"]
    checks = [pair for pair in checks if pair[1].outcome != "empty"]
    if (standing := standing_failures(checks)) and "failure" not in ending.admits:
        index, probe = standing[-1]
        outweighed = any(
            p.outcome == "pass" and (i > index or probe.check == "lint") for i, p in fresh
        ) or evidence.unseen(index)
        level: Level = "warn" if outweighed else "block"
        return Objection(level, "failed", failed(probe), again(probe, evidence))
    if standing or any(p.outcome == "pass" or p.check == "run" for _, p in fresh):
        return None
    if checks:
        probe = checks[-1][1]
        fact = f"the outcome of {quoted(probe.command)} is not known"
        return Objection("warn", "unknown", fact, again(probe, evidence))
    return None if ci_is_green(evidence, ending) else _untried(changes, evidence, ending.admits)


def _untried(changes: list[Change], evidence: Evidence, admits: tuple[str, ...]) -> Objection:
    fact = f"nothing was checked after the change to {files(changes, evidence)}"
    last = max(index for index, _ in evidence.all(Change))
    if unseen := evidence.unseen(last):
        return Objection("warn", "unseen", f"{fact}, unless by {unseen.what}")
    folders = {evidence.settings.root, *(probe.folder for _, probe in evidence.probes)}
    near = [c for c in changes if c.by == "edit" and any(is_within(c.path, f) for f in folders)]
    command = _way_to_check(near, evidence)
    repeated = any(earlier.verdict == "block" for _, earlier in evidence.all(Judged, last))
    firm = command and not repeated and not (evidence.user_said("skip") or "handover" in admits)
    return Objection("block" if firm else "warn", "untried", fact, command)


def _way_to_check(changes: list[Change], evidence: Evidence) -> str:
    """A command that the settings or the session show, and that bears on these changes."""
    spoken = {language(c.path) for c in changes if role(c.path) == "source"}
    ran = [p for _, p in reversed(evidence.probes) if p.outcome != "empty"]
    if changes and evidence.settings.probes and (spoken or any(language(c.path) for c in changes)):
        return command_for("checks", evidence) or evidence.settings.probes[0][1]
    if spoken and any(p.check != "run" and p.language in ("", *spoken) for p in ran):
        return command_for("checks", evidence)
    names = [c.path.rpartition("/")[2] for c in changes if language(c.path)]
    return next((again(p, evidence) for p in ran if any(n in p.command for n in names)), "")


def judge_required(kind: str, evidence: Evidence, ending: Ending) -> Objection | None:
    """A kind that the project's settings require of any finished change."""
    if not own_changes(evidence, evidence.turn) or "waiting" in ending.admits:
        return None
    if kind != "ci":
        objection = judge_check(Claim(kind, whole=kind == "test"), evidence, ending)
    elif {"unverified", "failure"} & set(ending.admits):
        return None
    else:
        objection = judge_ship(Claim("ci"), evidence, ending)
    if objection is None:
        return None
    level: Level = "block" if objection.ground in ("partial", "no-word") else objection.level
    if objection.ground == "unseen" and not evidence.unseen(evidence.last_change()):
        level = "block"
    return objection._replace(
        level=level, fact=f"the project requires {kind}, and {objection.fact}"
    )
