"""A finished tool call, and what is noticed in one."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Literal

from gh_monitor._target import Repo, Target

Action = Literal["push", "open", "merge", "disarm"]


@dataclass(frozen=True, slots=True)
class Notice:
    action: Action
    target: Target
    head_repo: Repo | None = None
    """Where a new pull request's branch lives."""

    def fields(self) -> dict[str, object]:
        target, push = self.target, self.target.push
        return {
            "action": self.action,
            "repo": str(target.repo),
            "url": target.url,
            "number": target.number,
            "branch": target.branch or None,
            "head_repo": str(self.head_repo) if self.head_repo else None,
            "sha": push.sha if push else None,
            "pushed_at": push.at if push else None,
            "replaced": push.replaced or None if push else None,
        }


@dataclass(frozen=True, slots=True)
class Finished:
    """How a Bash call went."""

    output: str
    ok: bool
    started: float
    pull_url: str = ""
    """The pull request that Claude Code itself saw the command act on."""
    pull_number: int = 0


def split_options(
    words: Sequence[str], valued: Collection[str]
) -> tuple[dict[str, str], list[str]]:
    """A command's options and operands. `valued` names the options that take a value."""
    options: dict[str, str] = {}
    operands: list[str] = []
    rest = iter(words)
    for word in rest:
        if word == "--":
            operands += rest
        elif word.startswith("--"):
            name, equals, value = word.partition("=")
            options[name] = next(rest, "") if name in valued and not equals else value
        elif word.startswith("-"):
            for end, letter in enumerate(word[1:], 2):
                if f"-{letter}" in valued:
                    options[f"-{letter}"] = word[end:].removeprefix("=") or next(rest, "")
                    break
                options[f"-{letter}"] = ""
        else:
            operands.append(word)
    return options, operands
