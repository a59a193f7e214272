"""git."""

import fnmatch
import glob
from collections.abc import Iterable, Iterator, Mapping, Sequence

from hook_core._patterns import regex
from hook_core._script.model import Word
from hook_core._script.words import literal, pieces, tail
from hook_core.programs._effects import Effect, File
from hook_core.programs._files import transferred
from hook_core.programs._inner import requoted, words_from
from hook_core.programs._options import Invocation
from hook_core.programs._rows import EVERY, Branches, Inner, Row, ShellText, Switch, When, Wraps

_LOOKS_LIKE_A_PATH = regex(r"\.|.*(?:\.[a-z]{1,5}|/)")
"""`.`, `src/` and `a.py`, but not `release/1.2`."""
_REVISION_AND_PATH = regex(r"[^:{]*:(?=\S)")
"""The start of `HEAD:.env`."""
_NAMES_A_SECRET = regex(r"(?i)token|password|secret|extraheader")
_TURNS_HOOKS_OFF = regex(
    r"(?:HUSKY|LEFTHOOK)=(?:0|false)"
    r"|(?:HUSKY_SKIP_HOOKS|OVERCOMMIT_DISABLE|SKIP_SIMPLE_GIT_HOOKS)=(?:1|true)"
    r"|(?:SKIP|LEFTHOOK_EXCLUDE)=.+|GIT_CONFIG_\w+=.*(?i:core\.hookspath).*"
)
"""The variables with which husky, lefthook, pre-commit and their like stand aside."""
_NO_FOLDER_OF_HOOKS = regex(r"(?i)core\.hookspath=(?!.*(?:hook|husky))")
"""`core.hooksPath=/dev/null`, but not `core.hooksPath=.githooks`."""
_ONLY_NAMES = ("--stat", "--name-only", "--name-status", "--no-patch", "-s")
_MOST_REFSPECS = 20
_BLANK = "\0"
"""Stands for a variable or a substitution within a word."""
_CONFIG_SCOPES = ("--global", "--system", "--local", "--show-origin")


def _alias(found: Invocation) -> Iterator[Inner]:
    """What `git -c alias.p=push p` runs."""
    if not found.operands:
        return
    rest = map(requoted, words_from(found.operands[0], found)[1:])
    for setting in found.values("-c"):
        key, _, value = setting.text.partition("=")
        if key.lower() != f"alias.{found.texts[0].lower()}":
            continue
        if value.startswith("!"):
            yield ShellText("git", [tail(setting, len(key) + 2), *rest])
        else:
            yield ShellText("git", [literal("git"), tail(setting, len(key) + 1), *rest])


def _shown_files(found: Invocation) -> Iterator[File]:
    for word in found.operands:
        if match := _REVISION_AND_PATH.match(word.text):
            yield File(tail(word, match.end()), "read", implied=True)
    if found.action == ("show",) and not found.has(*_ONLY_NAMES):
        yield from (File(word, "read", implied=True) for word in _paths(found))


def _patched_files(found: Invocation) -> Iterator[File]:
    """`git log -p PATH` prints all that the file ever held."""
    if found.has("--patch"):
        yield from (File(word, "read", implied=True) for word in _paths(found))


def _stashed_files(found: Invocation) -> Iterator[File]:
    """`git stash push PATH` puts the file back as it was, or takes it away."""
    yield from (File(word, "write", implied=True) for word in found.operands)


def _paths(found: Invocation) -> Sequence[Word]:
    """The operands that are paths and not revisions, by their place or else by their looks."""
    if found.dashes is not None:
        return found.operands[found.dashes :]
    return [word for word in found.operands if _LOOKS_LIKE_A_PATH.fullmatch(word.text)]


def _checked_out_files(found: Invocation) -> Iterator[File]:
    if found.dashes is not None:
        yield from (File(word, "write") for word in found.operands[found.dashes :])


def _checks_out_paths(found: Invocation) -> bool:
    """`git checkout REVISION PATH`, or a lone name that is more like a file's than a branch's."""
    if found.dashes is not None:
        return True
    if found.has("-b", "-B", "--track", "--orphan"):
        return False
    return len(found.operands) > 1 or any(map(_LOOKS_LIKE_A_PATH.fullmatch, found.texts))


def _touches_only_the_index(found: Invocation) -> bool:
    return found.has("--staged", "--cached") and not found.has("--worktree")


