"""What a git command does, which turns on its options."""

import re
from collections.abc import Iterator

from hook_core.explain import _effect as risks
from hook_core.explain._effect import Effect, quoted
from hook_core.permissions.judging import is_read_only
from hook_core.permissions.rules import VALUED
from hook_core.shell import Command
from hook_core.shell._options import Arguments, split_options
from hook_core.shell._wrapper_table import GIT_VALUED

_READS = Effect("reads the repository's state or history", risks.NONE)
_DISCARDS = Effect("discards uncommitted changes", risks.DISCARDS)
_LOOKS = re.compile(
    r"(?:ls-tree|check-ignore|show-ref|show-branch|name-rev|count-objects|cherry)(?: .*)?"
    r"|remote get-url \S+|submodule status|stash show(?: -p| --stat| stash@\S+)*"
)
_BRANCHES_OFF = re.compile(r"(?:checkout -b|switch -c|branch) [^-\s]\S*(?: [^-\s]\S*)?")
_NAMES_A_SECRET = re.compile(r"(?i)token|password|secret|extraheader")
_SOURCE_FILE = re.compile(r".*(?:\.[a-z]{1,5}|/)")
_PLAIN = {
    name: Effect(does, risk)
    for names, does, risk in (
        ("add", "stages changes", risks.UNDOABLE),
        ("commit", "makes a commit", risks.UNDOABLE),
        ("init", "creates a repository", risks.UNDOABLE),
        ("branch tag", "creates or changes a branch or a tag", risks.HISTORY),
        ("checkout switch", "switches branch or checks out files", risks.HISTORY),
        ("merge cherry-pick revert am apply", "brings changes into the branch", risks.HISTORY),
        ("rebase", "rewrites the branch's commits", risks.HISTORY),
        ("reset restore", "unstages changes or moves the branch", risks.HISTORY),
        ("stash", "sets uncommitted changes aside or brings them back", risks.HISTORY),
        ("worktree submodule bisect mv", "rearranges the checkout", risks.HISTORY),
        ("rm", "deletes tracked files", risks.DELETES),
        ("fetch clone ls-remote", "downloads from a remote repository", risks.NETWORK),
        ("pull", "downloads commits and merges them into the branch", risks.NETWORK),
        ("remote", "changes git's settings, which can name programs to run", risks.OPAQUE),
        ("filter-branch filter-repo", "rewrites the repository's whole history", risks.DISCARDS),
        ("prune", "deletes commits that no branch holds", risks.DISCARDS),
    )
    for name in names.split()
}


def git_effects(command: Command) -> Iterator[Effect]:
    """Nothing when the subcommand is not known."""
    outer = split_options(command.words[1:], GIT_VALUED)
    if not outer.operands:
        return
    action, *rest = outer.operands
    found = split_options(rest, VALUED.get(f"git {action.text}", ()), anywhere=True)
    line = " ".join(word.text[:200] for word in outer.operands[:20])
    if action.text == "config":
        effect: Effect | None = _config(found)
    elif is_read_only([command.words[0], *outer.operands]) or _LOOKS.fullmatch(line):
        effect = _READS
    elif _BRANCHES_OFF.fullmatch(line):
        effect = Effect("creates a branch", risks.UNDOABLE)
    elif line.startswith(("remote show ", "remote update")):
        effect = _PLAIN["fetch"]
    elif action.text == "push":
        effect = _push(found)
    else:
        paths = any(word.text == "--" for word in rest)
        effect = _losing(action.text, found, paths) or _PLAIN.get(action.text)
    if effect and outer.has("-c", "--config-env", "--exec-path"):
        yield Effect("gives git other settings, which can name programs to run", risks.OPAQUE)
    yield from filter(None, [effect])


def _config(found: Arguments) -> Effect:
    names = [word.text for word in found.operands]
    scopes = ("--global", "--system", "--local", "--show-origin")
    one_key = len(names) == 1 and "." in names[0] and all(o in scopes for o, _ in found.options)
    whole = found.has("-l", "--list", "--get-regexp") or names == ["list"]
    if whole or one_key or found.has("--get", "--get-all") or names[:1] == ["get"]:
        secret = whole or any(map(_NAMES_A_SECRET.search, names))
        return Effect("prints git's settings", risks.SECRETS if secret else risks.NONE)
    if found.has("--global", "--system"):
        return Effect("changes git's settings for every repository", risks.OUTSIDE)
    return Effect("changes git's settings, which can name programs to run", risks.OPAQUE)


def _push(found: Arguments) -> Effect:
    names = [word.text for word in found.operands]
    target = f" to {quoted(' '.join(names))}" if names else ""
    if found.has("-n", "--dry-run"):
        return Effect(f"tries a push{target} without changing anything", risks.LOOKS_UP)
    forced = any(re.match("-f$|--force(?!-if)|--mirror", option) for option, _ in found.options)
    if forced or any(name.startswith("+") for name in names):
        return Effect(f"force-pushes{target}", risks.REWRITES)
    if found.has("-d", "--delete", "--prune") or any(name.startswith(":") for name in names):
        return Effect("deletes a branch or a tag on the remote", risks.REWRITES)
    return Effect(f"pushes commits{target}", risks.SHARES)


def _losing(action: str, found: Arguments, paths: bool) -> Effect | None:
    """The forms that lose work."""
    names, forced = [word.text for word in found.operands], found.has("-f", "--force")
    # `git checkout REVISION PATH`, or a lone name that is more like a file's than a branch's.
    paths |= not found.has("-b", "-B", "-t", "--track", "--orphan") and (
        len(names) > 1 or any(map(_SOURCE_FILE.fullmatch, names))
    )
    staged_only = found.has("-S", "--staged") and not found.has("-W", "--worktree")
    if (
        (action == "reset" and found.has("--hard"))
        or (action == "restore" and not staged_only)
        or (action in ("checkout", "switch") and (forced or found.has("--discard-changes")))
        or (action == "checkout" and (paths or "." in names))
        or (action == "rm" and forced and not found.has("--cached"))
        or (action == "worktree" and names[:1] == ["remove"] and forced)
    ):
        return _DISCARDS
    if action == "clean":
        dry = found.has("-n", "--dry-run")
        return _READS if dry else Effect("deletes untracked files", risks.DISCARDS)
    if action == "branch" and (found.has("-D") or (forced and found.has("-d", "--delete"))):
        return Effect("deletes a branch, merged or not", risks.DISCARDS)
    if (action == "update-ref" and found.has("-d")) or (action == "gc" and found.has("--prune")):
        return _PLAIN["prune"]
    if action in ("stash", "reflog") and names[:1] in (["drop"], ["clear"], ["expire"]):
        return Effect(f"deletes {action} entries", risks.DISCARDS)
    if action == "commit" and found.has("--amend", "--no-verify", "-n"):
        does = "rewrites the last commit" if found.has("--amend") else "commits, skipping the hooks"
        return Effect(does, risks.HISTORY)
    return None
