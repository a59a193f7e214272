"""From GitHub's JSON to facts. Any field may be null or absent. Pure."""

import contextlib
import re
from collections.abc import Iterator
from datetime import datetime
from typing import Any

from gh_monitor._facts import Comment, Commit, MergeEvent, Pull, Requirement, Review, Run, Suite
from gh_monitor._github.gh import Json
from gh_monitor._target import Repo, Target, same_commit

_JOB_URL = re.compile(r"/actions/runs/\d+/job/(\d{1,18})")


def dig(value: Any, path: str) -> Any:
    """What lies at a dotted path, or None."""
    for key in path.split("."):
        value = value.get(key) if isinstance(value, dict) else None
    return value


def nodes(value: Any, path: str) -> list[Json]:
    """The entries of the connection at a dotted path."""
    return [node for node in dig(value, f"{path}.nodes") or () if isinstance(node, dict)]


def deciding_commit(repository: Json) -> Any:
    """The JSON of the commit that `green` is about."""
    pull = repository.get("pullRequest")
    if not pull:
        return repository.get("object") or dig(repository, "ref.target")
    if pull.get("state") == "MERGED":
        return pull.get("mergeCommit")
    return next((node.get("commit") for node in reversed(nodes(pull, "commits"))), None)


def commit(node: Any) -> Commit:
    return Commit(
        _text(node, "oid"),
        _time(node, "committedDate"),
        tuple(_run(run) for run in nodes(node, "statusCheckRollup.contexts")),
        tuple(_suite(suite) for suite in nodes(node, "checkSuites")),
    )


def pull(repository: Json, repo: Repo) -> Pull:
    node = repository["pullRequest"]
    reviews, threads = nodes(node, "latestOpinionatedReviews"), nodes(node, "reviewThreads")
    fork = Repo.named(_text(node, "headRepository.nameWithOwner"), repo.host)
    said = (*nodes(node, "reviews"), *reviews, *threads[-1:])
    trial = commit(node.get("potentialMergeCommit"))
    armed = node.get("autoMergeRequest")
    events = sorted(map(_merge_event, nodes(node, "timelineItems")), key=lambda event: event.at)
    return Pull(
        state=_text(node, "state"),
        title=_text(node, "title"),
        head_repo=fork if node.get("isCrossRepository") else repo,
        branch=_text(node, "headRefName"),
        head=_text(node, "headRefOid"),
        base=_text(node, "baseRefName"),
        default_branch=_text(repository, "defaultBranchRef.name"),
        draft=bool(node.get("isDraft")),
        mergeable=_text(node, "mergeable"),
        merge_state=_text(node, "mergeStateStatus"),
        review_decision=_text(node, "reviewDecision"),
        created_at=_time(node, "createdAt"),
        updated_at=_time(node, "updatedAt"),
        merged_at=_time(node, "mergedAt"),
        armed_at=_time(armed, "enabledAt") if armed else None,
        queue_state=_text(node, "mergeQueueEntry.state"),
        queue_position=dig(node, "mergeQueueEntry.position") or 0,
        required=tuple(dict.fromkeys(_requirements(node.get("baseRef")))),
        open_threads=sum(not thread.get("isResolved") for thread in threads),
        reviews=tuple(_review(review) for review in reviews),
        discussion=" ".join(_text(each, "id") for each in said),
        merge_events=tuple(events),
        trial=Commit() if trial.sha == node.get("headRefOid") else trial,
    )


def pull_of_branch(repository: Json, target: Target) -> Target | None:
    """The open pull request from this branch; else the last one, unless the branch has moved on."""
    is_default = target.branch == dig(repository, "defaultBranchRef.name")
    own = [node for node in nodes(repository, "pullRequests") if not node.get("isCrossRepository")]
    upstream = [
        node
        for node in nodes(repository, "parent.pullRequests")
        if _text(node, "headRepositoryOwner.login").lower() == target.repo.owner.lower()
    ]
    found = upstream if is_default else upstream + own
    found = [node for node in found if node.get("headRefName") == target.branch]
    sha = target.push.sha if target.push else _text(repository, "ref.target.oid")
    chosen = [node for node in found if node.get("state") == "OPEN"]
    chosen += [node for node in found if not sha or same_commit(sha, _text(node, "headRefOid"))]
    return Target.from_url(_text(chosen[0], "url")) if chosen else None


