"""hook-core's own handlers. Installed entries name `PACKAGE`, so it cannot move."""

from hook_core._lifecycle import close_session, open_session, prune
from hook_core._models.auto_check import check_call, is_due
from hook_core._models.settings import diagnose
from hook_core._permission_hook import decide_call, is_heavy
from hook_core.hooks import Event, Handler, Package
from hook_core.overview import call_key


def _start(event: Event) -> None:
    open_session(event)
    prune(event.env)


def _record_result(event: Event) -> None:
    duration = event.payload.get("duration_ms")
    event.session.append(
        "result",
        id=event.text("tool_use_id"),
        tool=event.tool_name,
        key=call_key(event.tool_name, event.tool_input),
        ok=event.name == "PostToolUse",
        ms=duration if isinstance(duration, int | float) else None,
        agent=event.text("agent_id") or None,
    )


PACKAGE = Package(
    handlers=(
        Handler("SessionStart", _start),
        Handler("PreToolUse", decide_call, waits=is_heavy),
        Handler("PreToolUse", check_call, waits=is_due),
        Handler("PostToolUse", _record_result, waits=is_heavy),
        Handler("PostToolUseFailure", _record_result, waits=is_heavy),
        Handler("SessionEnd", close_session),
    ),
    diagnose=diagnose,
)
