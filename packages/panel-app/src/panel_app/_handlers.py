"""panel-app's handlers. Installed entries name `PACKAGE`, so it cannot move.

The resident imports this module for every tool call: what is heavy is imported where it is used.
"""

from collections.abc import Iterable

from hook_core.config import load_config
from hook_core.environment import Environment
from hook_core.hooks import Event, Finding, Handler, Package, Reply, Subcommand
from hook_core.records import write
from hook_core.records.panel import ask_row
from panel_app._notify.at_hooks import start_notifier, tell_terminal
from panel_app._scope import in_scope, is_headless, is_ignored_client
from panel_app._subagents import tell_ahead, tell_of_card
from panel_app._wire.presence import running_panel

_A_DAY = 86400
_BYPASS = "bypassPermissions"


def _gets_a_card(event: Event) -> bool:
    if running_panel(event.env) is None:
        return False
    config = load_config(event.env, event.env.project_dir)
    return in_scope(config, event.env, event.tool_name)


def _show_card(event: Event) -> Reply | None:
    from panel_app._hook.ask import ask_person

    return ask_person(event)


def _announce_card(event: Event) -> None:
    from panel_app._hook.ask import announce_card

    if _gets_a_card(event):
        announce_card(event)


def _on_permission_request(event: Event) -> Reply | None:
    if _gets_a_card(event):
        return _show_card(event)
    write(event.session, ask_row(event))
    return None


def _overrides_the_mode(event: Event) -> bool:
    """Whether `respectPermissionMode: false` puts a question where the mode would put none."""
    if load_config(event.env).respect_permission_mode or not _gets_a_card(event):
        return False
    from hook_core.permissions import Ground, Mode, Outcome, ToolCall, judge

    verdict = judge(ToolCall.of(event), event.env)
    no_rule_allows = verdict.part.ground in (Ground.MODE, Ground.READ_ONLY)
    asking_would_refuse = verdict.mode == Mode.DONT_ASK
    return verdict.outcome == Outcome.ALLOW and no_rule_allows and not asking_would_refuse


def _is_held_for_person(event: Event) -> bool:
    """Whether hook-core denies this call only because Claude Code would drop its question.

    That denial stands unless the card's reply is the person's allow, so no failure here can
    let the call through.
    """
    if event.permission_mode != _BYPASS or running_panel(event.env) is None:
        return False
    if is_ignored_client(load_config(event.env), event.env):
        return False
    from hook_core.permissions import ToolCall, judge

    return judge(ToolCall.of(event), event.env).needs_person


def _asks_before_the_call(event: Event) -> bool:
    """Whether the card comes at PreToolUse, because no PermissionRequest would follow an `ask`."""
    if _is_held_for_person(event):
        return True
    return is_headless(event.env) and _overrides_the_mode(event)


def _before_call(event: Event) -> Reply | None:
    if _asks_before_the_call(event):
        return _show_card(event)
    if _overrides_the_mode(event):
        return Reply("ask", 'ClaudeNext asks because "respectPermissionMode" is false.')
    return None


def _diagnose(env: Environment) -> Iterable[Finding]:
    from panel_app._doctor import diagnose

    return diagnose(env)


def _on_uninstall(env: Environment) -> Iterable[str]:
    from panel_app._autostart import remove_entry
    from panel_app._notify import notifier

    if notifier.stop(env):
        yield "Stopped the notifier"
    if removed := remove_entry(env):
        yield f"Removed {removed}"


PACKAGE = Package(
    handlers=(
        Handler("PermissionRequest", start_notifier),  # Before the card, which may wait for hours.
        Handler(
            "PermissionRequest",
            _on_permission_request,
            waits=_gets_a_card,
            meanwhile=_announce_card,
            timeout=_A_DAY,
        ),
        Handler("PermissionRequest", tell_terminal),
        Handler("PreToolUse", _before_call, waits=_asks_before_the_call),
        Handler("PreToolUse", tell_of_card),
        Handler("UserPromptSubmit", start_notifier),
        Handler("Stop", tell_ahead),
        Handler("Stop", start_notifier),
        Handler("Stop", tell_terminal, after_turn_row=True),
        Handler("StopFailure", start_notifier),
        Handler("StopFailure", tell_terminal, after_turn_row=True),
    ),
    after_install="Start the panel with `claudenext panel`, or in the foreground with `panel-app`.",
    diagnose=_diagnose,
    commands=(
        Subcommand("panel", "panel_app._command:start_detached", "watch"),
        Subcommand("autostart", "panel_app._command:autostart", "setup"),
        Subcommand("notify", "panel_app._notify.commands:app", "setup"),
    ),
    on_uninstall=_on_uninstall,
)
