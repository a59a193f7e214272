"""The PreToolUse handler: judge the call, record it, and answer."""

from collections.abc import Sequence

from hook_core._lifecycle import ensure_open
from hook_core.hooks import Event, Reply
from hook_core.log import log_error
from hook_core.masking import mask, without_heredocs
from hook_core.overview import call_key
from hook_core.permissions import ToolCall, Verdict, judge

_HEAVY_COMMAND = 16 << 10


def is_heavy(event: Event) -> bool:
    """Reading a very long line would hold up the resident's other sessions."""
    return len(ToolCall.of(event).subject) > _HEAVY_COMMAND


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
    return Reply(verdict.hook, reason if verdict.hook else "", notice="\n".join(notices))


def _record(event: Event, call: ToolCall, verdict: Verdict) -> None:
    ensure_open(event)
    rule, part = verdict.part.rule, verdict.part.text
    event.session.append(
        "call",
        id=event.text("tool_use_id"),
        tool=call.tool,
        subject=without_heredocs(call.subject),
        key=call_key(call.tool, call.input),
        cwd=call.cwd,
        mode=verdict.mode,
        agent=event.text("agent_id") or None,
        outcome=verdict.outcome,
        ground=verdict.part.ground,
        hook=verdict.hook,
        rule=rule and rule.text,
        file=rule and rule.file,
        part=without_heredocs(part) if part != (call.subject or call.tool) else None,
    )
