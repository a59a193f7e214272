"""hook-core's own handlers. Installed entries name `PACKAGE`, so it cannot move."""

from collections.abc import Callable, Sequence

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


def arranged(
    event: str, named: Sequence[Named], own: set[str], beside: Callable[[], set[str]]
) -> list[Named]:
    """The handlers to run for an entry that is not in the background, given those that it names.

    `own` are its packages, and `beside` gives those that other entries run for this event.

    The turn's row follows the gate, so that no view shows an ending which the gate then sends
    back. The panel writes a prompt's row itself, since only it knows whether there is a card.
    """
    if event in _TURNS and _turn_writer(own | beside()) in own:
        others = [(name, handler) for name, handler in named if name != _NAME]
        before = [(name, handler) for name, handler in others if not handler.after_turn_row]
        after = [(name, handler) for name, handler in others if handler.after_turn_row]
        return [*before, (_NAME, _TURNS[event]), *after]
    if event == _ASK.event and "panel-app" in own | beside():
        return [(name, handler) for name, handler in named if handler is not _ASK]
    return list(named)


def _turn_writer(packages: set[str]) -> str:
    """The package whose entry writes the turn's row.

    In 0.2 the panel did, and no entry for these events named hook-core.
    """
    return next((name for name in (_NAME, "panel-app") if name in packages), min(packages))
