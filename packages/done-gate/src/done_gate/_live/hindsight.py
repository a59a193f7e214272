"""What is slow to find out at an ending, and can only soften an objection, now or later."""

from pathlib import Path

from done_gate._calls import facts_of_hook
from done_gate._events import Ending, Fact
from done_gate._gate.ending import mentioned_in
from done_gate._gate.verdict import Verdict
from done_gate._live.tracker import Tracker
from done_gate._receipt.evidence import Evidence
from hook_core.calls import SHELL_TOOL
from hook_core.hooks import Event
from hook_core.permissions import Outcome, ToolCall, judge
from hook_core.records import pair, read_since
from hook_core.records.core import CallRow, ResultRow
from hook_core.transcript import AgentText, HookRun, UserText, read_items

_MOST_REFUSED = 20
_TRANSCRIPT_TAIL = 4 << 20


def with_hindsight(
    ending: Ending, verdict: Verdict, event: Event, tracker: Tracker, evidence: Evidence
) -> Ending:
    """Adds what was refused and what was said on the way, and records another hook's run."""
    said, hooks = _from_the_transcript(event)
    unseen = _hooks_after_the_edit(hooks, evidence)
    tracker.record(unseen)
    evidence.journal.extend(unseen)
    asked = {objection.command for objection in verdict.objections if objection.command}
    forbidden = [command for command in asked if _is_forbidden(command, event)]
    since = tracker.state.prompts[0] if tracker.state.prompts else 0
    refused = _refused_lines(event, since)
    return ending._replace(forbidden=(*forbidden, *refused), mentioned=mentioned_in(said))


def _from_the_transcript(event: Event) -> tuple[list[str], list[HookRun]]:
    """The agent's messages since the user last spoke, and the runs of hooks."""
    said: list[str] = []
    hooks = []
    for item in read_items(Path(event.transcript), _TRANSCRIPT_TAIL):
        if item.origin.by_subagent:
            continue
        if isinstance(item, UserText) and item.speaker == "person" and not item.queued:
            said.clear()
        elif isinstance(item, AgentText) and item.text:
            said.append(item.text)
        elif isinstance(item, HookRun):
            hooks.append(item)
    return said, hooks


def _hooks_after_the_edit(hooks: list[HookRun], evidence: Evidence) -> list[Fact]:
    call = evidence.last_edit.call if evidence.last_edit else ""
    return [fact for hook in hooks if call and hook.id == call for fact in facts_of_hook(hook)]


def _is_forbidden(command: str, event: Event) -> bool:
    call = ToolCall(SHELL_TOOL, {"command": command}, event.cwd, ToolCall.of(event).mode)
    return judge(call, event.env).outcome == Outcome.DENY


def _refused_lines(event: Event, offset: int) -> list[str]:
    """A command that was called and has no result was refused, by a rule or by the user."""
    attempts = pair(read_since(event.session, offset, CallRow, ResultRow)[0])
    refused = [each for each in attempts if each.first.tool == SHELL_TOOL and not each.result]
    return [each.subject for each in refused[-_MOST_REFUSED:]]
