"""A status as data: the JSON that commands print, and the ledger's `pr` row."""

from gh_monitor._quoting import inline
from gh_monitor._verdict import Status


def summary(status: Status) -> dict[str, object]:
    """The fields of a `pr` row. None stands for what is not known or does not apply."""
    target, pull, checks = status.target, status.pull, status.tally
    return {
        "url": target.url,
        "repo": str(target.repo),
        "number": target.number,
        "title": inline(pull.title) if pull else None,
        "branch": (pull.branch if pull else target.branch) or None,
        "head_repo": str(pull.head_repo) if pull and pull.head_repo else None,
        "base": pull.base if pull else None,
        "sha": status.sha or None,
        "head": (pull.head if pull else status.sha) or None,
        "verdict": status.verdict,
        "green": status.green,
        "why": inline(status.why, 600),
        "next": inline(status.next, 600),
        "auto_merge": pull.armed_at is not None if pull else None,
        "settling": checks.early and checks.clean and not status.problem,
        "counts": dict(checks.counts),
    }


def detail(status: Status) -> dict[str, object]:
    checks = [
        {
            "name": inline(check.run.name),
            "workflow": inline(check.run.suite.workflow) or None,
            "outcome": check.outcome,
            "required": check.required,
            "url": check.run.url or None,
        }
        for check in status.tally.checks
    ]
    return summary(status) | {"checks": checks}
