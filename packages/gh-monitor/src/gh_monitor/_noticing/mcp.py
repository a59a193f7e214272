"""What the tools of GitHub's MCP server opened, merged or pushed."""

import re
import time
from collections.abc import Iterator, Mapping
from typing import Any

from gh_monitor._checkout import Checkout
from gh_monitor._noticing.notice import Notice
from gh_monitor._target import Push, Repo, Target
from hook_core.calls import Mcp

Json = Mapping[str, Any]

_NUMBER = re.compile(r"([1-9][0-9]{0,8})(?:\.0)?")  # JSON does not tell 7 from 7.0.
_FULL_HASH = re.compile(r"[0-9a-f]{40,64}")


def from_tool(call: Mcp, result: Json, here: Checkout) -> Iterator[Notice]:
    given = call.arguments
    if call.name == "create_pull_request":
        yield from _opened(given, result, here)
    elif repo := _repo(given, here):
        is_merge = call.name == "merge_pull_request"
        yield from _merged(given, repo) if is_merge else _pushed(given, result, repo)


def _repo(given: Json, here: Checkout) -> Repo | None:
    """The call names no host, so it is taken to be the checkout's."""
    owner, name = given.get("owner"), given.get("repo")
    if not (owner and name):
        return None
    known = here.base_repo()
    return Repo.named(f"{owner}/{name}", known.host if known else here.default_host)


def _opened(given: Json, result: Json, here: Checkout) -> Iterator[Notice]:
    # Its `id` is not the number, and it may have shown a form and created nothing.
    opened = Target.from_url(str(result.get("html_url") or result.get("url")))
    if opened and here.knows(opened.repo.host):
        owner, _, branch = str(given.get("head", "")).rpartition(":")
        head_repo = Repo(opened.repo.host, owner or opened.repo.owner, opened.repo.name)
        yield Notice("open", Target(opened.repo, opened.number, branch), head_repo)


def _merged(given: Json, repo: Repo) -> Iterator[Notice]:
    if number := _NUMBER.fullmatch(str(given.get("pullNumber") or given.get("pull_number"))):
        yield Notice("merge", Target(repo, int(number[1])))


def _pushed(given: Json, result: Json, repo: Repo) -> Iterator[Notice]:
    branch = str(given.get("branch") or "")
    commit = result.get("commit") or result.get("object")
    sha = str(commit.get("sha")) if isinstance(commit, dict) else ""
    if branch and _FULL_HASH.fullmatch(sha):
        yield Notice("push", Target(repo, branch=branch, push=Push(sha, time.time())))
