"""Which pull request a `gh` command opened or tried to merge."""

import re
from collections.abc import Iterator
from dataclasses import replace

from gh_monitor._checkout import Checkout
from gh_monitor._noticing.notice import Finished, Notice, is_unknown, value_of
from gh_monitor._noticing.steps import Step
from gh_monitor._target import Repo, Target

_NUMBER = re.compile(r"#?([1-9][0-9]{0,8})")
_URL_ON_ITS_OWN_LINE = re.compile(r"(?m)^https?://\S+(?=\r?$)")
# repos/acme/app/pulls/7/merge, or repos/{owner}/{repo}/pulls/7/merge-async
_API_MERGE = re.compile(r"/?repos/(?P<repo>[^/]+/[^/]+)/pulls/(?P<number>\d{1,9})/merge(?:-async)?")


def pull_requests(step: Step, checkout: Checkout, call: Finished) -> Iterator[Notice]:
    if step.does.has("--dry-run"):
        return
    match step.does.action:
        case ("pr", "create"):
            yield from _created(step, checkout, call)
        case ("pr", "merge") if target := _merged(step, checkout, call):
            yield Notice("disarm" if step.does.has("--disable-auto") else "merge", target)
        case ("api",):
            yield from _merged_by_api(step, checkout)


def _created(step: Step, checkout: Checkout, call: Finished) -> Iterator[Notice]:
    owner, _, branch = value_of(step.does, "--head").rpartition(":")
    source = _branch_target(branch, step, checkout, call)
    if source and owner:
        source = replace(source, repo=replace(source.repo, owner=owner))
    # gh also prints the address when the pull request exists already, and then fails.
    urls = dict.fromkeys([*_URL_ON_ITS_OWN_LINE.findall(call.output), call.pull_url])
    opened = [target for url in urls if (target := Target.from_url(url))]
    if source and len(opened) == 1:
        yield Notice("open", replace(opened[0], branch=source.branch), source.repo)
    elif opened:
        yield from (Notice("open", target) for target in opened)
    elif source and call.ok:
        yield Notice("open", source)


def _merged(step: Step, checkout: Checkout, call: Finished) -> Target | None:
    selector = next(iter(step.does.texts), "")
    if target := Target.from_url(selector):
        return target if checkout.knows(target.repo.host) else None
    named = value_of(step.does, "--repo")
    repo = Repo.named(named, checkout.default_host) if named else checkout.base_repo()
    if repo and not checkout.knows(repo.host):
        return None
    if repo and (number := _NUMBER.fullmatch(selector)):
        return Target(repo, int(number[1]))
    if target := Target.from_url(call.pull_url):
        return target
    if repo and call.pull_number:
        return Target(repo, call.pull_number)
    branch = selector.rpartition(":")[2]
    if named and repo and selector:
        return None if is_unknown(selector) else Target(repo, branch=branch)
    return _branch_target(branch, step, checkout, call)


def _branch_target(branch: str, step: Step, checkout: Checkout, call: Finished) -> Target | None:
    """The branch that the command names, or else the one that it ran on."""
    local = branch
    if not branch or is_unknown(branch):
        local = _branch_at_the_time(step, checkout, call)
        branch = checkout.push_name(local)
    repo = checkout.repo_of(checkout.push_remote(local))
    return Target(repo, branch=branch) if repo and branch else None


def _branch_at_the_time(step: Step, checkout: Checkout, call: Finished) -> str:
    has_left_it = step.switches_after or step.does.has("--delete-branch")
    left = checkout.branch_left_since(call.earliest) if has_left_it else ""
    return left or checkout.branch


def _merged_by_api(step: Step, checkout: Checkout) -> Iterator[Notice]:
    if value_of(step.does, "--method").upper() != "PUT":
        return
    host = value_of(step.does, "--hostname") or checkout.default_host
    for found in filter(None, map(_API_MERGE.fullmatch, step.does.texts)):
        has_placeholders = "{" in found["repo"]
        repo = checkout.base_repo() if has_placeholders else Repo.named(found["repo"], host)
        if repo and checkout.knows(repo.host):
            yield Notice("merge", Target(repo, int(found["number"])))
