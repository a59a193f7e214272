"""From what the user typed, and the checkout, to a target."""

import re
import time

from gh_monitor._checkout import Checkout
from gh_monitor._facts import Problem, UnreadableError
from gh_monitor._target import Repo, Target
from hook_core.display import shorten

_JUST_PUSHED = 600
_BY_URL = "Give the pull request's URL, such as https://github.com/OWNER/REPO/pull/12."

_LIKE_A_URL = re.compile(r"://|\s|/pull/")
_NUMBERED = re.compile(r"(?:(?P<repo>\S+/\S+)?#)?(?P<number>[0-9]+)")  # 7, #7 or acme/app#7
_PULL_REF = re.compile(r"refs/pull/(\d+)/head")


def choose(given: str, named_repo: str | None, checkout: Checkout) -> Target:
    """The target that a URL, a number or a branch names. Raises `UnreadableError` for none."""
    given = given.strip()
    if target := Target.from_url(given):
        return target
    if _LIKE_A_URL.search(given):
        raise _refusal(f"{shorten(given, 200)} is not a pull request's URL, a number or a branch.")
    if numbered := _NUMBERED.fullmatch(given):
        repo = _named(numbered["repo"] or named_repo, checkout)
        return _by_number(numbered["number"], repo, checkout)
    return _by_branch(given or checkout.branch, _named(named_repo, checkout), checkout)


def _named(name: str | None, checkout: Checkout) -> Repo | None:
    if not name:
        return None
    if repo := Repo.named(name, checkout.default_host):
        return repo
    raise _refusal(f"{shorten(name, 200)} is not of the form [HOST/]OWNER/REPO.")


def _by_number(digits: str, named: Repo | None, checkout: Checkout) -> Target:
    if len(digits) >= 10 or int(digits) == 0:
        raise _refusal(f"No pull request has the number {shorten(digits, 20)}.")
    return Target(named or checkout.base_repo() or _no_remote(checkout), int(digits))


def _by_branch(local: str, named: Repo | None, checkout: Checkout) -> Target:
    remote = checkout.push_remote(local)
    repo = named or checkout.repo_of(remote) or checkout.base_repo() or _no_remote(checkout)
    if not local:
        raise _refusal("No branch is checked out.")
    # `gh pr checkout` of a fork's pull request leaves only this trace.
    upstream = checkout.config.get(f"branch.{local}.merge", "")
    if found := _PULL_REF.fullmatch(upstream):
        return Target(checkout.base_repo() or repo, int(found[1]))
    branch = checkout.push_name(local)
    push = None if named else checkout.last_push(remote, branch)
    if push and time.time() - push.at < _JUST_PUSHED:
        return Target(repo, branch=branch, push=push)
    return Target(repo, branch=branch)


def _no_remote(checkout: Checkout) -> Repo:
    if not checkout.git("rev-parse", "--git-dir"):
        raise _refusal("This folder is not in a git checkout.")
    raise _refusal("This checkout has no remote on a GitHub host that gh knows.")


def _refusal(cause: str) -> UnreadableError:
    return UnreadableError(Problem(cause, _BY_URL, "setup"))
