"""How a tool call came out, read the same way from a hook's payload and from a transcript."""

import re
from typing import NamedTuple

from hook_core._claude.json_values import (
    Json,
    as_object,
    load,
    objects_in,
    text_in,
    text_or_none,
    texts_in,
)

_EXIT_LINE = re.compile(r"(?:Error: )?Exit code (\d{1,3})\n?")
_CUT_MARK = re.compile(r"<persisted-output>|\[\d+ (?:characters|lines) truncated\]")
_MOVED_TO_BACKGROUND = re.compile(r"background(?: with ID:| \(ID:) (\w+)")
"""As in "Command running in background with ID: b256gs495"."""
_NO_OUTPUT = "(Bash completed with no output)"


class Result(NamedTuple):
    """How a tool call came out. What does not apply to its tool is empty."""

    ok: bool
    output: str = ""
    """A command's two streams, another tool's text, or the error."""
    status: int | None = None
    """A command's exit status, where it is known."""
    ran: bool = True
    """False for an error that does not show the command to have started, such as a refusal."""
    cut: bool = False
    """`output` is not all of it."""
    stopped: bool = False
    """It timed out, or was interrupted."""
    output_file: str = ""
    """Where all of a large output, or of a background command's, is kept."""
    task: str = ""
    """The command goes on in the background under this id, so this is not its outcome."""
    original: str | None = None
    """An edited file's text before the edit."""
    changed_files: tuple[str, ...] = ()
    """Files that the client saw a command change. It does not always look."""
    agent_id: str = ""
    """The subagent that the call started."""
    pull_url: str = ""
    """The pull request that the client saw the command act on."""
    pull_number: int = 0
    response: object = None
    """As the client gave it, for the properties below."""

    @property
    def json_object(self) -> Json:
        """The object that an MCP tool answered with, bare or as its text."""
        about = as_object(self.response)
        if about and not isinstance(about.get("content"), list):
            return about
        texts = texts_in(about.get("content") if about else self.response)
        values = (load(text.encode(errors="replace")) for text in texts)
        return next((value for value in values if isinstance(value, dict)), {})

    @property
    def line_counts(self) -> tuple[int, int] | None:
        """How many lines an edit added and removed, where the client says."""
        about = as_object(self.response)
        if about.get("type") == "create":
            return len(text_in(about, "content").splitlines()), 0
        if "structuredPatch" not in about:
            return None
        hunks = (hunk.get("lines") for hunk in objects_in(about["structuredPatch"]))
        signs = [str(line)[:1] for lines in hunks if isinstance(lines, list) for line in lines]
        return signs.count("+"), signs.count("-")


def success(response: object, shown: str = "") -> Result:
    """From a tool's response. `shown` is what the model saw, for a transcript that has no other."""
    about = as_object(response)
    output = _output(response, shown)
    pull = as_object(as_object(about.get("gitOperation")).get("pr"))
    number = pull.get("number")
    changed = as_object(about.get("bashEditDiff")).get("changedFiles")
    return Result(
        ok=True,
        output=output,
        # Claude Code takes status 1 from a closing `grep` or `diff` for success.
        status=None if "returnCodeInterpretation" in about else 0,
        cut="persistedOutputPath" in about or output.startswith("<persisted-output>"),
        stopped=about.get("interrupted") is True,
        output_file=text_in(about, "persistedOutputPath") or text_in(about, "backgroundOutputPath"),
        task=text_in(about, "backgroundTaskId") or _task_named_in(shown),
        original=text_or_none(about, "originalFile"),
        changed_files=tuple(map(str, changed)) if isinstance(changed, list) else (),
        agent_id=text_in(about, "agentId"),
        pull_url=text_in(pull, "url"),
        pull_number=number if type(number) is int and 0 < number < 10**9 else 0,
        response=response,
    )


def failure(error: str) -> Result:
    """From the text of a failed call's error."""
    exit_line = _EXIT_LINE.match(error)
    if exit_line is None:
        timed_out = "timed out" in error[:80]
        return Result(ok=False, output=error, ran=timed_out, stopped=timed_out)
    output = error[exit_line.end() :]
    opening = output[:200]
    return Result(
        ok=False,
        output=output,
        status=int(exit_line[1]),
        cut=bool(_CUT_MARK.search(output)),
        stopped="Command timed out" in opening or "[Request interrupted" in opening,
    )


def _output(response: object, shown: str) -> str:
    about = as_object(response)
    if "stdout" in about or "stderr" in about:
        streams = (text_or_none(about, name) for name in ("stdout", "stderr"))
        return "\n".join(stream for stream in streams if stream is not None)
    if shown:
        return shown.replace(_NO_OUTPUT, "")
    return "\n".join(texts_in(about.get("content") if about else response))


def _task_named_in(shown: str) -> str:
    moved = _MOVED_TO_BACKGROUND.search(shown[:200])
    return moved[1] if moved else ""
