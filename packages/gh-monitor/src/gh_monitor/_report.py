"""A status as data: the ledger's `pr` row, and the JSON that commands print."""

from dataclasses import asdict, replace

from gh_monitor._checks import Check
from gh_monitor._quoting import LONGEST_SENTENCE, inline
from gh_monitor._verdict import Status
from hook_core.records.monitor import PullRow

_NULL_WHEN_EMPTY = ("url", "number", "title", "branch", "head_repo", "base", "sha", "head")


def as_row(status: Status, read_at: float = 0) -> PullRow:
    target, checks = status.target, status.tally
    row = PullRow(
        url=target.url or "",
        repo=str(target.repo),
        number=target.number or 0,
        branch=target.branch,
        sha=status.sha,
        head=status.sha,
        verdict=status.verdict,
        green=status.green,
        why=inline(status.why, LONGEST_SENTENCE),
        next=inline(status.next, LONGEST_SENTENCE),
        settling=checks.early and checks.clean and not status.problem,
        counts={str(outcome): count for outcome, count in checks.counts.items()},
        read_at=round(read_at, 3),
    )
    if not (pull := status.pull):
        return row
    return replace(
        row,
        title=inline(pull.title),
        branch=pull.branch,
        head_repo=str(pull.head_repo or ""),
        base=pull.base,
        head=pull.head,
        auto_merge=pull.armed_at is not None,
    )


def detail(status: Status) -> dict[str, object]:
    """The row's fields and the checks. None stands for what is not known or does not apply."""
    fields = asdict(as_row(status))
    del fields["at"], fields["read_at"]
    fields |= {name: fields[name] or None for name in _NULL_WHEN_EMPTY}
    return fields | {"checks": [_check_as_json(check) for check in status.tally.checks]}


def _check_as_json(check: Check) -> dict[str, object]:
    return {
        "name": inline(check.run.name),
        "workflow": inline(check.run.suite.workflow) or None,
        "outcome": check.outcome,
        "required": check.required,
        "url": check.run.url or None,
    }
