"""What can be followed: a pull request, or a commit that was pushed to a branch."""

import re
from dataclasses import dataclass, replace

GITHUB = "github.com"

_HOST = r"[A-Za-z0-9][\w.-]*"
_NAME = r"(?!\.\.?(?:/|$))[\w.-]+"
# acme/app, or git.example.test/acme/app
_REPO = re.compile(rf"(?:({_HOST}(?::\d+)?)/)?({_NAME})/({_NAME})", re.ASCII)
# https://github.com/acme/app.git, git@github.com:acme/app, or ssh://git@host:22/acme/app
_REMOTE = re.compile(
    rf"(?:[\w+]+://)?(?:[^/]*@)?({_HOST})(?::\d+(?=/[^/]+/[^/]))?[:/]/?({_NAME})/({_NAME})/?",
    re.ASCII,
)
# https://github.com/acme/app/pull/7, with or without /files or #comment after it
_PULL = re.compile(
    rf"(?:https?://)?({_HOST}(?::\d+)?)/({_NAME})/({_NAME})/pull/(\d{{1,9}})(?:[/?#]\S*)?",
    re.ASCII | re.IGNORECASE,
)


@dataclass(frozen=True, slots=True, eq=False)
class Repo:
    """A repository on a GitHub host. As there, the case of its name does not matter."""

    host: str
    owner: str
    name: str

    @classmethod
    def named(cls, text: str, host: str = GITHUB) -> "Repo | None":
        """From `[HOST/]OWNER/NAME` or a URL, as `gh --repo` takes them."""
        if found := _REPO.fullmatch(text):
            return cls(_plain_host(found[1] or host), found[2], found[3].removesuffix(".git"))
        return cls.from_remote(text)

    @classmethod
    def from_remote(cls, url: str) -> "Repo | None":
        if ":" in url and (found := _REMOTE.fullmatch(url)):
            return cls(_plain_host(found[1]), found[2], found[3].removesuffix(".git"))
        return None

    @property
    def url(self) -> str:
        return f"https://{self.host}/{self.owner}/{self.name}"

    @property
    def rest_path(self) -> str:
        return f"repos/{self.owner}/{self.name}"

    def __str__(self) -> str:
        return f"{self.host}/{self.owner}/{self.name}".removeprefix(f"{GITHUB}/")

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Repo) and str(self).lower() == str(other).lower()

    def __hash__(self) -> int:
        return hash(str(self).lower())


@dataclass(frozen=True, slots=True)
class Push:
    """A commit that the session pushed, and when, on this machine's clock."""

    sha: str
    """Abbreviated when only git's output told it."""
    at: float
    replaced: str = ""
    """What the branch held before, if that is known."""
    arrived: bool = False
    """GitHub has shown this commit as the head, so another head is a later one."""


@dataclass(frozen=True, slots=True)
class Target:
    """A pull request if it has a number, and else a branch."""

    repo: Repo
    number: int | None = None
    branch: str = ""
    push: Push | None = None

    @classmethod
    def from_url(cls, url: str) -> "Target | None":
        found = _PULL.fullmatch(url)
        if not found or not int(found[4]):
            return None
        return cls(Repo(_plain_host(found[1]), found[2], found[3]), int(found[4]))

    def seen_at(self, head: str) -> "Target":
        """This target, once GitHub has shown `head` as its head."""
        if self.push and same_commit(self.push.sha, head):
            return replace(self, push=replace(self.push, arrived=True))
        return self

    @property
    def url(self) -> str | None:
        return f"{self.repo.url}/pull/{self.number}" if self.number else None

    @property
    def key(self) -> str:
        repo = str(self.repo).lower()
        return f"{repo}#{self.number}" if self.number else f"{repo}@{self.branch}"

    def __str__(self) -> str:
        return f"{self.repo}#{self.number}" if self.number else f"{self.repo}@{self.branch}"


def same_commit(one: str, other: str) -> bool:
    """Whether two hashes name one commit. Either may be abbreviated."""
    return bool(one and other) and (one.startswith(other) or other.startswith(one))


def _plain_host(host: str) -> str:
    host = host.lower()
    return GITHUB if host in (f"www.{GITHUB}", f"ssh.{GITHUB}") else host
