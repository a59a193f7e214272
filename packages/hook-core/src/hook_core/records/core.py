"""The rows that hook-core writes."""

from hook_core.records._codec import Record, omitted, row

__all__ = ["CallRow", "ResultRow", "SessionRow", "TurnRow"]


@row("session")
class SessionRow(Record):
    """The session started, or ended."""

    state: str = "start"
    """`start` or `end`."""
    source: str = omitted("")
    """Why it started: `startup`, `resume`, `clear`, or `compact` in the middle of a turn."""
    project: str = omitted("")
    """The folder that the client was started in."""
    transcript: str = omitted("")
    reason: str = omitted("")
    """Why it ended."""


@row("turn")
class TurnRow(Record):
    """The main agent got a prompt, or stopped."""

    state: str = "start"
    """`start`, `end` or `interrupted`."""


@row("call")
class CallRow(Record):
    """A tool call is about to run, and this is what the rules made of it."""

    id: str = ""
    tool: str = ""
    subject: str = ""
    """Its command without the bodies of heredocs, or its path, URL or query."""
    key: str = ""
    """A checksum of its input, by which its permission prompt is recognised."""
    cwd: str = ""
    mode: str = omitted("")
    """The permission mode."""
    agent: str = omitted("")
    """The subagent's id. Empty for the main agent."""
    outcome: str = ""
    """A value of `permissions.Outcome`."""
    ground: str = ""
    """A value of `permissions.Ground`."""
    hook: str = omitted("")
    """What the hook answered. Empty for no opinion."""
    rule: str = omitted("")
    file: str = omitted("")
    """The settings file that holds `rule`."""
    part: str = omitted("")
    """The command that decided, where the line has several."""


@row("result")
class ResultRow(Record):
    """A tool call ran. One that was refused or interrupted gets no such row."""

    id: str = ""
    tool: str = ""
    key: str = ""
    ok: bool = False
    ms: float | None = None
    agent: str = omitted("")
