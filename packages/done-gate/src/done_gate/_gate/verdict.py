"""The gate: one pure function, for the Stop hook and for replay."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

from done_gate._events import ACTIONS, Ending
from done_gate._gate.checks import judge_check, standing_failures
from done_gate._gate.done import judge_done, judge_required, own_changes, since_last_change
from done_gate._gate.evidence import Evidence
from done_gate._gate.objection import NOUNS, Objection, failed, files, quoted
from done_gate._gate.shipping import judge_ship

_FILLER = frozenset({"run", "uv", "npx", "python", "python3", "-m", "exec", "poetry"})


class Verdict(NamedTuple):
    verdict: Literal["pass", "warn", "block"]
    objections: tuple[Objection, ...] = ()
    """Blocks first."""

    @property
    def summary(self) -> str:
        return _sentence(self.objections[0]) if self.objections else ""

    def for_agent(self) -> str:
        blocks = [each for each in self.objections if each.level == "block"][:3]
        commands = list(dict.fromkeys(f"`{each.command}`" for each in blocks if each.command))
        ask = f"Run {' and '.join(commands)} and report the result" if commands else ""
        if not ask and blocks and all(each.ground == "never-ran" for each in blocks):
            ask = "Run the project's command for it and report the result"
        honest = "say plainly what is unverified or failing; either is fine."
        close = f"{ask}, or {honest}" if ask else "Say plainly what is unverified or failing."
        return "\n".join(("done-gate: " + "\n".join(map(_sentence, blocks)), close))

    def for_user(self) -> str:
        lines = (f'"{each.claim}" is not backed: {each.fact}.' for each in self.objections[:3])
        return "done-gate: " + "\n".join(lines)


def _sentence(objection: Objection) -> str:
    return f'You said "{objection.claim}", but {objection.fact}.'


def judge(evidence: Evidence, ending: Ending) -> Verdict:
    settings = evidence.settings
    if settings.mode == "off" or not ending.claims:
        return Verdict("pass")
    found: dict[str, Objection] = {}
    for objection in sorted(_objections(evidence, ending), key=lambda each: each.level != "block"):
        found.setdefault(objection.fact, _without_denied(objection, evidence, ending))
    objections = tuple(sorted(found.values(), key=lambda each: each.level != "block"))
    if not objections:
        return Verdict("pass")
    blocks = objections[0].level == "block" and settings.mode == "block"
    once = blocks and not evidence.sent_back(ending.prompt_id)
    return Verdict("block" if once else "warn", objections)


def _objections(evidence: Evidence, ending: Ending) -> Iterator[Objection]:
    # A message that names its checks is held to those. They say more than its "done".
    specific = any(claim.about in NOUNS and claim.firm for claim in ending.claims)
    for claim in ending.claims:
        found: list[Objection | None] = []
        if claim.about in ACTIONS:
            found = [judge_ship(claim, evidence, ending)]
        elif claim.about in NOUNS:
            found = [judge_check(claim, evidence, ending)]
        elif claim.about == "done":
            found = [judge_required(kind, evidence, ending) for kind in evidence.settings.require]
            found += [] if specific else [judge_done(evidence, ending)]
        yield from (objection._replace(claim=claim.text) for objection in found if objection)


def _without_denied(objection: Objection, evidence: Evidence, ending: Ending) -> Objection:
    """A refused command is not asked for again, and not having run it is no fault."""
    command = objection.command.rpartition(" && ")[2]
    core = [word for word in command.split() if word not in _FILLER and "=" not in word]
    core = [word for word in core[:2] if word[0].isalpha() and "/" not in word] or core[:1]
    lines = evidence.denied()
    refused = objection.command in ending.forbidden or (
        core and any(set(core) <= set(line.replace(";", " ").split()) for line in lines)
    )
    if refused:
        level = "warn" if objection.ground == "untried" else objection.level
        return objection._replace(command="", level=level, ground=f"{objection.ground}-denied")
    if lines and objection.ground == "never-ran" and not command:
        return objection._replace(ground="never-ran-denied")
    return objection


def standing(evidence: Evidence) -> tuple[bool, str]:
    """Whether the present code has passing evidence or did not change, whatever was claimed."""
    if not (changes := own_changes(evidence, -1)):
        return True, "No code changed."
    fresh = [pair for pair in since_last_change(changes, evidence) if pair[1].check != "run"]
    if failures := standing_failures([pair for pair in fresh if pair[1].outcome != "empty"]):
        return False, f"{failed(failures[-1][1])}."
    if passed := [probe for _, probe in fresh if probe.outcome == "pass"]:
        return True, f"{quoted(passed[-1].command)} passed on the present code."
    last = max((index for index, p in evidence.probes if p.outcome == "pass"), default=-1)
    names = files(own_changes(evidence, last) or changes, evidence)
    return False, f"No check has passed since the change to {names}."
