"""From a finished tool call to `pr-noticed` rows."""

import contextlib
import re
import time
from collections.abc import Iterator, Mapping
from pathlib import Path

from gh_monitor._checkout import Checkout
from gh_monitor._github.parse import dig
from gh_monitor._noticing.gh_pr import pull_requests
from gh_monitor._noticing.git_push import pushes
from gh_monitor._noticing.mcp import from_tool
from gh_monitor._noticing.notice import Finished, Notice
from gh_monitor._settings import load_settings
from hook_core import shell
from hook_core.hooks import Event

_GIT_VALUED = ("-C", "-c", "--git-dir", "--work-tree", "--namespace", "--config-env")
_ELSEWHERE = {"ssh", "docker", "podman", "kubectl"}
_GH_VARIABLES = {"GH_REPO", "GH_HOST"}
_MOST_COMMANDS = 20
_MOST_OUTPUT = 1 << 16


def record(event: Event, variables: Mapping[str, str]) -> None:
    if not load_settings(event.env, event.env.project_dir).enabled:
        return
    if event.tool_name == "Bash":
        notices = _from_line(event, variables)
    else:
        tool, response = event.tool_name.rpartition("__")[2], event.payload.get("tool_response")
        notices = from_tool(tool, event.tool_input, response, Checkout(event.cwd, variables))
    latest = {f"{notice.action} {notice.target.key}": notice for notice in notices}
    for notice in latest.values():
        event.session.append("pr-noticed", **notice.fields())


def _from_line(event: Event, variables: Mapping[str, str]) -> Iterator[Notice]:
    call = _finished(event)
    commands = [
        command
        for command in shell.parse(event.tool_input["command"]).walk()
        if command.name in ("git", "gh") and not _ELSEWHERE.intersection(command.via)
    ]
    acts = [_git_arguments(c)[1] if c.name == "git" else c.argv for c in commands]
    ships = [n for n, act in enumerate(acts) if act[:1] == ["push"] or commands[n].name == "gh"]
    for n in ships[:_MOST_COMMANDS]:
        command = commands[n]
        own = {a.name: a.values[0].text for a in command.assignments if len(a.values) == 1}
        given = dict(variables) | {name: own[name] for name in own.keys() & _GH_VARIABLES}
        checkout = Checkout(_folder(event, command), given)
        if command.name == "git":
            guarded = command.conditional or "||" in (command.before, command.after)
            certain = not guarded and not command.piped
            yield from pushes(acts[n][1:], checkout, call, certain=certain)
        else:
            switches = any(act[:1] in (["checkout"], ["switch"]) for act in acts[n:])
            yield from pull_requests(command.argv[1:], checkout, call, switches_after=switches)


def _git_arguments(command: shell.Command) -> tuple[list[shell.Word], list[str]]:
    """The folders that `-C` names, and the words from the subcommand on."""
    words, folders = list(command.words[1:]), []
    while words and words[0].text.startswith("-"):
        option = words.pop(0).text
        if option in _GIT_VALUED and words:
            value = words.pop(0)
            folders += [value] if option == "-C" else []
    return folders, [word.text for word in words]


def _folder(event: Event, command: shell.Command) -> Path | None:
    moves = [move.target for move in command.moves]
    folder = _starting_folder(event)
    for word in moves:
        # The payload's folder is where the shell ended up, which is the best guess left.
        moved = _step(folder, word, event.env.home)
        folder = moved if moved and moved.is_dir() else event.cwd
    for word in _git_arguments(command)[0] if command.name == "git" else ():
        if not (moved := _step(folder, word, event.env.home)):
            return None
        folder = moved
    return folder


def _step(folder: Path, word: shell.Word | None, home: Path) -> Path | None:
    text = re.sub(r"^(~|\$HOME|\$\{HOME\})(?=/|$)", lambda _: str(home), word.text) if word else ""
    return folder / text if word and (word.known or not re.search(r"[$`]", text)) else None


def _starting_folder(event: Event) -> Path:
    """The payload's folder is the one after the line's `cd`; the call's row has the one before."""
    with contextlib.suppress(OSError):
        recent = max(event.session.ledger.stat().st_size - (1 << 18), 0)
        for row in reversed(event.session.rows_since(recent, "call")[0]):
            if row.get("id") == event.text("tool_use_id") and isinstance(row.get("cwd"), str):
                return Path(row["cwd"])
    return event.cwd


def _finished(event: Event) -> Finished:
    response, duration = event.payload.get("tool_response"), event.payload.get("duration_ms")
    texts = [dig(response, "stdout"), dig(response, "stderr"), event.text("error")]
    # A noisy pre-push hook can move git's own report past the part that the payload holds.
    with contextlib.suppress(OSError, TypeError, ValueError):
        persisted = Path(dig(response, "persistedOutputPath"))
        if persisted.is_file():
            with persisted.open("rb") as file:
                file.seek(max(persisted.stat().st_size - _MOST_OUTPUT, 0))
                texts.append(file.read().decode(errors="replace"))
    output = "\n".join(text[-_MOST_OUTPUT:] for text in texts if isinstance(text, str))
    number = dig(response, "gitOperation.pr.number")
    return Finished(
        output=re.sub(r"\x1b\[[0-9;]*[A-Za-z]", "", output),
        ok=event.name == "PostToolUse",
        started=time.time() - (duration / 1000 if isinstance(duration, int | float) else 0),
        pull_url=str(dig(response, "gitOperation.pr.url") or ""),
        pull_number=number if type(number) is int and 0 < number < 10**9 else 0,
    )
