"""panel-app's handlers. Installed entries name `PACKAGE`, so it cannot move.

The resident imports this module for every tool call: what is heavy is imported where it is used.
"""

from collections.abc import Iterable

from hook_core.config import load_config
from hook_core.environment import Environment
from hook_core.hooks import Event, Finding, Handler, Package, Reply
from panel_app._scope import in_scope, is_headless
from panel_app._wire.presence import running_panel

_A_DAY = 86400
_TURN_STATES = {"UserPromptSubmit": "start", "Stop": "end", "Interrupt": "interrupted"}


def _gets_a_card(event: Event) -> bool:
    config = load_config(event.env, event.env.project_dir)
    return in_scope(config, event.env, event.tool_name) and running_panel(event.env) is not None


def _on_permission_request(event: Event) -> Reply | None:
    from panel_app._hook.ask import ask_person, record_ask

    if _gets_a_card(event):
        return ask_person(event)
    record_ask(event, card=False)
    return None


def _overrides_the_mode(event: Event) -> bool:
    """Whether `respectPermissionMode: false` puts a question where the mode would put none."""
    if load_config(event.env).respect_permission_mode or not _gets_a_card(event):
        return False
    from hook_core.permissions import Ground, Mode, Outcome, ToolCall, judge

    verdict = judge(ToolCall.of(event), event.env)
    return (
        verdict.outcome == Outcome.ALLOW
        and verdict.part.ground in (Ground.MODE, Ground.READ_ONLY)
        and verdict.mode != Mode.DONT_ASK  # There a question is a refusal.
    )


def _asks_before_the_call(event: Event) -> bool:
    """A headless client refuses on `ask`, with no PermissionRequest, so the card comes here."""
    return is_headless(event.env) and _overrides_the_mode(event)


def _before_call(event: Event) -> Reply | None:
    if not _overrides_the_mode(event):
        return None
    if not is_headless(event.env):
        return Reply("ask", 'ClaudeNext asks because "respectPermissionMode" is false.')
    from panel_app._hook.ask import ask_person

    return ask_person(event)


def _record_turn(event: Event) -> None:
    """Tells a working session from a finished one, and ends waits that nothing else reports."""
    event.session.append("turn", state=_TURN_STATES[event.name])


def _diagnose(env: Environment) -> Iterable[Finding]:
    from panel_app._doctor import diagnose

    return diagnose(env)


PACKAGE = Package(
    handlers=(
        Handler("PermissionRequest", _on_permission_request, waits=_gets_a_card, timeout=_A_DAY),
        Handler("PreToolUse", _before_call, waits=_asks_before_the_call),
        *(Handler(event, _record_turn) for event in _TURN_STATES),
    ),
    after_install="Start the panel with `panel-app`, or at every login with "
    "`panel-app autostart on`.",
    diagnose=_diagnose,
)
