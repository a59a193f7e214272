"""Statuses as a person reads them."""

from collections import Counter

from rich.console import Group
from rich.text import Text

from gh_monitor._checks import Check, Outcome
from gh_monitor._quoting import inline
from gh_monitor._verdict import Status

_MARKS: dict[Outcome, tuple[str, str]] = {
    "failed": ("✗", "red"),
    "cancelled": ("✗", "red"),
    "held": ("!", "yellow"),
    "missing": ("?", "yellow"),
    "running": ("•", "yellow"),
    "passed": ("✓", "green"),
    "skipped": ("-", "dim"),
}
_BAD = ("failing", "merged-failing", "conflict", "changes-requested", "closed")
_MOST_CHECKS = 20


def verdict_text(verdict: str, green: bool) -> Text:
    good = green and verdict in ("ready", "merged")
    style = "red" if verdict in _BAD else "green" if good else "yellow"
    return Text(verdict, f"bold {style}")


def headline(status: Status) -> Text:
    about = f" at {status.sha[:7]}" if status.sha else ""
    proof = f" ({'green' if status.green else 'not green'}{about})"
    verdict = verdict_text(status.verdict, status.green)
    return Text.assemble(verdict, proof, ": ", inline(status.why, 600))


def full_view(status: Status) -> Group:
    target, pull, checks = status.target, status.pull, status.tally.checks
    title = Text.assemble((inline(str(target)), "bold"), f"  {inline(pull.title)}" if pull else "")
    lines = [title, *([Text(target.url, "dim")] if target.url else []), Text(), headline(status)]
    if checks:
        counts = status.tally.counts
        lines += [Text(), Text("Checks: " + ", ".join(f"{n} {kind}" for kind, n in counts.items()))]
        names = Counter(check.name for check in checks)
        lines += [_check(check, twin=names[check.name] > 1) for check in checks[:_MOST_CHECKS]]
    if more := checks[_MOST_CHECKS:]:
        lines.append(Text(f"  and {len(more)} more; --json lists them all", "dim"))
    return Group(*lines, Text(), Text(f"Next: {inline(status.next, 600)}"))


def _check(check: Check, *, twin: bool) -> Text:
    mark, style = _MARKS[check.outcome]
    notes = [check.run.suite.event if twin else "", "required" if check.required else ""]
    line = Text.assemble((f"  {mark} {check.outcome:<9}", style), " ", inline(check.name, 100))
    if any(notes):
        line.append(f" ({inline(', '.join(filter(None, notes)))})", "dim")
    if check.run.url and check.outcome not in ("passed", "skipped"):
        line.append(f"  {inline(check.run.url, 500)}", "dim")
    return line
