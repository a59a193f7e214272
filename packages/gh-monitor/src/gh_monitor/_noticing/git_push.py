"""Which commit a `git push` put on which branch.

git's own report is the best witness, but it may be silenced or cut by `| tail`. The arguments and
the remote-tracking branch's reflog then stand in.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from gh_monitor._checkout import Checkout
from gh_monitor._noticing.notice import Finished, Notice, split_options
from gh_monitor._target import Push, Repo, Target

_VALUED = ("-o", "--push-option", "--repo", "--receive-pack", "--exec")
_SENDS_NO_COMMIT = {"-n", "--dry-run", "-d", "--delete", "-h", "--help"}
_MOST_BRANCHES = 10
_COMPLAINT = re.compile(r"(?m)^(?:error|fatal): |^ ?! |^hint: ")
_SUMMARY = r"(?P<summary>\[[\w ]+\]|(?P<old>[0-9a-f]{4,64})\.\.\.?(?P<new>[0-9a-f]{4,64}))"
_PLAIN = re.compile(rf" ?[ +*=!-]? *{_SUMMARY} +(?P<source>\S+) -> (?P<name>\S+)")
_PORCELAIN = re.compile(rf"[ +*=!-]\t(?P<source>[^\s:]+):(?P<name>\S+)\t{_SUMMARY}")


@dataclass(frozen=True, slots=True)
class _Update:
    url: str
    source: str
    name: str
    summary: str
    old: str
    new: str


def pushes(
    words: Sequence[str], checkout: Checkout, call: Finished, *, certain: bool
) -> Iterator[Notice]:
    """`words` follow `push`. `certain` says that the line's success is the command's."""
    options, operands = split_options(words, _VALUED)
    if _SENDS_NO_COMMIT & options.keys():
        return
    remote = next(iter(operands), options.get("--repo")) or checkout.push_remote(checkout.branch)
    repo = checkout.repo_of(remote)
    reported = set()
    for update in list(_updates(call.output))[:_MOST_BRANCHES]:
        where = checkout.repo_at(update.url)
        if where and repo and where != repo:
            continue
        reported.add(branch := update.name.removeprefix("refs/heads/"))
        # An `insteadOf` rewrite can put a mirror's address in the report.
        if (where := where or repo) and (push := _reported(update, checkout, remote, call)):
            yield _notice(where, branch, push)
    trusted = certain and call.ok and not reported and not _COMPLAINT.search(call.output)
    for source, branch in _refspecs(operands[1:], options, checkout) if repo else ():
        push = _logged(checkout, remote, branch, call)
        if not push and trusted and (sha := checkout.commit(source)):
            held = checkout.commit(f"refs/remotes/{remote}/{branch}")
            push = Push(sha, call.started, held if held != sha else "")
        if push and repo and branch not in reported:
            yield _notice(repo, branch, push)


def _notice(repo: Repo, branch: str, push: Push) -> Notice:
    return Notice("push", Target(repo, branch=branch, push=push))


def _updates(output: str) -> Iterator[_Update]:
    url = ""
    for line in output.splitlines():
        if line.startswith(("To ", "From ")):
            # A fetch reports in the same form.
            url = line[3:].strip() if line.startswith("To ") else ""
        elif url and (found := _PORCELAIN.match(line) or _PLAIN.match(line)):
            yield _Update(url, **found.groupdict(""))


def _reported(update: _Update, checkout: Checkout, remote: str, call: Finished) -> Push | None:
    branch = update.name.removeprefix("refs/heads/")
    moved = update.new or update.summary in ("[new branch]", "[up to date]")
    if not moved or not _is_branch(update.source, branch, checkout):
        return None
    logged = _logged(checkout, remote, branch, call)
    if logged and logged.sha.startswith(update.new):
        return logged
    sha = checkout.commit(update.new or update.source) or update.new
    return Push(sha, call.started, update.old) if sha else None


def _logged(checkout: Checkout, remote: str, branch: str, call: Finished) -> Push | None:
    push = checkout.last_push(remote, branch)
    return push if push and push.at >= call.started - 2 else None


def _refspecs(
    refspecs: list[str], options: dict[str, str], checkout: Checkout
) -> Iterator[tuple[str, str]]:
    if not refspecs and "--tags" not in options and checkout.branch:
        yield "HEAD", checkout.push_name(checkout.branch)
    for refspec in refspecs[:_MOST_BRANCHES]:
        # A variable or a substitution nearly always stands for the current branch.
        source, _, name = re.sub(r"(?s)^[$`].*", "HEAD", refspec.removeprefix("+")).partition(":")
        name = name or (checkout.branch if source in ("HEAD", "@") else source)
        branch = name.removeprefix("refs/heads/")
        if source and branch and _is_branch(source, branch, checkout):
            yield source, branch


def _is_branch(source: str, branch: str, checkout: Checkout) -> bool:
    if branch.startswith("refs/") or re.search(r"[$`*]", branch):
        return False
    return source != branch or not checkout.full_name(source).startswith("refs/tags/")
