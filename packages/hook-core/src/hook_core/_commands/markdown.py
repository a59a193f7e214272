"""Reports as Markdown that is fit to paste into a pull request."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from hook_core.display import counted, one_line
from hook_core.overview import Report

_HARMLESS = re.compile(r"(?:[^\W_]|[ ,;'·✓✗◐○-]|\.(?= |$)|(?<!www)\.(?=(?:[^\W_]){1,4}\b))*")
"""Words in which GitHub finds no markup, mention or link: `✓ 42 tests passed in cart.py`."""
_PLAIN_URL = re.compile(r"https://[A-Za-z0-9.-]+(?::\d+)?(?:/[A-Za-z0-9][\w.-]*)+/pull/\d+")
_MOST_LISTED = 100


def markdown(reports: Sequence[Report], *, details: bool) -> str:
    """Without `details` it holds no prompt, message or denied call, and no title from a prompt."""
    return "\n\n".join("\n".join(_section(report, details)) for report in reports)


def _section(report: Report, details: bool) -> Iterator[str]:
    summary = report.summary
    name = Path(summary.project).name or "Session"
    yield f"### {_text(name)}, session {_code(summary.id[:8])}"
    yield ""
    yield f"- **State:** {summary.label}"
    if summary.receipt:
        yield f"- **Receipt:** {_text(summary.receipt.line)}"
    if details:
        yield from _private_facts(report)
    for pull in summary.pull_requests:
        words = pull.verdict.replace("-", " ")
        where = pull.url if _PLAIN_URL.fullmatch(pull.url) else _code(pull.url or pull.branch)
        green = "green" if pull.green else "not green"
        yield f"- **GitHub:** {where} is {_text(words)} ({green})"
    if report.sent_back:
        yield f"- **Sent back by the gate:** {counted(len(report.sent_back), 'time')}"
        yield from _items(report.sent_back if details else ())
    if report.denied:
        yield f"- **Denied:** {counted(len(report.denied), 'call')}"
        yield from _items(report.denied if details else ())
    if report.commits:
        yield "- **Commits:**"
        yield from _items(report.commits)
    if report.files:
        yield "- **Files changed:**"
        for file in report.files[:_MOST_LISTED]:
            counts = "" if file.added is None else f" +{file.added} -{file.removed}"
            yield f"  - {_code(file.path)}{counts}"
        yield from _rest(len(report.files))


def _private_facts(report: Report) -> Iterator[str]:
    summary = report.summary
    facts = {
        "Title": summary.title if summary.title != report.asked else "",
        "Asked": report.asked,
        "Then": report.last_asked,
        "Ended": summary.last_words,
    }
    told_elsewhere = (summary.last_words, summary.receipt and summary.receipt.line, *report.denied)
    if summary.needs and summary.need_detail not in told_elsewhere:
        facts[summary.needs.caption.capitalize()] = summary.need_detail
    return (f"- **{label}:** {_text(text)}" for label, text in facts.items() if text)


def _items(texts: Sequence[str]) -> Iterator[str]:
    yield from (f"  - {_code(text)}" for text in texts[:_MOST_LISTED])
    yield from _rest(len(texts))


def _rest(count: int) -> Iterator[str]:
    if count > _MOST_LISTED:
        yield f"  - and {count - _MOST_LISTED:,} more"


def _text(text: str) -> str:
    """Other people's words. A backslash would not stop a mention, and a code span stops all."""
    line = one_line(text, 1000)
    return line if _HARMLESS.fullmatch(line) else _code(text)


def _code(text: str) -> str:
    line = one_line(text, 1000)
    if "`" not in line:
        return f"`{line or ' '}`"
    fence = "`" * (max(map(len, re.findall("`+", line))) + 1)
    return f"{fence} {line} {fence}"
