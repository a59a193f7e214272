"""The PreToolUse handler: judge the call, record it, and answer."""

from collections.abc import Sequence

from hook_core._lifecycle import ensure_open
from hook_core.hooks import Event, Reply
from hook_core.log import log_error
from hook_core.masking import mask, without_heredocs
from hook_core.permissions import ToolCall, Verdict, judge
from hook_core.records import write
from hook_core.records.core import CallRow

_HEAVY_COMMAND = 16 << 10


def is_heavy(event: Event) -> bool:
    """Reading a very long line would hold up the resident's other sessions."""
    return len(event.subject) > _HEAVY_COMMAND


def decide_call(event: Event) -> Reply:
    call = ToolCall.of(event)
    verdict = judge(call, event.env)
    try:
        _record(event, call, verdict)
        news = [problem for problem in verdict.problems if event.session.first_time(problem)]
    except Exception as error:  # Whatever happens to the record, a deny still denies.
        log_error(event.env, "the call could not be recorded", error)
        news = []
    return reply_to(verdict, news)


def reply_to(verdict: Verdict, problems: Sequence[str]) -> Reply:
    reason = f"ClaudeNext: {mask(verdict.reason)}"
    if verdict.hook == "deny":
        reason += " Do not try to do the same by other means; tell the user if it is needed."
    notices = (
        f"ClaudeNext allows nothing until this is mended. {problem}. Claude Code ignores the whole "
        "file, its deny rules included."
        for problem in problems
    )
    return Reply(
        verdict.hook,
        reason if verdict.hook else "",
        notice="\n".join(notices),
        until_person_allows=verdict.needs_person,
    )


def _record(event: Event, call: ToolCall, verdict: Verdict) -> None:
    ensure_open(event)
    rule, part = verdict.part.rule, verdict.part.text
    is_whole_call = part == (call.subject or call.tool)
    row = CallRow(
        id=event.call_id,
        tool=call.tool,
        subject=without_heredocs(call.subject),
        key=event.call_key,
        cwd=str(call.cwd),
        mode=verdict.mode or "",
        agent=event.agent_id,
        outcome=verdict.outcome,
        ground=verdict.part.ground,
        hook=verdict.hook or "",
        rule=rule.text if rule else "",
        file=str(rule.file) if rule else "",
        part="" if is_whole_call else without_heredocs(part),
    )
    write(event.session, row)
