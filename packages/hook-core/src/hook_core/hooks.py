"""What a package declares and what its handlers receive and return.

A package names one `Package` in the entry point group `claudenext.packages`. Installed hook
entries record that reference, so it must stay importable in every later version.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal

from hook_core._claude.json_values import text_in
from hook_core._claude.payload import PayloadFields
from hook_core.environment import Environment
from hook_core.ledger import Session

__all__ = ["Event", "Finding", "Handler", "Package", "Reply", "Subcommand"]


@dataclass(frozen=True, slots=True)
class Event(PayloadFields):
    """One hook input. Its properties, such as `call` and `result`, read the payload for you."""

    name: str
    env: Environment
    session: Session
    cwd: Path
    """The shell's folder, which follows `cd`; `env.project_dir` does not."""
    payload: Mapping[str, Any]
    tool_name: str = ""
    tool_input: Mapping[str, Any] = field(default_factory=dict)

    def text(self, key: str) -> str:
        """A string field of the payload, by Claude Code's name for it. Empty if there is none."""
        return text_in(self.payload, key)


@dataclass(frozen=True, slots=True)
class Reply:
    """A handler's answer. Of several, the strictest decision wins and all texts are kept."""

    decision: Literal["allow", "ask", "deny", "block"] | None = None
    """allow, ask or deny for PreToolUse; allow or deny for PermissionRequest; block for Stop."""
    reason: str = ""
    context: str = ""
    """Text for the model. On Stop it also makes the turn go on."""
    notice: str = ""
    """Text for the user."""
    updated_input: Mapping[str, Any] | None = None
    updated_permissions: Sequence[Mapping[str, Any]] = ()
    wake: str = ""
    """From a background handler: wake the idle session with this text."""
    until_person_allows: bool = False
    """This deny stands in for a question that Claude Code would drop. Only an allow that is
    `by_person` lifts it."""
    by_person: bool = False
    """This allow is a person's answer about this very call."""
    terminal_sequence: str = ""
    """Escape codes for Claude Code to write to its terminal: a title, a notification or a bell."""


@dataclass(frozen=True, slots=True)
class Handler:
    """A function that runs at one of Claude Code's hook events."""

    event: str
    run: Callable[[Event], Reply | None]
    waits: Callable[[Event], bool] | None = None
    """Says, quickly, that this event is slow to handle or needs the client's whole environment.
    The event then runs in the hook's own process and not in the resident."""
    timeout: int | None = None
    """Seconds that Claude Code should grant; its default is 600."""
    background: bool = False
    """Run in a process of its own that Claude Code does not wait for (`asyncRewake`)."""
    meanwhile: Callable[[Event], None] | None = None
    """Runs in the resident for an event that waits, while the hook's own process is still starting.
    It cannot answer, and may not run at all."""
    after_turn_row: bool = False
    """At the start or the end of a turn, run once the ledger has that, and the gate's verdict."""


@dataclass(frozen=True, slots=True)
class Finding:
    """One line of `claudenext doctor`."""

    subject: str
    status: Literal["ok", "note", "problem"]
    detail: str
    fix: str = ""


@dataclass(frozen=True, slots=True)
class Subcommand:
    """A subcommand of `claudenext`."""

    name: str
    reference: str
    """`module:attribute` of a Typer command function or a `typer.Typer`. It is imported only when
    it runs, or for `--help`."""
    purpose: Literal["watch", "rules", "work", "setup"]
    """Its heading in the help: see your sessions, look after rules, check the work, or set up."""


@dataclass(frozen=True, slots=True)
class Package:
    """All that a package adds to ClaudeNext."""

    handlers: Sequence[Handler]
    after_install: str = ""
    """What the user should do next."""
    diagnose: Callable[[Environment], Iterable[Finding]] | None = None
    commands: Sequence[Subcommand] = ()
    on_uninstall: Callable[[Environment], Iterable[str]] | None = None
    """Removes what the package set up outside Claude Code's settings. Yields a line for each."""
