"""What a command that is not a check does to files."""

import re
from typing import Literal, NamedTuple

from done_gate._paths import language
from done_gate._probes.recognise import Argv

READERS = frozenset(
    """ls cat grep egrep rg ag head tail wc echo printf pwd cd pushd popd which type file stat diff
    cmp sort uniq cut tr jq yq tree du df date sleep true false test [ [[ : export set unset read
    basename dirname realpath readlink ps lsof pgrep whoami id uname printenv column nl less more
    xxd od strings comm mkdir chmod kill pkill wait open exit command fd bat find sed awk tee
    xargs sha256sum shasum md5sum seq source . gh""".split()
)
GIT_READERS = frozenset(
    """status log diff show branch add fetch remote rev-parse ls-files ls-tree blame tag config grep
    describe cat-file merge-base rev-list reflog worktree for-each-ref ls-remote shortlog
    check-ignore commit push""".split()
)
_FORMATTERS = re.compile(
    r"(?:black|isort|autopep8|yapf|prettier|gofmt|gofumpt|goimports|rustfmt|clang-format|shfmt"
    r"|dprint|swiftformat|php-cs-fixer|pint|oxfmt)\b"
    r"|(?!git )\S+ (?:(?:run|-\S+|\+\S+) )*(?:fmt|format|prettier|spotless|mod tidy)"
)
_WRITES_A_FILE = re.compile(
    r"""write_text\(|write_bytes\(|writeFile|open\([^\n]*,\s*(?:mode=)?['"][wa]|File\.write"""
)
_FILE_NAME = re.compile(r"""['"]([\w./@-]+\.[A-Za-z]\w{0,5})['"]""")
_IN_PLACE = re.compile(r"-[A-Za-z0]{0,4}i|--in-place")
_BACKUP = re.compile(r"-[A-Za-z0]{0,4}i(\.\w+)")
_SUBSTITUTION = re.compile(r"\d*s([/|#@])((?:\\.|(?!\1)[^\\])+)\1((?:\\.|(?!\1)[^\\])*)\1g?")

Verb = Literal["edit", "create", "remove", "copy", "move", "restore", "stash", "pop", "merge"]


class Effect(NamedTuple):
    verb: Verb
    paths: tuple[str, ...] = ()
    """For `copy` and `move`, the source and the target. Empty when they are not named."""
    text: str | None = None
    """The new content, when the line holds it."""
    swap: tuple[str, ...] = ()
    """The old text and the new, of an edit that is one plain substitution."""


def is_formatter(argv: Argv) -> bool:
    return bool(_FORMATTERS.match(" ".join(argv[:6])))


def git_words(argv: Argv) -> Argv:
    """The subcommand of `git` and its arguments."""
    index = 1
    while index < len(argv) and argv[index].startswith("-"):
        index += 2 if argv[index] in ("-C", "-c") else 1
    return argv[index:] or ("status",)


def effects_of(argv: Argv, script: str) -> list[Effect]:
    """The writes that an unwrapped command is known to make. `script` is its heredoc."""
    name, rest = argv[0], argv[1:]
    if name == "git":
        return _git(git_words(argv))
    files = _operands(rest)
    if name in ("sed", "gsed", "perl", "ruby") and any(map(_IN_PLACE.match, rest)):
        return _in_place(rest)
    if name in ("rm", "unlink", "trash") and files:
        return [Effect("remove", files)]
    if name in ("cp", "mv") and len(files) > 1:
        return _transfers("copy" if name == "cp" else "move", files)
    if name == "tee" and files:
        return [Effect("edit", files)]
    if name == "patch" and "--dry-run" not in rest:
        return [Effect("edit")]
    if name in ("python", "node", "ruby", "bun") and (rest[:1] in ((), ("-",), ("-c",), ("-e",))):
        source = f"{script}\n{' '.join(rest)}"
        named = tuple(dict.fromkeys(_FILE_NAME.findall(source)))
        code = tuple(path for path in named if language(path))
        # Where it names other files too, it may only read or mention the code.
        written = named if len(code) in (0, len(named)) else ()
        return [Effect("edit", written)] if _WRITES_A_FILE.search(source) else []
    return []


def _operands(words: Argv) -> Argv:
    return tuple(word for word in words if word and not word.startswith("-"))


def _transfers(verb: Verb, files: Argv) -> list[Effect]:
    *sources, target = files
    into = len(sources) > 1 or target.endswith(("/", "."))
    return [
        Effect(verb, (source, f"{target}/{source.rpartition('/')[2]}" if into else target))
        for source in sources
    ]


def _in_place(words: Argv) -> list[Effect]:
    files = _edited_in_place(words)
    suffix = next((match[1] for word in words if (match := _BACKUP.fullmatch(word))), "")
    swaps = [match for word in words if (match := _SUBSTITUTION.fullmatch(word))]
    swap = tuple(part.replace("\\", "") for part in swaps[0].groups()[1:]) if swaps else ()
    backups = [Effect("copy", (file, file + suffix)) for file in files if suffix]
    return [*backups, Effect("edit", files, swap=swap if len(swaps) == 1 else ())]


def _edited_in_place(words: Argv) -> Argv:
    scripts = {i + 1 for i, word in enumerate(words) if re.fullmatch(r"-\w*e|--expression", word)}
    files = _operands(tuple(word for i, word in enumerate(words) if i not in scripts))
    return tuple(file for file in (files if scripts else files[1:]) if file != "{}")


def _git(words: Argv) -> list[Effect]:
    verb, rest = words[0], words[1:]
    files = _operands(rest[rest.index("--") :] if "--" in rest else rest)
    if verb == "stash":
        how = files[0] if files and rest[0] == files[0] else "push"
        verbs: dict[str, Verb] = {"push": "stash", "save": "stash", "pop": "pop", "apply": "pop"}
        return [Effect(verbs[how])] if how in verbs else []
    if verb == "reset" and "--hard" in rest:
        return [Effect("restore", (".",))]
    if verb == "restore" and ("--staged" not in rest or "--worktree" in rest):
        return [Effect("restore", files)]
    if verb == "checkout" and not {"-b", "-B", "--ours", "--theirs"} & set(rest):
        older = "--" in rest[1:] and rest[0] != "HEAD" and not rest[0].startswith("-")
        return [Effect("edit" if older else "restore", files)]
    if verb in ("merge", "rebase", "cherry-pick", "revert", "am") and "--abort" not in rest:
        return [Effect("merge")]
    if verb == "apply" and not {"--check", "--cached", "--stat"} & set(rest):
        return [Effect("edit")]
    if verb == "rm" and "--cached" not in rest:
        return [Effect("remove", files)]
    return _transfers("move", files) if verb == "mv" and len(files) > 1 else []
