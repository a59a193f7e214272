"""What a session needs from the person, and the state that goes with it. Pure."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from hook_core._claude.tools import PERSON_TOOLS, PLAN_TOOL
from hook_core.overview._facts import Phase, SessionFacts, TurnEnd
from hook_core.overview._summary import Need, State, Wait
from hook_core.overview._words import call_words, pull_words

_BROKEN_PULLS = ("failing", "merged-failing", "conflict")
_STATE_OF_PHASE = {Phase.IDLE: State.IDLE, Phase.WORKING: State.WORKING, Phase.ENDED: State.ENDED}


class Cause(NamedTuple):
    """One reason for a need."""

    need: Need
    since: float
    detail: str


def pressing_cause(facts: SessionFacts, waits: Sequence[Wait], project: str) -> Cause | None:
    """The session's need. Being seen ends any but a prompt, which waits until it is answered."""
    unseen = [cause for cause in _left_behind(facts, project) if cause.since > facts.seen_at]
    causes = [_of_wait(wait, project) for wait in waits] + unseen
    return min(causes, key=lambda cause: list(Need).index(cause.need), default=None)


def state_of(facts: SessionFacts, waits: Sequence[Wait]) -> State:
    if waits:
        return State.WAITING
    if facts.phase in _STATE_OF_PHASE:
        return _STATE_OF_PHASE[facts.phase]
    if facts.end and facts.end.row.subagents:
        return State.WORKING
    if not (facts.end and facts.end.verdict):
        return State.FINISHED
    receipt = facts.receipt.state if facts.receipt else "unchecked"
    if facts.end.verdict.verdict != "pass" or receipt not in ("verified", "unchanged"):
        return State.UNVERIFIED
    # A question that was seen is still unanswered, so it never turns green.
    if receipt == "unchanged" or any(_left_behind(facts, "")):
        return State.FINISHED
    return State.VERIFIED


def is_mere_offer(facts: SessionFacts) -> bool:
    """Whether it closed with an offer of more, after work that is verified."""
    offers = facts.end is not None and facts.end.row.closing == "offer"
    return offers and facts.receipt is not None and facts.receipt.state == "verified"


def _of_wait(wait: Wait, project: str) -> Cause:
    if wait.tool not in PERSON_TOOLS:
        return Cause(Need.PERMISSION, wait.since, call_words(wait.tool, wait.subject, project))
    what = "A plan" if wait.tool == PLAN_TOOL else "A question"
    return Cause(Need.ANSWER, wait.since, wait.subject or f"{what} waits for you.")


def _left_behind(facts: SessionFacts, project: str) -> Iterator[Cause]:
    """What the endings have left for the person, whether they have seen it or not."""
    end = facts.end
    if end and end.error:
        yield Cause(Need.ERROR, end.at, end.error)
    if end:
        yield from _failures(facts, end)
    if facts.phase != Phase.WORKING:
        yield from _broken_pulls(facts)
    if end:
        yield from _handed_over(end, project, asks=not is_mere_offer(facts))
    for earlier in reversed(facts.unanswered):
        yield from _handed_over(earlier, project, asks=earlier.row.closing == "question")


def _handed_over(end: TurnEnd, project: str, *, asks: bool) -> Iterator[Cause]:
    if asks and end.row.closing:
        yield Cause(Need.ANSWER, end.at, end.row.question or "It ended on a question.")
    if end.denied:
        denied = call_words(end.denied.first.tool, end.denied.subject, project)
        yield Cause(Need.REFUSAL, end.at, denied)


def _failures(facts: SessionFacts, end: TurnEnd) -> Iterator[Cause]:
    if facts.receipt and facts.receipt.state == "failing":
        yield Cause(Need.FAILURE, end.at, facts.receipt.line)
    if end.verdict and end.verdict.verdict == "warn":
        yield Cause(Need.FAILURE, end.at, end.verdict.summary)


def _broken_pulls(facts: SessionFacts) -> Iterator[Cause]:
    stopped_at = facts.end.at if facts.end else 0.0
    for pull in facts.pulls.values():
        if pull.row.verdict in _BROKEN_PULLS:
            detail = f"{pull_words(pull.row)}. {pull.row.why}".strip()
            yield Cause(Need.FAILURE, max(pull.since, stopped_at), detail)
