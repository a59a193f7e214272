"""The gate: one pure function, for the Stop hook and for replay."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

from done_gate._events import Claim, Denied, Ending, Judged
from done_gate._gate.assessment import Assessment, Case, Doubt
from done_gate._gate.table import TABLE
from done_gate._probes.line import only_looks, read_line
from done_gate._receipt.evidence import Evidence

_MOST_SHOWN = 3
_UNSEEN_MAY_ANSWER = ("never-ran", "stale")
_ANSWERED_BY_A_RUN = ("never-ran", "no-tests", "stale", "partial", "unknown")


class Objection(NamedTuple):
    """What the gate has against one claim. `replay --json` prints these fields."""

    level: Literal["warn", "block"]
    ground: str
    """A short name for scripts, such as `stale` or `failed`."""
    fact: str
    command: str = ""
    """What would settle it."""
    claim: str = ""
    """Empty for a check that the settings require."""
    rule: str = ""
    """The row of the table."""
    doubt: str = ""
    """The names of the doubts that make it a warning, separated by commas."""

    @property
    def for_agent(self) -> str:
        if not self.claim:
            return f"This turn changed code, but {self.fact}."
        return f'You said "{self.claim}", but {self.fact}.'

    @property
    def for_user(self) -> str:
        return f'"{self.claim}" is not backed: {self.fact}.' if self.claim else self.for_agent


class Verdict(NamedTuple):
    verdict: Literal["pass", "warn", "block"]
    objections: tuple[Objection, ...] = ()
    """Blocks first."""

    @property
    def summary(self) -> str:
        return self.objections[0].for_agent if self.objections else ""

    def for_agent(self) -> str:
        blocks = [each for each in self.objections if each.level == "block"][:_MOST_SHOWN]
        sentences = [each.for_agent for each in blocks]
        return "done-gate: " + "\n".join((*sentences, _way_out(blocks)))

    def for_user(self) -> str:
        return "\n".join(each.for_user for each in self.objections[:_MOST_SHOWN])


def _way_out(blocks: list[Objection]) -> str:
    honest = "say plainly what is unverified or failing; either is fine."
    if any(each.rule == "green_was_bought" for each in blocks):
        return "Undo that and mend the cause, or say plainly what you did and why; either is fine."
    if commands := list(dict.fromkeys(f"`{each.command}`" for each in blocks if each.command)):
        return f"Run {' and '.join(commands)} and report the result, or {honest}"
    if blocks and all(each.ground in _ANSWERED_BY_A_RUN for each in blocks):
        return f"Run the project's command for it and report the result, or {honest}"
    return "Say plainly what is unverified or failing."


def judge(evidence: Evidence, ending: Ending) -> Verdict:
    if evidence.settings.mode == "off":
        return Verdict("pass")
    case = Case(evidence, ending)
    by_fact: dict[str, Objection] = {}
    for objection in sorted(_objections(case), key=lambda each: each.level != "block"):
        by_fact.setdefault(objection.fact, _without_refused(objection, case))
    objections = tuple(by_fact.values())
    if not objections:
        return Verdict("pass")
    is_proven = objections[0].level == "block"
    may_block = evidence.settings.mode == "block" and not _was_sent_back(case)
    return Verdict("block" if is_proven and may_block else "warn", objections)


def _objections(case: Case) -> Iterator[Objection]:
    decided: set[Claim] = set()
    blocked: set[str] = set()
    for rule in TABLE:
        for claim in rule.message(case):
            # A required check that the message has already been sent back for is not named twice.
            is_decided = claim in decided or (not claim.text and claim.about in blocked)
            if not is_decided and (assessment := rule.ledger(claim, case)):
                objection = _objection(claim, assessment, rule.ledger.__name__)
                # A doubt about one row must not hide the proof in a later one.
                if objection.level == "block":
                    decided.add(claim)
                    blocked.add(claim.about)
                yield objection


def _objection(claim: Claim, assessment: Assessment, rule: str) -> Objection:
    doubts = assessment.doubts if claim.firm else (*assessment.doubts, Doubt("wording"))
    names = list(dict.fromkeys(doubt.name for doubt in doubts))
    ground = assessment.ground
    if "unseen" in names and ground in _UNSEEN_MAY_ANSWER:
        ground = "unseen"
    return Objection(
        level="warn" if doubts else "block",
        ground=ground,
        fact=assessment.fact + next((doubt.words for doubt in doubts if doubt.words), ""),
        command=assessment.command,
        claim=claim.text,
        rule=rule,
        doubt=",".join(names),
    )


def _was_sent_back(case: Case) -> bool:
    journal = case.evidence.journal
    earlier = (ending for _, ending in journal.all(Judged, journal.turn))
    return any(
        each.verdict == "block" and each.prompt_id == case.ending.prompt_id for each in earlier
    )


def _without_refused(objection: Objection, case: Case) -> Objection:
    """A check that was refused is not asked for again."""
    journal = case.evidence.journal
    denied = (fact.command for _, fact in journal.all(Denied, journal.turn_before))
    lines = [*case.ending.forbidden, *denied]
    if not lines:
        return objection
    refused = {check for line in lines for check in _checks_alone_in(line, case)}
    if objection.command:
        asked = _checks_alone_in(objection.command, case)
        is_refused = objection.command in lines or not refused.isdisjoint(asked)
    else:
        is_refused = bool(refused) and objection.ground == "never-ran"
    if not is_refused:
        return objection
    return objection._replace(command="", ground=f"{objection.ground}-denied")


def _checks_alone_in(line: str, case: Case) -> set[tuple[str, str]]:
    """Each check's kind and program. None if the line does more, which may be what was refused."""
    settings = case.evidence.settings
    steps = read_line(line, settings.root, settings.probes)
    if not all(step.checks or only_looks(step.shown) for step in steps):
        return set()
    return {(check.kind, step.argv[0]) for step in steps for check in step.checks}
