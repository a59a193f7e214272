"""From what the user typed, and the checkout, to a target."""

import re
import time

from gh_monitor._checkout import Checkout
from gh_monitor._facts import Problem, UnreadableError
from gh_monitor._target import Repo, Target

_JUST_PUSHED = 600
_BY_URL = "Give the pull request's URL, such as https://github.com/OWNER/REPO/pull/12."


def choose(given: str, named_repo: str | None, checkout: Checkout) -> Target:
    """Raises `UnreadableError` when that names nothing."""
    given = given.strip()
    if target := Target.from_url(given):
        return target
    if re.search(r"://|\s|/pull/", given):
        raise _refusal(f"{given[:200]} is not a pull request's URL, a number or a branch.")
    numbered = re.fullmatch(r"(?:(\S+/\S+)?#)?([0-9]+)", given)
    named = (numbered[1] if numbered else None) or named_repo
    repo = Repo.named(named, checkout.default_host) if named else None
    if named and not repo:
        raise _refusal(f"{named[:200]} is not of the form [HOST/]OWNER/REPO.")
    if numbered and not (len(numbered[2]) < 10 and int(numbered[2])):
        raise _refusal(f"No pull request has the number {numbered[2][:20]}.")
    if numbered:
        return Target(repo or checkout.base_repo() or _no_remote(checkout), int(numbered[2]))
    local = given or checkout.branch
    remote = checkout.push_remote(local)
    repo = repo or checkout.repo_of(remote) or checkout.base_repo() or _no_remote(checkout)
    if not local:
        raise _refusal("No branch is checked out.")
    # `gh pr checkout` of a fork's pull request leaves only this trace.
    if found := re.fullmatch(
        r"refs/pull/(\d+)/head", checkout.config.get(f"branch.{local}.merge", "")
    ):
        return Target(checkout.base_repo() or repo, int(found[1]))
    branch = checkout.push_name(local)
    push = None if named else checkout.last_push(remote, branch)
    recent = push and time.time() - push.at < _JUST_PUSHED
    return Target(repo, branch=branch, push=push if recent else None)


def _no_remote(checkout: Checkout) -> Repo:
    if not checkout.git("rev-parse", "--git-dir"):
        raise _refusal("This folder is not in a git checkout.")
    raise _refusal("This checkout has no remote on a GitHub host that gh knows.")


def _refusal(cause: str) -> UnreadableError:
    return UnreadableError(Problem(cause, _BY_URL, "setup"))
