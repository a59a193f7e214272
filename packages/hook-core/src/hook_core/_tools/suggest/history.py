"""A project's past calls, from our ledgers and Claude Code's transcripts."""

import functools
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from hook_core._claude.tools import SUBJECTS
from hook_core._transcript import first_folder, uses
from hook_core.environment import Environment
from hook_core.ledger import Session, sessions, text_of
from hook_core.permissions import Mode, ToolCall
from hook_core.permissions.store import MODES, local_file
from hook_core.repository import find_repository

_PEOPLE = ("panel", "terminal")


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
    for path in sorted((env.config_dir / "projects").glob("*/*.jsonl")):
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
    for file in (path, *sorted(path.with_suffix("").glob("subagents/*.jsonl"))):
        for use in uses(file):
            mode = MODES.get(use.mode, mode)
            if use.ran or use.refused:
                call = _call(use.tool, use.input.get(SUBJECTS.get(use.tool, "")), use.cwd, mode)
                found[use.id] = PastCall(call, checkout, use.refused)
    return found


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
    checkouts = (checkout_of(text_of(row, "project")) for row in session.rows("session"))
    if not (checkout := next(filter(None, checkouts), None)):
        return
    calls: dict[str, ToolCall] = {}
    for number, row in enumerate(session.rows("call", "result", "decision")):
        key, mode = text_of(row, "id"), MODES.get(text_of(row, "mode"), Mode.DEFAULT)
        call = _call(
            text_of(row, "tool"), row.get("subject"), text_of(row, "cwd") or checkout, mode
        )
        if row["kind"] == "call" and key:
            calls[key] = call
        elif row["kind"] == "result" and key in calls:
            # What the ledger masked or cut is not the command that ran.
            if "[masked]" not in calls[key].subject and not calls[key].subject.endswith("…"):
                yield key, PastCall(calls[key], checkout)
        elif row.get("decision") == "deny" and row.get("by") in _PEOPLE:
            yield f"{session.id}/{number}", PastCall(call, checkout, refused=True)


def _call(tool: str, subject: object, cwd: str | Path, mode: Mode) -> ToolCall:
    """Without the rest of the input, which no proposed rule is about and which can be large."""
    given = {SUBJECTS[tool]: subject} if tool in SUBJECTS and isinstance(subject, str) else {}
    return ToolCall(tool, given, Path(str(cwd).replace("\0", "")), mode)
