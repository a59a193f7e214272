"""What the tools of GitHub's MCP server opened, merged or pushed."""

import re
import time
from collections.abc import Iterator, Mapping
from typing import Any

import orjson

from gh_monitor._checkout import Checkout
from gh_monitor._noticing.notice import Notice
from gh_monitor._target import Push, Repo, Target


def from_tool(
    tool: str, given: Mapping[str, Any], response: Any, here: Checkout
) -> Iterator[Notice]:
    """`tool` is the name without the server's, which is the user's to choose."""
    result = _result(response)
    known = here.base_repo()
    host = known.host if known else here.default_host
    repo = Repo.named(f"{given.get('owner')}/{given.get('repo')}", host)
    if tool == "create_pull_request":
        # Its `id` is not the number, and it may have shown a form and created nothing.
        opened = Target.from_url(str(result.get("html_url") or result.get("url")))
        if opened and here.knows(opened.repo.host):
            owner, _, branch = str(given.get("head", "")).rpartition(":")
            head_repo = Repo(opened.repo.host, owner or opened.repo.owner, opened.repo.name)
            yield Notice("open", Target(opened.repo, opened.number, branch), head_repo)
    elif not repo or not given.get("owner") or not given.get("repo"):
        return
    elif tool == "merge_pull_request":
        number = str(given.get("pullNumber") or given.get("pull_number")).removesuffix(".0")
        if re.fullmatch(r"[1-9][0-9]{0,8}", number):
            yield Notice("merge", Target(repo, int(number)))
    else:
        branch = str(given.get("branch") or "")
        commit = result.get("commit") or result.get("object")
        sha = str(commit.get("sha")) if isinstance(commit, dict) else ""
        if branch and re.fullmatch(r"[0-9a-f]{40,64}", sha):
            yield Notice("push", Target(repo, branch=branch, push=Push(sha, time.time())))


def _result(response: Any) -> Mapping[str, Any]:
    """The JSON object in a tool's text."""
    if isinstance(response, dict) and not isinstance(response.get("content"), list):
        return response
    blocks = response["content"] if isinstance(response, dict) else response
    for block in blocks if isinstance(blocks, list) else [{"text": blocks}]:
        try:
            content = orjson.loads(block["text"])
        except (orjson.JSONDecodeError, LookupError, TypeError):
            continue
        if isinstance(content, dict):
            return content
    return {}