def held_suites(listing: Json) -> list[Json]:
    """From REST's workflow runs, the newest first: those that await approval, as suites."""
    runs = reversed(listing.get("workflow_runs") or ())
    newest = {(dig(run, "workflow_id"), dig(run, "name"), dig(run, "event")): run for run in runs}
    return [
        {
            "status": "COMPLETED",
            "conclusion": "ACTION_REQUIRED",
            "workflowRun": {"workflow": {"id": f"held {workflow}", "name": name}, "event": event},
        }
        for (workflow, name, event), run in newest.items()
        if dig(run, "conclusion") == "action_required"
    ]


def comments(repository: Json) -> Iterator[Comment]:
    """Submitted reviews that ask or say something, and the comments in unresolved threads."""
    node = repository.get("pullRequest")
    for review in nodes(node, "reviews"):
        if review.get("state") in ("CHANGES_REQUESTED", "COMMENTED") and review.get("body"):
            yield _comment(review, review, "")
    for thread in nodes(node, "reviewThreads"):
        place = ":".join(str(part) for key in ("path", "line") if (part := thread.get(key)))
        for comment in () if thread.get("isResolved") else nodes(thread, "comments"):
            if dig(comment, "pullRequestReview.state") != "PENDING":
                yield _comment(comment, comment.get("pullRequestReview"), place)


def _comment(node: Json, review: Any, place: str) -> Comment:
    # MEMBER and COLLABORATOR include people who may only read.
    owner = node.get("authorAssociation") == "OWNER"
    return Comment(
        id=_text(node, "id"),
        author=_text(node, "author.login") or "ghost",
        can_write=owner or dig(review, "authorCanPushToRepository") is True,
        own=bool(node.get("viewerDidAuthor")),
        at=max(_time(node, "createdAt"), _time(review, "submittedAt")),
        body=_text(node, "body"),
        url=_text(node, "url"),
        place=place,
    )


def _run(node: Json) -> Run:
    if node.get("__typename") == "StatusContext":
        return _status(node)
    url = _text(node, "detailsUrl")
    job = _JOB_URL.search(url)
    known_id = node.get("databaseId") or 0
    return Run(
        id=_text(node, "id"),
        name=_text(node, "name"),
        state=_state(node),
        required=bool(node.get("isRequired")),
        started_at=_time(node, "startedAt"),
        ended_at=_time(node, "completedAt"),
        url=url,
        summary=_text(node, "title"),
        number=int(job[1]) if job else known_id,
        app=dig(node, "checkSuite.app.databaseId") or 0,
        suite=_suite(node.get("checkSuite")),
    )


def _status(node: Json) -> Run:
    name, url = _text(node, "context"), _text(node, "targetUrl")
    at = _time(node, "createdAt")
    return Run(
        id=f"{name} {url}",
        name=name,
        state=_text(node, "state"),
        is_status=True,
        required=bool(node.get("isRequired")),
        started_at=at,
        ended_at=at,
        url=url,
        summary=_text(node, "description"),
    )


def _suite(node: Any) -> Suite:
    workflow = dig(node, "workflowRun.workflow")
    return Suite(
        id=_text(node, "id"),
        state=_state(node),
        created_at=_time(node, "createdAt"),
        workflow_id=_text(workflow, "id") or _text(workflow, "name"),
        workflow=_text(workflow, "name"),
        event=_text(node, "workflowRun.event"),
    )


def _state(node: Any) -> str:
    status = _text(node, "status")
    if status == "COMPLETED":
        return _text(node, "conclusion") or status
    return status


def _review(node: Json) -> Review:
    author = _text(node, "author.login") or "ghost"
    sha, at = _text(node, "commit.oid"), _time(node, "submittedAt")
    return Review(_text(node, "id"), author, _text(node, "state"), sha, at)


def _merge_event(node: Json) -> MergeEvent:
    kind, at = _text(node, "__typename"), _time(node, "createdAt")
    reason, sha = _text(node, "reason"), _text(node, "beforeCommit.oid")
    return MergeEvent(_text(node, "id"), kind, at, reason, sha)


def _requirements(base: Any) -> Iterator[Requirement]:
    for name in dig(base, "refUpdateRule.requiredStatusCheckContexts") or ():
        if name:
            yield Requirement(name)
    for rule in nodes(base, "rules"):
        for check in dig(rule, "parameters.requiredStatusChecks") or ():
            yield Requirement(_text(check, "context"), dig(check, "integrationId") or 0)


def _text(value: Any, path: str) -> str:
    found = dig(value, path)
    return found if isinstance(found, str) else ""


def _time(value: Any, path: str) -> float:
    with contextlib.suppress(ValueError):
        return datetime.fromisoformat(_text(value, path)).timestamp()
    return 0
