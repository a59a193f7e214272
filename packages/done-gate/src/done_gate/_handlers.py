"""done-gate's handlers. Installed entries name `PACKAGE`, so it cannot move.

This is imported for every event, so each handler imports only what its event needs.
"""

from collections.abc import Iterable

from hook_core.calls import FileEdit, ForeignShell, Mcp, Shell
from hook_core.environment import Environment
from hook_core.hooks import Event, Finding, Handler, Package, Reply, Subcommand


def _before_call(event: Event) -> None:
    if isinstance(event.call, Shell | FileEdit):
        from done_gate._live.calls import before_call

        before_call(event)


def _after_call(event: Event) -> None:
    if isinstance(event.call, Shell | FileEdit | ForeignShell | Mcp):
        from done_gate._live.calls import after_call

        after_call(event)


def _prompt(event: Event) -> Reply | None:
    from done_gate._live.turns import open_turn

    return open_turn(event)


def _stop(event: Event) -> Reply | None:
    from done_gate._live.turns import close_turn

    return close_turn(event)


def _stop_waits(event: Event) -> bool:
    from done_gate._live.turns import awaits_monitor

    return awaits_monitor(event)


def _diagnose(env: Environment) -> Iterable[Finding]:
    from done_gate._live.diagnosis import diagnose

    return diagnose(env)


PACKAGE = Package(
    handlers=(
        Handler("UserPromptSubmit", _prompt),
        Handler("PreToolUse", _before_call),
        Handler("PostToolUse", _after_call),
        Handler("PostToolUseFailure", _after_call),
        Handler("Stop", _stop, waits=_stop_waits, timeout=60),
    ),
    after_install="`claudenext replay` shows what the gate would have said in your past sessions.",
    diagnose=_diagnose,
    commands=(
        Subcommand("gate", "done_gate._commands.app:status", "work"),
        Subcommand("replay", "done_gate._commands.app:replay", "work"),
        Subcommand("init", "done_gate._commands.app:init", "setup"),
        Subcommand("probe", "done_gate._commands.app:probe", "work"),
    ),
)
