"""hook-core's own handlers. Installed entries name `PACKAGE`, so it cannot move."""

from collections.abc import Sequence

from hook_core._lifecycle import close_session, open_session, prune
from hook_core._models.auto_check import check_call, is_due
from hook_core._models.settings import diagnose
from hook_core._permission_hook import decide_call, is_heavy
from hook_core._recording import (
    record_ask,
    record_failure,
    record_interrupt,
    record_prompt,
    record_result,
    record_stop,
)
from hook_core.hooks import Event, Handler, Package

_NAME = "hook-core"

Named = tuple[str, Handler]
"""A handler, with the name of its package."""


def _start(event: Event) -> None:
    open_session(event)
    prune(event.env)


_TURNS = {
    handler.event: handler
    for handler in (
        Handler("UserPromptSubmit", record_prompt),
        Handler("Stop", record_stop),
        Handler("StopFailure", record_failure),
        Handler("Interrupt", record_interrupt),
    )
}
_ASK = Handler("PermissionRequest", record_ask)

PACKAGE = Package(
    handlers=(
        Handler("SessionStart", _start),
        Handler("PreToolUse", decide_call, waits=is_heavy),
        Handler("PreToolUse", check_call, waits=is_due),
        _ASK,
        Handler("PostToolUse", record_result, waits=is_heavy),
        Handler("PostToolUseFailure", record_result, waits=is_heavy),
        *_TURNS.values(),
        Handler("SessionEnd", close_session),
    ),
    diagnose=diagnose,
)


def arranged(event: str, named: Sequence[Named]) -> list[Named]:
    """The handlers to run for an entry that is not in the background, given those that it names.

    The turn's row is written last, so that no view shows an ending which the gate then sends
    back. It is written even by an entry that does not name hook-core, as those of 0.1 do not.
    The panel writes a prompt's row itself, since only it knows whether there is a card.
    """
    if event in _TURNS:
        others = [(name, handler) for name, handler in named if name != _NAME]
        return [*others, (_NAME, _TURNS[event])]
    if any(name == "panel-app" for name, _ in named):
        return [(name, handler) for name, handler in named if handler is not _ASK]
    return list(named)
