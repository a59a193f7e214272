"""The rows that hook-core writes."""

from hook_core.records._codec import Record, omitted, row

__all__ = ["CallRow", "ResultRow", "SeenRow", "SessionRow", "TurnRow"]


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
    title: str = omitted("")
    """The name that the person gave it."""


@row("turn")
class TurnRow(Record):
    """The main agent got a prompt, or stopped."""

    state: str = "start"
    """`start`, `end`, `interrupted`, or `failed` when the API did."""
    title: str = omitted("")
    """The session's name at this prompt."""
    by_machine: bool = omitted(False)
    """The prompt is the client's own, such as word that a background task has ended."""
    excerpt: str = omitted("")
    """The start of the person's prompt, the final message or the error."""
    closing: str = omitted("")
    """`question` or `offer`, if the final message closes with one."""
    question: str = omitted("")
    """An excerpt of that sentence."""
    tells_of_denial: bool = omitted(False)
    """The final message says that something was refused, or hands a step to the person."""
    background: int = omitted(0)
    """How many commands and subagents go on after the stop."""
    error: str = omitted("")
    """The client's keyword for the failure, such as `rate_limit`."""
    subagents: int = omitted(0)
    """How many of `background` are subagents."""


@row("seen")
class SeenRow(Record):
    """The person went to the session, or marked it as seen."""

    client_gone: bool = omitted(False)
    """Its client had died by then, which no other row records."""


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
    added: int | None = None
    """How many lines an edit added."""
    removed: int | None = None