def _only_lists(found: Invocation) -> bool:
    """`git branch` and `git tag` create what they name, unless they are told to list."""
    changes = found.has("-d", "-m", "-c", "-u", "--unset-upstream", "--edit-description")
    lists = found.has("--list", "--contains", "--merged", "--no-merged", "--points-at")
    return not changes and (lists or not found.operands)


def _has_no_options(found: Invocation) -> bool:
    return all(option.position == 0 for option in found.options)


def _is_forced(found: Invocation) -> bool:
    return found.has("--force")


def _hooks_off(found: Invocation, variables: Mapping[str, str]) -> Iterator[str]:
    settings = found.values_of_role("code")
    elsewhere = any(_NO_FOLDER_OF_HOOKS.match(word.text) for word in settings)
    assigned = (f"{name}={value[:200]}" for name, value in variables.items())
    if elsewhere or any(map(_TURNS_HOOKS_OFF.fullmatch, assigned)):
        yield "--no-verify"


def _push_flags(found: Invocation, variables: Mapping[str, str]) -> Iterator[str]:
    yield from _hooks_off(found, variables)
    if any(name.startswith("+") for name in found.texts):
        yield "--force"
    if any(name.startswith(":") and name != ":" for name in found.texts):
        yield "--delete"


def _pushed_branches(found: Invocation, current: Branches) -> Iterator[list[str]]:
    """The remote, with each branch there that the push changes."""
    if found.has("-h", "--help"):
        return
    remote, *refspecs = found.operands[:_MOST_REFSPECS] or [literal("origin")]
    names = [name for refspec in refspecs for name in _destinations(refspec, current)]
    if found.has("--all", "--mirror"):
        names.append(EVERY)
    elif not refspecs and not found.has("--tags"):
        names += current()
    yield from ([remote.text if remote.known else EVERY, name] for name in names)


def _destinations(refspec: Word, current: Branches) -> Iterable[str]:
    """The branches that one refspec pushes to."""
    text = "".join(_BLANK if piece.expands else piece.text for piece in pieces(refspec))
    target = text.removeprefix("+").rpartition(":")[2]
    name = target.removeprefix("refs/").removeprefix("heads/")
    if name in ("HEAD", "@"):
        return current()
    if name in ("*", ""):  # A lone `:` pushes every branch that the remote has too.
        return [EVERY]
    if _BLANK not in name:
        return [name]
    # `$BRANCH` all but always stands for the current one, while `v$VERSION` cannot be `main`.
    pattern = glob.escape(name).replace(_BLANK, "*")
    return [branch for branch in current() if fnmatch.fnmatchcase(branch, pattern)]


def _switch(found: Invocation) -> Switch | None:
    if found.action == ("checkout",) and _checks_out_paths(found):
        return None
    if not found.operands or not found.operands[0].known or found.has("--detach"):
        return Switch()
    name = found.texts[0]
    if found.has("-b", "-B", "-c", "-C", "--orphan"):
        return Switch(name)
    if found.has("--track"):  # `-t origin/main` makes `main`.
        return Switch(name.partition("/")[2])
    return Switch(name, may_be_a_path=found.action == ("checkout",))


def _renaming(found: Invocation) -> Switch | None:
    """With one name, `git branch -m` renames the current branch."""
    if not found.has("--move") or len(found.operands) != 1:
        return None
    return Switch(found.texts[0]) if found.operands[0].known else Switch()


def _prints_settings(found: Invocation) -> bool:
    own = (option.name for option in found.options if option.position)
    one_key = len(found.texts) == 1 and "." in found.texts[0]
    asks_for_one = one_key and all(name in _CONFIG_SCOPES for name in own)
    return asks_for_one or found.has("--get", "--get-all") or found.texts[:1] == ["get"]


def _prints_secret_settings(found: Invocation) -> bool:
    if found.has("--list", "--get-regexp") or found.texts == ["list"]:
        return True
    return _prints_settings(found) and any(map(_NAMES_A_SECRET.search, found.texts))


_READS = "reads the repository's state or history"
_DOWNLOADS = "downloads from a remote repository"
_DISCARDS = "discards uncommitted changes"
_SETS = "changes git's settings, which can name programs to run"
_PRUNES = "deletes commits that no branch holds"
_REARRANGES = "rearranges the checkout"
_MAKES_A_REF = "creates or changes a branch or a tag"
_SWITCHES = "switches branch or checks out files"
_BRINGS = "brings changes into the branch"

