"""The words that the receipt and the verdict share."""

from collections.abc import Iterable

from done_gate._changes.drift import Difference
from done_gate._receipt.evidence import Evidence
from done_gate._receipt.reach import Run
from hook_core.display import shorten

_LONGEST_COMMAND = 100


def quoted(command: str) -> str:
    first_line = command.partition("\n")[0]
    return f"`{shorten(first_line, _LONGEST_COMMAND)}`"


def listed(names: Iterable[str], most: int) -> str:
    """As in `a.py, b.py and 3 more`."""
    distinct = list(dict.fromkeys(names))
    shown = ", ".join(distinct[:most])
    return f"{shown} and {len(distinct) - most} more" if len(distinct) > most else shown


def files(changes: Iterable[Difference], evidence: Evidence, most: int = 3) -> str:
    names = (_from_its_checkout(each.path, evidence) for each in changes if each.path)
    return listed(names, most) or "files"


def _from_its_checkout(path: str, evidence: Evidence) -> str:
    """A file outside the project is shown from the name of its checkout, where that is known."""
    shown = evidence.settings.relative(path)
    checkout = evidence.parts.of(path).checkout
    if shown != path or not checkout:
        return shown
    return path.removeprefix(checkout.rpartition("/")[0] + "/")


def in_part(folder: str, evidence: Evidence) -> str:
    """As in ` in api`. Empty for the project itself, and for what is around it."""
    if not folder or f"{evidence.settings.root}/".startswith(f"{folder}/"):
        return ""
    return f" in {_from_its_checkout(folder, evidence)}"


def where(run: Run, evidence: Evidence) -> str:
    return in_part(run.reach.parts[0].folder, evidence) if len(run.reach.parts) == 1 else ""


def failing_count(run: Run) -> str:
    """As in `2 of 42 tests fail`. Empty when the runner gave no count."""
    failed, total = run.probe.failed, run.probe.failed + run.probe.passed
    if not failed:
        return ""
    verb = "fails" if failed == 1 else "fail"
    if failed == total:
        return f"1 test {verb}" if failed == 1 else f"{failed} tests {verb}"
    return f"{failed} of {total} tests {verb}"
