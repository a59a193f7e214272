"""Which session a command is about."""

import os
from pathlib import Path

from hook_core.cli import named_session
from hook_core.environment import Environment
from hook_core.ledger import Session, read_rows, sessions
from hook_core.records import decode
from hook_core.records.core import SessionRow
from hook_core.repository import find_repository


def project_of(session: Session) -> Path | None:
    rows = decode(read_rows(session.ledger, SessionRow.KIND), SessionRow)
    return next((Path(row.project) for row in rows if row.project), None)


def find_session(env: Environment, wanted: str | None) -> Session | None:
    if wanted:
        return named_session(env, wanted)
    if own := os.environ.get("CLAUDE_CODE_SESSION_ID"):
        return Session.of(env, own)
    return next((session for session in sessions(env) if _is_here(session, env)), None)


def _is_here(session: Session, env: Environment) -> bool:
    """Whether it ran in this checkout, or without git in this folder or one around it."""
    project = project_of(session)
    if project is None:
        return False
    here = find_repository(env.cwd)
    if here is None or env.home.is_relative_to(here.root):
        return env.cwd.is_relative_to(project)
    return here == find_repository(project)
