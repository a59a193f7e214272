"""Which session a command is about."""

import os
from pathlib import Path

from done_gate._live.tracker import root_of
from hook_core.cli import named_session
from hook_core.environment import Environment
from hook_core.ledger import Session, read_rows, sessions


def project_of(session: Session) -> Path | None:
    project = next(read_rows(session.ledger, "session"), {}).get("project")
    return Path(project) if isinstance(project, str) else None


def find_session(env: Environment, wanted: str | None) -> Session | None:
    if wanted:
        return named_session(env, wanted)
    if own := os.environ.get("CLAUDE_CODE_SESSION_ID"):
        return Session.of(env, own)
    return next((session for session in sessions(env) if _is_here(session, env.cwd)), None)


def _is_here(session: Session, cwd: Path) -> bool:
    project = project_of(session)
    return project is not None and (
        root_of(project) == root_of(cwd) if root_of(cwd) else cwd.is_relative_to(project)
    )