_CHANGES_TREE = Effect.MOVES_BRANCH | Effect.WRITES
_PUSHES = Effect.PUSHES | Effect.SHARES
_MERGES = _CHANGES_TREE | Effect.COMMITS | Effect.MERGES
_READER_DOES_MORE = (
    r"--(?:op.*|ext-?d?i?f?f?|textc.*|filters|no-index|exec.*|help|show-sig.*|file"
    r"|exclude-(?:from|per.*)|ignore-revs-file|resolve-git-dir|pathspec-from-file|ou(?!tput$).*)"
    r"|-[OfX]"
)
"""Options with which a reading action runs a program, or reads or writes other files."""
_HISTORY_VALUED = "-n -G -L -S --grep --author --since --until"
_HOOKS = "--no-verify"

_RUNS_GPG = When(Effect.UNKNOWN, argument=r".*(?:%G|signature).*", example="--format=%G?")
_FORCED = When(Effect.DISCARDS, _DISCARDS, option="--force --discard-changes")
_LISTS = When(Effect.NONE, _READS, test=_only_lists, example="--list")
_ABORTS = When(_CHANGES_TREE, "abandons a merge that is under way", option="--abort --quit")

# fmt: off
_READING = (
    Row("status shortlog describe rev-parse rev-list merge-base ls-files for-each-ref "
        "ls-tree check-ignore check-attr show-ref show-branch name-rev count-objects cherry "
        "diff-tree diff-index range-diff whatchanged version var",
        does=_READS, writes="--output", obscure=_READER_DOES_MORE, forms=[_RUNS_GPG]),
    Row("log", does=_READS, valued=_HISTORY_VALUED, writes="--output", files=_patched_files,
        flags="--all --oneline -p|-u|--patch", obscure=_READER_DOES_MORE, forms=[_RUNS_GPG],
        example="-p -- a"),
    Row("cat-file", does=_READS, writes="--output", files=_shown_files, obscure=_READER_DOES_MORE,
        forms=[_RUNS_GPG], example="-p HEAD:a"),
    Row("show", does=_READS, valued=_HISTORY_VALUED, writes="--output", files=_shown_files,
        obscure=_READER_DOES_MORE, forms=[_RUNS_GPG], example="HEAD:a"),
    Row("diff", does=_READS, use="read", valued="-G -L -S", writes="--output",
        flags="--cached|--staged", obscure=_READER_DOES_MORE, forms=[_RUNS_GPG], example="a"),
    Row("blame", does=_READS, use="read", valued="-L", reads="--contents -S",
        obscure=f"{_READER_DOES_MORE}|--contents|-S", forms=[_RUNS_GPG], example="a"),
    Row("grep", does=_READS, use="read", first="-e", valued="-e -A -B -C -m", attached="-O",
        obscure=_READER_DOES_MORE, forms=[_RUNS_GPG], example="x a"),
)

_COMMITTING = (
    Row("init", Effect.RECORDS, "creates a repository"),
    Row("add|stage", Effect.RECORDS, "stages changes", verb="stages",
        flags="-A|--all -f|--force -u|--update"),
    Row("commit", Effect.COMMITS, "makes a commit", implies=_hooks_off,
        flags="-n|--no-verify -a|--all --amend --dry-run --no-edit --allow-empty", attached="-u -S",
        valued="-m|--message -F|--file -C|--reuse-message -c --author --date --fixup --squash",
        forms=[
            When(Effect.NONE, _READS, option="--dry-run"),
            When(Effect.COMMITS | Effect.MOVES_BRANCH, "rewrites the last commit",
                 option="--amend"),
            When(Effect.COMMITS | Effect.SKIPS_HOOKS, "commits, skipping the hooks", option=_HOOKS),
        ]),
    Row("rm", Effect.DELETES, "deletes tracked files", use="delete", example="a",
        flags="-f|--force -n|--dry-run --cached",
        forms=[
            When(Effect.RECORDS, "stages changes", option="--cached -n", touches_files=False),
            When(Effect.DISCARDS, _DISCARDS, option="--force"),
        ]),
    Row("mv", Effect.MOVES_BRANCH, _REARRANGES, files=lambda found: transferred(found, "move"),
        example="a b"),
    Row("apply", _CHANGES_TREE, _BRINGS, forms=[
        When(Effect.RECORDS, "stages changes", option="--cached"),
        When(_CHANGES_TREE, _BRINGS, option="--apply"),
        When(Effect.NONE, _READS, option="--check --stat --numstat"),
    ]),
)

