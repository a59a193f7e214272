"""What a local checkout says about its remotes and pushes. No network, and none of git's locks."""

import re
import subprocess
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from gh_monitor._target import GITHUB, Push, Repo
from hook_core.repository import GitError, find_repository, run_git

_BASE_REMOTES = ("upstream", "github", "origin")
"""Where gh looks for a pull request, in this order."""
_SECONDS = 3

_REMOTE_URL_KEY = re.compile(r"remote\.(.+)\.url")
_REFLOG_LINE = re.compile(r"(?m)^(\w+) \S*@\{(\d+)\} ?(.*)$")  # 1a95 HEAD@{1767607200} commit: Fix
_SWITCH = re.compile(r"checkout: moving from (\S+) to ")
_SSH_HOST_NAME = re.compile(r"(?m)^hostname (?:ssh\.)?(\S+)$")  # hostname ssh.github.com
_LOGIN_HOST = re.compile(r"(?m)^[\"']?([\w.-]+)[\"']?:")  # A top-level key of gh's hosts.yml.


class _Move(NamedTuple):
    """One entry of a reflog."""

    sha: str
    at: float
    subject: str


@dataclass(frozen=True)
class Checkout:
    """The checkout that a command ran in. What cannot be found out is empty."""

    folder: Path | None
    """None when it cannot be known, and then nothing else is."""
    variables: Mapping[str, str]

    def git(self, *arguments: str) -> str:
        """What git prints; empty when it fails."""
        if self.folder is None:
            return ""
        try:
            output = run_git(self.folder, *arguments, variables=self.variables, seconds=_SECONDS)
        except GitError:
            return ""
        return output.decode(errors="replace").strip()

    @cached_property
    def config(self) -> dict[str, str]:
        listing = self.git("config", "-z", "--get-regexp", r"^(remote|branch|push)\.")
        entries = (entry.partition("\n") for entry in listing.split("\0"))
        return {key: value for key, _, value in entries}

    @cached_property
    def branch(self) -> str:
        repository = find_repository(self.folder.resolve()) if self.folder else None
        return repository.branch() if repository else ""

    @property
    def remotes(self) -> list[str]:
        return [found[1] for key in self.config if (found := _REMOTE_URL_KEY.fullmatch(key))]

    @property
    def default_host(self) -> str:
        return self.variables.get("GH_HOST") or GITHUB

    def commit(self, name: str) -> str:
        return self.git("rev-parse", "-q", "--verify", "--end-of-options", f"{name}^{{commit}}")

    def full_name(self, name: str) -> str:
        """Such as `refs/tags/v1`; empty for a commit that is named in another way."""
        return self.git("rev-parse", "-q", "--verify", "--symbolic-full-name", name.lstrip("-"))

    def push_remote(self, branch: str) -> str:
        keys = (f"branch.{branch}.pushremote", "remote.pushdefault", f"branch.{branch}.remote")
        return next(filter(None, map(self.config.get, keys)), "origin")

    def push_name(self, branch: str) -> str:
        """What a bare `git push` calls this branch on the remote."""
        follows = self.config.get("push.default") in ("upstream", "tracking")
        upstream = self.config.get(f"branch.{branch}.merge", "").removeprefix("refs/heads/")
        return upstream if follows and upstream else branch

    def last_push(self, remote: str, branch: str) -> Push | None:
        """The newest move of the remote-tracking branch, if a push made it."""
        moves = self._reflog(f"refs/remotes/{remote}/{branch}", 2)
        if not moves or moves[0].subject != "update by push":
            return None
        replaced = moves[1].sha if len(moves) > 1 else ""
        return Push(moves[0].sha, moves[0].at, replaced)

    def branch_left_since(self, since: float) -> str:
        """The branch that was checked out before the latest switch, if that came after `since`."""
        for move in self._reflog("HEAD", 10):
            if move.at >= since and (switch := _SWITCH.match(move.subject)):
                return switch[1]
        return ""

    def repo_of(self, remote: str) -> Repo | None:
        """The GitHub repository that a remote, by name or URL, pushes to."""
        fetch_url = self.config.get(f"remote.{remote}.url")
        written = self.config.get(f"remote.{remote}.pushurl") or fetch_url
        if not written:
            return self.repo_at(remote)
        if repo := self.repo_at(written):
            return repo
        rewritten = self.git("remote", "get-url", "--push", "--", remote)
        return self.repo_at(rewritten)

    def base_repo(self) -> Repo | None:
        """The repository that gh would take a bare number to be in."""
        if named := self.variables.get("GH_REPO"):
            return Repo.named(named, self.default_host)
        for remote in self.remotes:
            chosen = self.config.get(f"remote.{remote}.gh-resolved")
            if chosen and (repo := self._fetched(remote)):
                return Repo.named(chosen, repo.host) or repo
        ranked = [name for name in _BASE_REMOTES if name in self.remotes] + self.remotes
        return next(filter(None, map(self._fetched, ranked)), None)

    def repo_at(self, url: str) -> Repo | None:
        """The repository at a URL, if gh knows its host: no login is tried on another server."""
        repo = Repo.from_remote(url)
        if repo is None:
            return None
        may_be_an_alias = not url.startswith(("http:", "https:"))
        if may_be_an_alias and not self.knows(repo.host):
            repo = replace(repo, host=self._behind_ssh_alias(repo.host))
        return repo if self.knows(repo.host) else None

    def knows(self, host: str) -> bool:
        """Whether gh may be sent to this host."""
        return host.endswith(".ghe.com") or host in self._hosts

    @cached_property
    def _hosts(self) -> set[str]:
        configs = self.variables.get("XDG_CONFIG_HOME") or f"{self.variables.get('HOME')}/.config"
        folder = Path(self.variables.get("GH_CONFIG_DIR") or f"{configs}/gh")
        try:
            logins = _LOGIN_HOST.findall((folder / "hosts.yml").read_text("utf-8-sig"))
        except (OSError, ValueError):
            logins = []
        return {host.lower() for host in (GITHUB, self.default_host, *logins)}

    def _fetched(self, remote: str) -> Repo | None:
        return self.repo_at(self.config[f"remote.{remote}.url"]) or self.repo_of(remote)

    def _reflog(self, ref: str, most: int) -> list[_Move]:
        shape = ("--date=unix", "--no-show-signature", "--format=%H %gd %gs")
        lines = self.git("reflog", "show", f"-{most}", *shape, ref, "--")
        return [_Move(sha, float(at), subject) for sha, at, subject in _REFLOG_LINE.findall(lines)]

    def _behind_ssh_alias(self, host: str) -> str:
        """The host that ssh would really connect to. `-G` only prints its configuration."""
        try:
            done = subprocess.run(
                ("ssh", "-G", host),
                stdin=subprocess.DEVNULL,
                capture_output=True,
                env=self.variables,
                timeout=_SECONDS,
            )
        except (OSError, ValueError, subprocess.TimeoutExpired):
            return host
        found = _SSH_HOST_NAME.search(done.stdout.decode(errors="replace"))
        return found[1].lower() if found else host
