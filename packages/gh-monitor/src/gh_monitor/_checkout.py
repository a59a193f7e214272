"""What a local checkout says about its remotes and pushes. No network, and none of git's locks."""

import contextlib
import re
import subprocess
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from gh_monitor._target import GITHUB, Push, Repo

_BASE_REMOTES = ("upstream", "github", "origin")


@dataclass(frozen=True)
class Checkout:
    folder: Path | None
    """None when it cannot be known, and then nothing else is."""
    variables: Mapping[str, str]

    def git(self, *arguments: str) -> str:
        """What git prints; empty when it fails."""
        return self._output("git", "-C", str(self.folder), *arguments) if self.folder else ""

    @cached_property
    def config(self) -> dict[str, str]:
        entries = self.git("config", "-z", "--get-regexp", r"^(remote|branch|push)\.")
        return {key: value for key, _, value in (e.partition("\n") for e in entries.split("\0"))}

    @cached_property
    def branch(self) -> str:
        return self.git("symbolic-ref", "-q", "HEAD").removeprefix("refs/heads/")

    @property
    def remotes(self) -> list[str]:
        return [
            found[1] for key in self.config if (found := re.fullmatch(r"remote\.(.+)\.url", key))
        ]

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
        entries = self._reflog(f"refs/remotes/{remote}/{branch}", 2)
        if not entries or entries[0][2] != "update by push":
            return None
        return Push(entries[0][0], entries[0][1], entries[1][0] if entries[1:] else "")

    def branch_left_since(self, since: float) -> str:
        """The branch that was checked out before the latest switch, if that came after `since`."""
        for _, at, subject in self._reflog("HEAD", 10):
            if at >= since and (moved := re.match(r"checkout: moving from (\S+) to ", subject)):
                return moved[1]
        return ""

    def repo_of(self, remote: str) -> Repo | None:
        """The GitHub repository that a remote, by name or URL, pushes to."""
        written = self.config.get(f"remote.{remote}.pushurl") or self.config.get(
            f"remote.{remote}.url"
        )
        if not written:
            return self.repo_at(remote)
        return self.repo_at(written) or self.repo_at(
            self.git("remote", "get-url", "--push", "--", remote)
        )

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
        """None unless gh knows the host: a login must never be tried on some other server."""
        repo = Repo.from_remote(url)
        if repo and not self.knows(repo.host) and not url.startswith(("http:", "https:")):
            alias = re.search(
                r"(?m)^hostname (?:ssh\.)?(\S+)$", self._output("ssh", "-G", repo.host)
            )
            repo = replace(repo, host=alias[1].lower()) if alias else None
        return repo if repo and self.knows(repo.host) else None

    def knows(self, host: str) -> bool:
        return host.endswith(".ghe.com") or host in self._hosts

    @cached_property
    def _hosts(self) -> set[str]:
        given = self.variables
        config = given.get("XDG_CONFIG_HOME") or f"{given.get('HOME')}/.config"
        logins: Iterable[str] = ()
        with contextlib.suppress(OSError, ValueError):
            text = Path(given.get("GH_CONFIG_DIR") or f"{config}/gh", "hosts.yml").read_text()
            logins = re.findall(r"(?m)^[\"']?([\w.-]+)[\"']?:", text)
        return {host.lower() for host in (GITHUB, self.default_host, *logins)}

    def _fetched(self, remote: str) -> Repo | None:
        return self.repo_at(self.config[f"remote.{remote}.url"]) or self.repo_of(remote)

    def _reflog(self, ref: str, most: int) -> list[tuple[str, float, str]]:
        shape = ("--date=unix", "--no-show-signature", "--format=%H %gd %gs")
        lines = self.git("reflog", "show", f"-{most}", *shape, ref, "--")
        entries = re.findall(r"(?m)^(\w+) \S*@\{(\d+)\} ?(.*)$", lines)
        return [(sha, float(at), subject) for sha, at, subject in entries]

    def _output(self, *argv: str) -> str:
        with contextlib.suppress(OSError, ValueError, subprocess.TimeoutExpired):
            done = subprocess.run(
                argv, stdin=subprocess.DEVNULL, capture_output=True, env=self.variables, timeout=3
            )
            return "" if done.returncode else done.stdout.decode(errors="replace").strip()
        return ""
