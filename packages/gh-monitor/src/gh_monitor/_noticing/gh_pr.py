"""Which pull request a `gh` command opened or tried to merge."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from gh_monitor._checkout import Checkout
from gh_monitor._noticing.notice import Action, Finished, Notice, split_options
from gh_monitor._target import Repo, Target

_SHARED = ("-R", "--repo", "-b", "--body", "-F", "--body-file", "-t")
_CREATE = (
    *_SHARED, "--title", "-B", "--base", "-H", "--head", "-a", "--assignee", "-l", "--label",
    "-m", "--milestone", "-p", "--project", "-r", "--reviewer", "-T", "--template", "--recover",
)  # fmt: skip
_MERGE = (*_SHARED, "--subject", "-A", "--author-email", "--match-head-commit")
_DOES_NOTHING = {"-h", "--help", "--dry-run"}
_API_MERGE = re.compile(r"/?repos/([^/]+/[^/]+)/pulls/(\d{1,9})/merge(?:-async)?")


def pull_requests(
    words: Sequence[str], checkout: Checkout, call: Finished, *, switches_after: bool
) -> Iterator[Notice]:
    """`words` follow `gh`. `switches_after` says that the line goes on to another branch."""
    match split_options(words, _SHARED)[1][:2]:
        case ["pr", "create" | "new"]:
            options = split_options(words, _CREATE)[0]
            if not _DOES_NOTHING & options.keys():
                yield from _created(options, checkout, call, switches_after)
        case ["pr", "merge"]:
            options, operands = split_options(words, _MERGE)
            switches_after |= bool({"-d", "--delete-branch"} & options.keys())
            target = _merged(next(iter(operands[2:]), ""), options, checkout, call, switches_after)
            if target and not _DOES_NOTHING & options.keys():
                action: Action = "disarm" if "--disable-auto" in options else "merge"
                yield Notice(action, target)
        case ["api", *_]:
            yield from _merged_by_api(words, checkout)


def _created(
    options: dict[str, str], checkout: Checkout, call: Finished, switches_after: bool
) -> Iterator[Notice]:
    owner, _, branch = (options.get("-H") or options.get("--head") or "").rpartition(":")
    source = _branch_target(branch, checkout, call, switches_after)
    if source and owner:
        source = replace(source, repo=replace(source.repo, owner=owner))
    # gh also prints the address when the pull request exists already, and then fails.
    printed = re.findall(r"(?m)^https?://\S+(?=\r?$)", call.output)
    opened = list(filter(None, map(Target.from_url, dict.fromkeys([*printed, call.pull_url]))))
    if source and len(opened) == 1:
        yield Notice("open", replace(opened[0], branch=source.branch), source.repo)
    elif opened:
        yield from (Notice("open", target) for target in opened)
    elif source and call.ok:
        yield Notice("open", source)


def _merged(
    selector: str, options: dict[str, str], checkout: Checkout, call: Finished, switches: bool
) -> Target | None:
    if target := Target.from_url(selector):
        return target if checkout.knows(target.repo.host) else None
    named = options.get("-R") or options.get("--repo")
    repo = Repo.named(named, checkout.default_host) if named else checkout.base_repo()
    if repo and not checkout.knows(repo.host):
        return None
    if repo and re.fullmatch(r"#?[1-9][0-9]{0,8}", selector):
        return Target(repo, int(selector.lstrip("#")))
    if target := Target.from_url(call.pull_url):
        return target
    if repo and call.pull_number:
        return Target(repo, call.pull_number)
    if named and repo and selector:
        return None if _is_unknown(selector) else Target(repo, branch=selector.rpartition(":")[2])
    return _branch_target(selector.rpartition(":")[2], checkout, call, switches)


def _branch_target(
    branch: str, checkout: Checkout, call: Finished, switches_after: bool
) -> Target | None:
    local = branch
    if not branch or _is_unknown(branch):
        left = checkout.branch_left_since(call.started - 2) if switches_after else ""
        local = left or checkout.branch
        branch = checkout.push_name(local)
    repo = checkout.repo_of(checkout.push_remote(local))
    return Target(repo, branch=branch) if repo and branch else None


def _merged_by_api(words: Sequence[str], checkout: Checkout) -> Iterator[Notice]:
    options, operands = split_options(words, ("-X", "--method", "--hostname"))
    host = options.get("--hostname") or checkout.default_host
    if (options.get("-X") or options.get("--method") or "").upper() == "PUT":
        for found in filter(None, map(_API_MERGE.fullmatch, operands)):
            repo = checkout.base_repo() if "{" in found[1] else Repo.named(found[1], host)
            if repo and checkout.knows(repo.host):
                yield Notice("merge", Target(repo, int(found[2])))


def _is_unknown(word: str) -> bool:
    return "$" in word or "`" in word
