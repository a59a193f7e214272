"""From a finished tool call to `pr-noticed` rows."""

import contextlib
import re
import time
from collections.abc import Iterator, Mapping
from pathlib import Path

from gh_monitor._checkout import Checkout
from gh_monitor._noticing.gh_pr import pull_requests
from gh_monitor._noticing.git_push import pushes
from gh_monitor._noticing.mcp import from_tool
from gh_monitor._noticing.notice import Finished, Notice, is_unknown
from gh_monitor._noticing.steps import Step, shipping_steps
from gh_monitor._settings import load_settings
from hook_core import shell
from hook_core.calls import Mcp, Shell
from hook_core.hooks import Event
from hook_core.records import read_since, write
from hook_core.records.core import CallRow

_GH_VARIABLES = ("GH_REPO", "GH_HOST")
_MOST_OUTPUT = 1 << 16
_RECENT_ROWS = 1 << 18
"""A call's own row is looked for in this many of the ledger's last bytes."""

_HOME = re.compile(r"^(~|\$HOME|\$\{HOME\})(?=/|$)")
_COLOUR = re.compile(r"\x1b\[[0-9;]*[A-Za-z]")


def record(event: Event, variables: Mapping[str, str]) -> None:
    """Write a row for each thing that the call pushed, opened or merged."""
    if not load_settings(event.env, event.env.project_dir).enabled:
        return
    latest = {(notice.action, notice.target.key): notice for notice in _notices(event, variables)}
    for notice in latest.values():
        write(event.session, notice.as_row())


def _notices(event: Event, variables: Mapping[str, str]) -> Iterator[Notice]:
    call = event.call
    if isinstance(call, Mcp):
        yield from from_tool(call, event.result.json_object, Checkout(event.cwd, variables))
    elif isinstance(call, Shell):
        finished = _finished(event)
        for step in shipping_steps(call.command):
            checkout = Checkout(_folder(event, step), {**variables, **_set_for(step.command)})
            read_step = pushes if step.does.program == "git" else pull_requests
            yield from read_step(step, checkout, finished)


def _set_for(command: shell.Command) -> dict[str, str]:
    """gh's variables that are set in front of the command."""
    return {
        assignment.name: assignment.values[0].text
        for assignment in command.assignments
        if assignment.name in _GH_VARIABLES and len(assignment.values) == 1
    }


def _folder(event: Event, step: Step) -> Path | None:
    """Where the command found its repository. None when an option hides that."""
    folder = _starting_folder(event)
    for move in step.command.moves:
        moved = _enter(folder, move.target, event.env.home)
        # The payload's folder is where the shell ended up, which is the best guess left.
        folder = moved if moved and moved.is_dir() else event.cwd
    for word in (*step.does.folders, *step.does.values("--git-dir")[-1:]):
        moved = _enter(folder, word, event.env.home)
        if moved is None:
            return None
        folder = moved
    return folder


def _enter(folder: Path, word: shell.Word | None, home: Path) -> Path | None:
    if word is None:
        return None
    text = _HOME.sub(lambda _: str(home), word.text)
    return folder / text if word.known or not is_unknown(text) else None


def _starting_folder(event: Event) -> Path:
    """The folder before the line's `cd`, from the call's row. The payload has the one after."""
    with contextlib.suppress(OSError):
        recent = max(event.session.ledger.stat().st_size - _RECENT_ROWS, 0)
        rows, _ = read_since(event.session, recent, CallRow)
        for row in reversed(rows):
            if row.id == event.call_id and row.cwd:
                return Path(row.cwd)
    return event.cwd


def _finished(event: Event) -> Finished:
    result = event.result
    # A noisy pre-push hook can move git's own report past the part that the payload holds.
    output = f"{result.output[-2 * _MOST_OUTPUT :]}\n{_end_of(Path(result.output_file))}"
    return Finished(
        output=_COLOUR.sub("", output),
        ok=result.ok,
        started=time.time() - (event.duration_ms or 0) / 1000,
        pull_url=result.pull_url,
        pull_number=result.pull_number,
    )


def _end_of(path: Path) -> str:
    with contextlib.suppress(OSError, ValueError):
        if path.is_file():
            with path.open("rb") as file:
                file.seek(max(path.stat().st_size - _MOST_OUTPUT, 0))
                return file.read().decode(errors="replace")
    return ""
