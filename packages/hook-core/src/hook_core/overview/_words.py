"""Calls and pull requests in a few words."""

from hook_core import calls
from hook_core.records.core import CallRow
from hook_core.records.monitor import PullRow

_VERBS: dict[type, str] = {
    calls.Shell: "Running",
    calls.FileEdit: "Editing",
    calls.FileRead: "Reading",
    calls.Fetch: "Fetching",
    calls.WebSearch: "Searching for",
    calls.Subagent: "Waiting for a subagent",
}


def in_project(path: str, project: str) -> str:
    """A path from the project's folder, if it is inside it."""
    return path.removeprefix(f"{project}/") if project else path


def call_words(tool: str, subject: str, project: str) -> str:
    """As in `Bash  git push`."""
    return f"{tool}  {in_project(subject, project)}".strip()


def activity_words(call: CallRow, project: str) -> str:
    """As in `Editing cart.py`."""
    verb = _VERBS.get(type(calls.read_call(call.tool, {})), f"Using {call.tool}")
    return f"{verb} {in_project(call.subject, project)}".strip()


def pull_words(pull: PullRow) -> str:
    """As in `#42 failing`. A pushed branch that has no pull request is `CI`."""
    name = f"#{pull.number}" if pull.number else "CI"
    return f"{name} {(pull.verdict or 'unknown').replace('-', ' ')}"
