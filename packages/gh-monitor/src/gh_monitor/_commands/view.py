"""Statuses as a person reads them."""

from collections import Counter

from rich.console import Group
from rich.text import Text

from gh_monitor._checks import Check, Tally
from gh_monitor._facts import CheckOutcome
from gh_monitor._quoting import LONGEST_SENTENCE, inline
from gh_monitor._verdict import Status
from hook_core.records.monitor import PullTone, pull_tone

_MARKS: dict[CheckOutcome, tuple[str, str]] = {
    "failed": ("✗", "red"),
    "cancelled": ("✗", "red"),
    "held": ("!", "yellow"),
    "missing": ("?", "yellow"),
    "running": ("•", "yellow"),
    "passed": ("✓", "green"),
    "skipped": ("-", "dim"),
}
_COLOURS: dict[PullTone, str] = {"good": "green", "warn": "yellow", "bad": "red"}
_MOST_CHECKS = 20


def verdict_text(verdict: str, green: bool) -> Text:
    return Text(verdict, f"bold {_COLOURS[pull_tone(verdict, green)]}")


def headline(status: Status) -> Text:
    """As in `failing (not green at 1a95462): CI / test failed.`"""
    proof = "green" if status.green else "not green"
    if status.sha:
        proof += f" at {status.sha[:7]}"
    verdict = verdict_text(status.verdict, status.green)
    return Text.assemble(verdict, f" ({proof}): ", inline(status.why, LONGEST_SENTENCE))


def full_view(status: Status) -> Group:
    title = Text.assemble((inline(str(status.target)), "bold"))
    if status.pull:
        title.append(f"  {inline(status.pull.title)}")
    lines = [title]
    if status.target.url:
        lines.append(Text(status.target.url, "dim"))
    lines += [Text(), headline(status)]
    if status.tally.checks:
        lines += [Text(), *_check_lines(status.tally)]
    return Group(*lines, Text(), Text(f"Next: {inline(status.next, LONGEST_SENTENCE)}"))


def _check_lines(tally: Tally) -> list[Text]:
    counts = ", ".join(f"{count} {outcome}" for outcome, count in tally.counts.items())
    lines = [Text(f"Checks: {counts}")]
    namesakes = Counter(check.name for check in tally.checks)
    for check in tally.checks[:_MOST_CHECKS]:
        lines.append(_check_line(check, has_namesake=namesakes[check.name] > 1))
    if more := tally.checks[_MOST_CHECKS:]:
        lines.append(Text(f"  and {len(more)} more; --json lists them all", "dim"))
    return lines


def _check_line(check: Check, *, has_namesake: bool) -> Text:
    mark, style = _MARKS[check.outcome]
    line = Text.assemble((f"  {mark} {check.outcome:<9}", style), " ", inline(check.name, 100))
    notes = []
    if has_namesake and check.run.suite.event:
        notes.append(check.run.suite.event)
    if check.required:
        notes.append("required")
    if notes:
        line.append(f" ({inline(', '.join(notes))})", "dim")
    if check.run.url and check.outcome not in ("passed", "skipped"):
        line.append(f"  {inline(check.run.url, 500)}", "dim")
    return line
