"""`claudenext focus`."""

from typing import Annotated

import typer

from hook_core.cli import CommandError, console, named_session
from hook_core.display import one_line
from hook_core.environment import Environment
from hook_core.focus import FocusError, focus_session
from hook_core.overview import Overview, State

_Session = Annotated[
    str,
    typer.Argument(
        metavar="[SESSION]",
        help="An id, or the start of one. By default, the one that has needed you longest.",
        show_default=False,
    ),
]


def focus(session: _Session = "") -> None:
    """Bring up a session's terminal."""
    env = Environment.current()
    session_id = named_session(env, session).id if session else _longest_in_need(env)
    if session_id is None:
        console().print("No session needs you.")
        return
    try:
        console().print(focus_session(env, session_id))
    except FocusError as error:
        raise CommandError(str(error)) from None


def _longest_in_need(env: Environment) -> str | None:
    """A closed session comes last, or it would hold a person's key back from all the others."""
    in_need = [summary for summary in Overview(env).read() if summary.needs]
    if not in_need:
        return None
    chosen = min(in_need, key=lambda each: (each.state is State.ENDED, each.need_since))
    console().print(one_line(f"{chosen.id[:8]} {chosen.title or chosen.project}: {chosen.label}"))
    return chosen.id