_BRANCHING = (
    Row("branch", Effect.MOVES_BRANCH, _MAKES_A_REF, switches=_renaming, example="-m a b",
        flags="-d|--delete -f|--force -l|--list -m|-M|--move -c|-C|--copy -a|--all --contains "
        "--merged --no-merged --unset-upstream --edit-description",
        valued="-u|--set-upstream-to --sort --format --points-at", compound=[("-D", "-d -f")],
        forms=[
            When(Effect.DISCARDS, "deletes a branch, merged or not", option="--delete",
                 test=_is_forced, example="-D a"),
            _LISTS,
            When(Effect.RECORDS, "creates a branch", test=_has_no_options, example="a"),
        ]),
    Row("tag", Effect.MOVES_BRANCH, _MAKES_A_REF, flags="-d|--delete -f|--force -l|--list",
        valued="-m|--message -F|--file --sort --format --points-at", example="v1",
        forms=[When(Effect.DELETES, "deletes a tag", option="--delete"), _LISTS]),
    Row("checkout", _CHANGES_TREE, _SWITCHES, files=_checked_out_files, example="main",
        flags="-f|--force -t|--track --orphan --ours --theirs", switches=_switch,
        forms=[
            _FORCED,
            When(Effect.DISCARDS, _DISCARDS, test=_checks_out_paths, example="-- a"),
            When(Effect.RECORDS | Effect.WRITES, "creates a branch", option="-b", example="-b a"),
        ]),
    Row("switch", _CHANGES_TREE, _SWITCHES, flags="-f|--force --discard-changes -c|--create",
        switches=_switch, example="main",
        forms=[
            _FORCED,
            When(Effect.RECORDS | Effect.WRITES, "creates a branch", option="-c", example="-c a"),
        ]),
    Row("restore", Effect.DISCARDS, _DISCARDS, use="write", valued="-s|--source", example="a",
        flags="-S|--staged -W|--worktree",
        forms=[When(Effect.MOVES_BRANCH, "unstages changes", test=_touches_only_the_index,
                    touches_files=False, example="--staged a")]),
    Row("reset", Effect.MOVES_BRANCH, "unstages changes or moves the branch",
        flags="--hard --soft --mixed --merge --keep",
        forms=[
            When(Effect.DISCARDS, _DISCARDS, option="--hard"),
            When(_CHANGES_TREE, "moves the branch and its files", option="--merge --keep"),
        ]),
    Row("clean", Effect.DISCARDS, "deletes untracked files", flags="-f|--force -n|--dry-run",
        valued="-e|--exclude", use="delete", example="-f a",
        forms=[When(Effect.NONE, _READS, option="--dry-run", touches_files=False)]),
    Row("merge", _MERGES, _BRINGS, flags=f"{_HOOKS} --abort", valued="-m -F -s -X",
        implies=_hooks_off, forms=[_ABORTS]),
    Row("cherry-pick am", _MERGES, _BRINGS, valued="-m -X", forms=[_ABORTS]),
    Row("revert", _CHANGES_TREE | Effect.COMMITS, _BRINGS, valued="-m", forms=[_ABORTS]),
    Row("rebase", _MERGES, "rewrites the branch's commits", flags=f"{_HOOKS} --abort",
        valued="--onto -s -X", script="-x|--exec", example="-x tool main",
        forms=[_ABORTS, When(_MERGES | Effect.RUNS_CODE, "rewrites the branch's commits",
                             option="--exec", example="-x ls")]),
    Row("stash", _CHANGES_TREE, "sets uncommitted changes aside", valued="-m|--message", actions=[
        Row("push", _CHANGES_TREE, "sets uncommitted changes aside", files=_stashed_files),
        Row("save", _CHANGES_TREE, "sets uncommitted changes aside"),
        Row("pop apply branch", _CHANGES_TREE, "brings back changes that were set aside"),
        Row("list show", does=_READS, writes="--output", obscure=_READER_DOES_MORE),
        Row("drop clear", Effect.DISCARDS, "deletes stash entries"),
    ]),
    Row("worktree", actions=[
        Row("list", does=_READS),
        Row("add lock unlock move prune repair", Effect.MOVES_BRANCH, _REARRANGES, valued="-b -B"),
        Row("remove", Effect.MOVES_BRANCH, _REARRANGES, flags="-f|--force", forms=[_FORCED]),
    ]),
    Row("submodule", does=_READS, actions=[
        Row("status summary", does=_READS),
        Row("add init update sync", _CHANGES_TREE | Effect.NETWORK, _REARRANGES),
        Row("deinit", Effect.DISCARDS, _DISCARDS),
        Row("foreach", wraps=Wraps("joined"), example="--recursive tool"),
    ]),
    Row("bisect", actions=[
        Row("start good bad new old skip reset", _CHANGES_TREE, _REARRANGES),
        Row("log", does=_READS),
        Row("run", wraps=Wraps(), example="tool"),
    ]),
    Row("sparse-checkout read-tree checkout-index", Effect.DISCARDS, _DISCARDS),
)

