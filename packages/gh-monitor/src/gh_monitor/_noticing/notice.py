"""A finished tool call, and what is noticed in one."""

from dataclasses import dataclass
from typing import Literal

from gh_monitor._target import Push, Repo, Target
from hook_core.programs import Description
from hook_core.records.monitor import PullNoticedRow

_NO_PUSH = Push("", 0)


@dataclass(frozen=True, slots=True)
class Notice:
    """Something that the session did to a target, which is followed from then on."""

    action: Literal["push", "open", "merge", "disarm"]
    target: Target
    head_repo: Repo | None = None
    """Where a new pull request's branch lives."""

    def as_row(self) -> PullNoticedRow:
        target = self.target
        push = target.push or _NO_PUSH
        return PullNoticedRow(
            action=self.action,
            repo=str(target.repo),
            url=target.url or "",
            number=target.number or 0,
            branch=target.branch,
            head_repo=str(self.head_repo or ""),
            sha=push.sha,
            pushed_at=push.at,
            replaced=push.replaced,
        )


@dataclass(frozen=True, slots=True)
class Finished:
    """How a shell call went."""

    output: str
    ok: bool
    started: float
    pull_url: str = ""
    """The pull request that Claude Code itself saw the command act on."""
    pull_number: int = 0

    @property
    def earliest(self) -> float:
        """A reflog entry from this time on may be the call's. git counts in whole seconds."""
        return self.started - 2


def value_of(does: Description, option: str) -> str:
    """The option's last value; empty when it is not given."""
    values = does.values(option)
    return values[-1].text if values else ""


def is_unknown(text: str) -> bool:
    """Whether a word holds a variable or a substitution, whose value only the shell knew."""
    return "$" in text or "`" in text
