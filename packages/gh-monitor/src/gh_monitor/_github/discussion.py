"""Reading what was said on a pull request, and whether its authors may write to the repository."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Any
from urllib.parse import quote

from gh_monitor._facts import Comment, UnreadableError
from gh_monitor._github.gh import Gh, Json
from gh_monitor._github.parse import dig, nodes, text_at, time_at
from gh_monitor._github.reader import read_discussion
from gh_monitor._target import Repo, Target

_INVITED = ("MEMBER", "COLLABORATOR")
"""Authors whom the owner let in. Some of them may only read."""
_MAY_PUSH = ("admin", "maintain", "write")
_MOST_LOOK_UPS = 10


def read_comments(gh: Gh, target: Target) -> list[Comment]:
    """Plain comments, reviews that ask or say something, and the comments in unresolved threads."""
    pull = read_discussion(gh, target)
    reviewers = {
        text_at(review, "author.login"): review.get("authorCanPushToRepository")
        for review in nodes(pull, "reviews")
    }
    # GitHub says who may push only beside a review, but that holds for their other comments too.
    plain = [
        _comment(node, can_push=reviewers.get(text_at(node, "author.login")))
        for node in nodes(pull, "comments")
        if not node.get("isMinimized")
    ]
    return [*_reviews(pull), *_thread_comments(pull), *plain]


def with_access(gh: Gh, repo: Repo, comments: Iterable[Comment]) -> list[Comment]:
    """The comments, with `can_write` looked up where GitHub did not give it.

    Where GitHub will not say, as it does not to the author of a fork, an invitation has to do.
    """
    comments = list(comments)
    unsure = [each for each in comments if each.can_write is None and not each.by_bot]
    unsure.sort(key=lambda each: not each.invited)
    authors = list(dict.fromkeys(each.author for each in unsure))[:_MOST_LOOK_UPS]
    answers = {author: _can_write(gh, repo, author) for author in authors}

    def settled(comment: Comment) -> Comment:
        answer = answers.get(comment.author)
        return replace(comment, can_write=comment.invited if answer is None else answer)

    return [settled(each) if each.can_write is None else each for each in comments]


def _can_write(gh: Gh, repo: Repo, login: str) -> bool | None:
    try:
        answer = gh.get(f"{repo.rest_path}/collaborators/{quote(login, safe='')}/permission").json()
    except UnreadableError as error:
        if error.problem.kind == "refused":
            return None
        raise
    return answer["permission"] in _MAY_PUSH if "permission" in answer else None


def _reviews(pull: Json) -> Iterator[Comment]:
    for review in nodes(pull, "reviews"):
        if review.get("state") in ("CHANGES_REQUESTED", "COMMENTED") and review.get("body"):
            yield _in_review(review, review, place="")


def _thread_comments(pull: Json) -> Iterator[Comment]:
    for thread in nodes(pull, "reviewThreads"):
        if thread.get("isResolved"):
            continue
        place = ":".join(str(part) for key in ("path", "line") if (part := thread.get(key)))
        for node in nodes(thread, "comments"):
            if dig(node, "pullRequestReview.state") != "PENDING":
                yield _in_review(node, node.get("pullRequestReview"), place)


def _in_review(node: Json, review: Any, place: str) -> Comment:
    """A review's comment is made when it is drafted, and seen only when the review is submitted."""
    comment = _comment(node, can_push=dig(review, "authorCanPushToRepository"))
    at = max(comment.at, time_at(review, "submittedAt"))
    return replace(comment, at=at, place=place, in_review=True)


def _comment(node: Json, can_push: bool | None) -> Comment:
    association = node.get("authorAssociation")
    return Comment(
        id=text_at(node, "id"),
        author=text_at(node, "author.login") or "ghost",
        can_write=True if association == "OWNER" else can_push,
        invited=association in _INVITED,
        by_bot=dig(node, "author.__typename") == "Bot",
        own=bool(node.get("viewerDidAuthor")),
        at=time_at(node, "createdAt"),
        body=text_at(node, "body"),
        url=text_at(node, "url"),
    )
