"""A project's past calls, from our ledgers and Claude Code's transcripts."""

import functools
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from hook_core._claude.calls import subject_of
from hook_core._claude.transcript_files import first_folder
from hook_core.calls import input_for
from hook_core.environment import Environment
from hook_core.ledger import Session, is_whole, sessions
from hook_core.permissions import Mode, ToolCall
from hook_core.permissions.store import MODES, local_file
from hook_core.records import PAIRED, pair, read
from hook_core.records.core import SessionRow
from hook_core.repository import find_repository
from hook_core.transcript import ToolResult, ToolUse, read_items, subagent_files, transcript_files


@dataclass(frozen=True, slots=True)
class PastCall:
    """A call that ran, or that the user refused."""

    call: ToolCall
    checkout: Path
    """The top of the working tree that its session was started in."""
    refused: bool = False


def project_history(env: Environment) -> list[PastCall]:
    """From every session that reads the file which the project's rules are saved to."""
    checkout_of = functools.cache(functools.partial(_checkout, env))
    found: dict[str, PastCall] = {}
    for path in transcript_files(env.config_dir):
        if checkout := checkout_of(first_folder(path)):
            found |= transcript_calls(path, checkout)
    for session in sessions(env):
        for key, past in _ledger_calls(session, checkout_of):
            # The transcript has the whole input, and the ledger the mode at that very moment.
            known = found.get(key, past)
            found[key] = replace(known, call=replace(known.call, mode=past.call.mode))
    return list(found.values())


def transcript_calls(path: Path, checkout: Path) -> dict[str, PastCall]:
    """One session's, with its subagents', by id: a resumed session repeats the calls before it."""
    found: dict[str, PastCall] = {}
    mode = Mode.DEFAULT
    for file in (path, *subagent_files(path).values()):
        for use, outcome in _finished_calls(file):
            mode = MODES.get(use.origin.mode, mode)
            refused = outcome.refused_by_person
            ran = not outcome.is_error or outcome.result.status is not None
            if ran or refused:
                call = _call(use.tool, subject_of(use.tool, use.input), use.origin.cwd, mode)
                found[use.id] = PastCall(call, checkout, refused)
    return found


def _finished_calls(transcript: Path) -> Iterator[tuple[ToolUse, ToolResult]]:
    pending: dict[str, ToolUse] = {}
    for item in read_items(transcript):
        if isinstance(item, ToolUse) and item.origin.cwd:
            pending[item.id] = item
        elif isinstance(item, ToolResult) and item.id in pending:
            yield pending.pop(item.id), item


def _checkout(env: Environment, started_in: str) -> Path | None:
    """None for a session of another project."""
    if not started_in.startswith("/") or "\0" in started_in:
        return None
    folder = Path(started_in)
    if local_file(env_in(env, folder)) != local_file(env):
        return None
    repository = find_repository(folder)
    return repository.root if repository and repository.root != env.home else folder


def env_in(env: Environment, folder: Path) -> Environment:
    """As it is for a session that was started in `folder`."""
    return replace(env, variables={**env.variables, "CLAUDE_PROJECT_DIR": str(folder)})


def _ledger_calls(
    session: Session, checkout_of: Callable[[str], Path | None]
) -> Iterator[tuple[str, PastCall]]:
    checkouts = (checkout_of(row.project) for row in read(session, SessionRow))
    if not (checkout := next(filter(None, checkouts), None)):
        return
    for number, attempt in enumerate(pair(read(session, *PAIRED))):
        row = attempt.call
        mode = MODES.get(row.mode if row else "", Mode.DEFAULT)
        cwd = row.cwd if row and row.cwd else checkout
        call = _call(attempt.first.tool, attempt.subject, cwd, mode)
        if attempt.refused_by_person:
            yield f"{session.id}/{number}", PastCall(call, checkout, refused=True)
        elif row and row.id and attempt.result and is_whole(row.subject):
            yield row.id, PastCall(call, checkout)


def _call(tool: str, subject: str, cwd: str | Path, mode: Mode) -> ToolCall:
    """Without the rest of the input, which no proposed rule is about and which can be large."""
    given = input_for(tool, subject) if subject else {}
    return ToolCall(tool, given, Path(str(cwd).replace("\0", "")), mode)