_HISTORY = (
    Row("reflog", does=_READS, valued="-n", obscure=_READER_DOES_MORE, actions=[
        Row("show list exists", does=_READS),
        Row("expire delete drop", Effect.DISCARDS, "deletes reflog entries"),
    ]),
    Row("prune", Effect.DISCARDS, _PRUNES),
    Row("gc", Effect.RECORDS, "tidies the repository", flags="--prune",
        forms=[When(Effect.DISCARDS, _PRUNES, option="--prune")]),
    Row("update-ref symbolic-ref replace", Effect.MOVES_BRANCH, _MAKES_A_REF, flags="-d|--delete",
        forms=[When(Effect.DISCARDS, _PRUNES, option="-d")]),
    Row("filter-branch filter-repo", Effect.DISCARDS, "rewrites the repository's whole history",
        script="--env-filter --tree-filter --index-filter --parent-filter --msg-filter "
        "--commit-filter", example="--tree-filter tool"),
    Row("difftool mergetool", Effect.RUNS_CODE, "starts another program on the changes",
        script="-x|--extcmd", example="-x tool"),
    Row("config", Effect.RUNS_CODE, _SETS, example="a.b c",
        flags="-l|--list --get --get-all --get-regexp --global --system --local",
        forms=[
            When(Effect.READS_SECRETS, "prints git's settings", test=_prints_secret_settings,
                 example="--list"),
            When(Effect.NONE, "prints git's settings", test=_prints_settings, example="user.name"),
            When(Effect.SYSTEM, "changes git's settings for every repository",
                 option="--global --system", example="--global a.b c"),
        ]),
)

_REMOTES = (
    Row("fetch ls-remote", Effect.NETWORK, _DOWNLOADS, script="--upload-pack",
        flags="-p|--prune -f|--force", valued="--depth -j"),
    Row("clone", Effect.NETWORK | Effect.WRITES, _DOWNLOADS, script="-u|--upload-pack",
        valued="-b|--branch --depth -o", code="-c|--config"),
    Row("pull", Effect.NETWORK | _CHANGES_TREE, "downloads commits and merges them into the branch",
        script="--upload-pack", valued="-s -X --depth"),
    Row("push", _PUSHES, "pushes commits{to}", implies=_push_flags, restates=_pushed_branches,
        flags="-f|--force -d|--delete -n|--dry-run -u|--set-upstream --force-with-lease "
        f"--force-if-includes --mirror --prune --all|--branches --tags --follow-tags {_HOOKS}",
        valued="-o|--push-option --repo", script="--receive-pack|--exec",
        forms=[
            When(Effect.LOOKS_UP, "tries a push{to} without changing anything", option="--dry-run"),
            When(Effect.REWRITES | _PUSHES, "force-pushes{to}",
                 option="--force --force-with-lease --mirror", example="origin +main"),
            When(Effect.REWRITES, "deletes a branch or a tag on the remote",
                 option="--delete --prune", example="origin :old"),
            When(_PUSHES | Effect.SKIPS_HOOKS, "pushes commits{to}, skipping the hooks",
                 option=_HOOKS),
        ]),
    Row("remote", does=_READS, actions=[
        Row("get-url", does=_READS),
        Row("show update prune", Effect.NETWORK, _DOWNLOADS),
        Row("add set-url set-head set-branches rename remove|rm", Effect.RUNS_CODE, _SETS),
    ]),
)
# fmt: on

ROWS = (
    Row(
        "git",
        folder="-C",
        valued="--git-dir --work-tree --namespace --attr-source",
        code="-c --config-env",
        obscure="--exec-path",
        keeps_options=True,
        abbreviates=True,
        stops=True,
        also_runs=_alias,
        actions=(*_READING, *_COMMITTING, *_BRANCHING, *_HISTORY, *_REMOTES),
        example="-c alias.a='!tool' a",
    ),
)
