"""Which arguments of common programs are files, and whether they are read or written."""

import itertools
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

from hook_core._script.words import literal, tail, unknown
from hook_core.shell import Command, Word
from hook_core.shell._options import Arguments, split_options
from hook_core.shell._wrapper_table import GIT_VALUED, SHELLS

Use = Literal["read", "write", "move"]


class FileArgument(NamedTuple):
    word: Word
    use: Use
    seen: bool = True
    """Claude Code checks this argument too, and asks when it lies outside the project."""
    listed: bool = False
    """Only its name, its size or its entries are shown."""


@dataclass(frozen=True, slots=True)
class Program:
    use: Use = "read"
    """What happens to its operands. Here and below, names are separated by spaces."""
    valued: str = ""
    """Options whose value is no file."""
    reads: str = ""
    writes: str = ""
    first: str | None = None
    """Its first operand is a pattern or a script, unless one of these options gives that."""
    last: bool = False
    """Its last operand is written."""
    here: bool = False
    """With no operand it works on the current folder."""
    seen: bool = True
    lists: bool = False


_GREP = Program(
    valued="-e --regexp -A -B -C -m -d -D --max-count --include --exclude --exclude-dir --context "
    "--after-context --before-context --binary-files --label",
    reads="-f --file --exclude-from",
    first="-e --regexp -f --file",
)
_AWK = Program(valued="-F -v -i", reads="-f", first="-f")
_COPY = Program(valued="-S", writes="-t --target-directory", last=True)
_RG_VALUED = (
    "-g --glob --iglob -t --type -T --type-not --type-add -r --replace -M --max-columns -j "
    "--threads --max-depth --max-filesize --color --colors --sort --sortr -E --encoding --engine"
)

PROGRAMS: dict[str, Program] = {
    **dict.fromkeys("cat tac rev nl cmp comm strings base64".split(), Program()),
    **dict.fromkeys("md5sum sha1sum sha256sum sha512sum shasum cksum".split(), Program()),
    **dict.fromkeys("realpath readlink".split(), Program(lists=True)),
    **dict.fromkeys("cd pushd".split(), Program()),
    **dict.fromkeys("less more bat xxd source . zcat".split(), Program(seen=False)),
    **dict.fromkeys("fold fmt expand pr gzip xz bzip2".split(), Program(seen=False)),
    **dict.fromkeys("vi vim nvim nano emacs".split(), Program(valued="-c -u", seen=False)),
    **dict.fromkeys(("grep", "egrep", "fgrep"), _GREP),
    **dict.fromkeys(("awk", "gawk"), _AWK),
    **dict.fromkeys(("rm", "rmdir"), Program("write")),
    **dict.fromkeys(("unlink", "shred"), Program("write", "-n -s", seen=False)),
    **dict.fromkeys(("chmod", "chown", "chgrp"), Program("write", first="--reference", seen=False)),
    **dict.fromkeys(
        ("install", "ln"), Program(valued="-m -o -g", writes="-t", last=True, seen=False)
    ),
    "scp": Program(valued="-o -P -i -F -J -l", last=True, seen=False),
    "rsync": Program(valued="-e -f --rsh --filter --exclude --include", last=True, seen=False),
    "patch": Program(valued="-p -d", reads="-i --input", writes="-o --output", seen=False),
    "yq": Program(valued="-o -p -I", first="", seen=False),
    "zip": Program(valued="-P", first="", seen=False),
    "stat": Program(valued="-c --format --printf", lists=True),
    "head": Program(valued="-n -c --lines --bytes"),
    "tail": Program(valued="-n -c --lines --bytes"),
    "wc": Program(reads="--files0-from"),
    "od": Program(valued="-A -j -N -t"),
    "hexdump": Program(valued="-n -s -e", reads="-f"),
    "cut": Program(valued="-d -f -c -b --delimiter --fields"),
    "paste": Program(valued="-d"),
    "column": Program(valued="-s -o -c"),
    "uniq": Program(valued="-f -s -w", last=True),
    "sort": Program(valued="-k -t -S", reads="--files0-from --random-source", writes="-o --output"),
    "diff": Program(valued="-U -x -I --exclude --label", reads="-X --from-file --to-file"),
    "file": Program(reads="-f --files-from -m --magic-file"),
    "ls": Program(valued="-I --ignore --hide", here=True, lists=True),
    "du": Program(
        valued="-d --exclude", reads="--files0-from -X", here=True, seen=False, lists=True
    ),
    "tree": Program(valued="-L -I -P", writes="-o", here=True, lists=True),
    "rg": Program(
        valued=f"{_GREP.valued} {_RG_VALUED}",
        reads="-f --file --ignore-file",
        first="-e --regexp -f --file --files",
        here=True,
    ),
    "jq": Program(valued="--indent", reads="-f --from-file -L", first="-f --from-file"),
    "sed": Program(valued="-e --expression", reads="-f --file", first="-e --expression -f --file"),
    "touch": Program("write", "-d -t --date", reads="-r --reference"),
    "mkdir": Program("write", "-m --mode"),
    "tee": Program("write"),
    "truncate": Program("write", "-s --size", reads="-r", seen=False),
    "cp": _COPY,
    "mv": Program("move", _COPY.valued, writes=_COPY.writes, last=True),
}
_OUTPUTS = {
    "curl": ("-o", "--output", "--output-dir"),
    "wget": ("-O", "--output-document", "-P", "--directory-prefix"),
    "unzip": ("-d",),
}
_UPLOADS = ("-T", "--upload-file", "-d", "--data", "--data-binary", "-F", "--form")
_SED_WRITES = re.compile(
    r"(?:^|[;{])(?:[\d$, ]|/[^/]*+/)*+(?:s/[^/]*+/[^/]*+/[gpi\d]*+)?w +(\S++)$", re.M
)
_GIT_VALUED = {"grep": "-e -A -B -C -m", "restore": "-s --source"}
_MODE = re.compile(r"-[rwxXst]+")
_FIND_READS = re.compile(r"-[ac]?newer\w*|-samefile|-files0-from")
_FIND_WRITES = re.compile(r"-fprint[0f]?|-fls")
_HERE = literal(".")


def file_arguments(command: Command) -> Iterator[FileArgument]:
    name, arguments = command.name, command.words[1:]
    if name in PROGRAMS:
        yield from _from_table(name, PROGRAMS[name], arguments)
    elif name == "find":
        yield from _find(arguments)
    elif name == "git":
        action, *rest = split_options(arguments, GIT_VALUED).operands or [_HERE]
        yield from _git(action.text, rest)
    elif name == "tar":
        yield from _tar(arguments)
    elif name == "perl":
        found = split_options(arguments, ("-e", "-E", "-I", "-M"), attached=("-i",))
        files = found.operands[not found.has("-e", "-E") :] if found.has("-i") else []
        yield from (FileArgument(word, "move", False) for word in files)
    elif name == "dd":
        for word in (word for word in arguments if word.text.startswith(("if=", "of="))):
            yield FileArgument(tail(word, 3), "read" if word.text[0] == "i" else "write", False)
    elif name in _OUTPUTS:
        yield from _transfers(name, arguments)
    elif name in SHELLS and not command.inner:
        scripts = split_options(arguments, ("-o", "-O")).operands[:1]
        yield from (FileArgument(word, "read", False) for word in scripts)


def options_of(name: str, arguments: Sequence[Word]) -> Arguments:
    program = PROGRAMS.get(name, Program())
    valued = f"{program.valued} {program.reads} {program.writes}".split()
    if name == "jq":
        arguments = _without_jq_variables(arguments)
    elif name == "zip":  # What follows `-x` is left out of the archive.
        arguments = list(itertools.takewhile(lambda word: word.text != "-x", arguments))
    attached = ("-i",) if name == "sed" else ()
    whole = name in ("rg", "jq", "rsync")  # `rg --ignore` is not short for `--ignore-file`.
    return split_options(arguments, valued, anywhere=True, attached=attached, abbreviated=not whole)


def edits_in_place(found: Arguments) -> bool:
    return any(name in ("-i", "-I") or name.startswith("--i") for name, _ in found.options)


def _from_table(name: str, program: Program, arguments: Sequence[Word]) -> Iterator[FileArgument]:
    found = options_of(name, arguments)
    operands, use = list(found.operands), program.use
    if name == "sed" and edits_in_place(found):
        use = "move"
        operands = [word for word in operands if word.text]  # macOS wants `-i ''`.
    elif name == "patch" or (name == "install" and found.has("-d")):
        operands, use = operands[:1] if name == "patch" else operands, "write"
    elif name in ("awk", "gawk", "yq") and found.has("-i"):
        use = "move"
    if name == "sed":
        scripts = found.values("-e", "--expression") or operands[:1]
        names = (file for script in scripts for file in _SED_WRITES.findall(script.text[:4096]))
        yield from (FileArgument(literal(file), "write", False) for file in names)
    mode_given = name == "chmod" and any(_MODE.fullmatch(word.text) for word in arguments)
    if program.first is not None and not found.has(*program.first.split()) and not mode_given:
        del operands[:1]
    outputs = found.values(*program.writes.split())
    if program.last and not outputs and len(operands) > 1:
        outputs = [operands.pop()]
    if name in ("cp", "mv") and outputs:  # The destination may be a folder that they go into.
        names = (word.text.rstrip("/").rpartition("/")[2] for word in operands if word.known)
        outputs += [_joined(outputs[0], name) for name in names if name not in ("", ".", "..")]
    searches = name.endswith("grep") and found.has("-r", "-R", "--recursive")
    if not operands and (program.here or searches):
        operands = [_HERE]
    files = (word for word in operands if word.text != "-")
    yield from (FileArgument(word, use, program.seen, program.lists) for word in files)
    inputs = found.values(*program.reads.split())
    yield from (FileArgument(word, "read", program.seen) for word in inputs if word.text != "-")
    yield from (FileArgument(word, "write", program.seen) for word in outputs)
    if program.seen:  # Without quotes, a pattern or a value may turn into more words: files.
        loose = {text: None for word in arguments for text in _splitting(word)}
        counted = {text for word in operands for text in _splitting(word)}
        yield from (FileArgument(unknown(text), "read") for text in loose if text not in counted)


def _splitting(word: Word) -> list[str]:
    return [piece.text for piece in word._pieces if piece.expands and not piece.quoted]


def _git(action: str, arguments: Sequence[Word]) -> Iterator[FileArgument]:
    valued = _GIT_VALUED.get(action, "-L -S -G --contents --output").split()
    found = split_options(arguments, valued, anywhere=True)
    operands = found.operands
    if action in ("diff", "log", "show"):
        yield from (FileArgument(word, "write", False) for word in found.values("--output"))
    if action in ("diff", "blame"):
        yield from (FileArgument(word, "read") for word in (*operands, *found.values("--contents")))
    elif action == "grep":
        yield from (FileArgument(word, "read") for word in operands[not found.has("-e") :])
    elif action == "show":  # As in `git show HEAD:.env`.
        paths = (tail(w, w.text.index(":") + 1) for w in operands if re.match(r"[^:{]*:\S", w.text))
        yield from (FileArgument(word, "read", False) for word in paths)
    elif action == "checkout":
        marked = list(itertools.dropwhile(lambda word: word.text != "--", arguments))
        yield from (FileArgument(word, "write", False) for word in marked[1:])
    elif action in ("rm", "mv", "restore"):
        index_only = found.has("--cached", "--staged", "-S") and not found.has("--worktree", "-W")
        if not (index_only or found.has("-n", "--dry-run")):
            yield from (FileArgument(word, "write", False) for word in operands)


def _tar(arguments: Sequence[Word]) -> Iterator[FileArgument]:
    if arguments and arguments[0].text.isalpha():  # `tar czf` needs no dash.
        arguments = [literal(f"-{arguments[0].text}"), *arguments[1:]]
    valued = ("-f", "--file", "-C", "--directory", "--exclude", "-T", "-X")
    found = split_options(arguments, valued, anywhere=True)
    folders = found.values("-C", "--directory")
    if found.has("-x", "--extract"):
        yield from (FileArgument(word, "write", False) for word in folders)
    elif found.has("-c", "--create"):
        archives = (word for word in found.values("-f", "--file") if word.text != "-")
        yield from (FileArgument(word, "write", False) for word in archives)
        members = [_joined(folders[-1], w.text) if folders else w for w in found.operands]
        yield from (FileArgument(word, "read", False) for word in members)


def _transfers(name: str, arguments: Sequence[Word]) -> Iterator[FileArgument]:
    uploads = _UPLOADS if name == "curl" else ()
    found = split_options(arguments, (*_OUTPUTS[name], *uploads, "-X", "-H"), anywhere=True)
    outputs = found.values(*_OUTPUTS[name])
    yield from (FileArgument(word, "write", False) for word in outputs if word.text != "-")
    sent = found.values(*uploads[:2])
    for word in found.values(*uploads[2:]):
        if match := re.match(r"(?:\w+=)?@", word.text):
            sent.append(tail(word, match.end()))
    yield from (FileArgument(word, "read", False) for word in sent if word.text != "-")


def _joined(folder: Word, name: str) -> Word:
    pieces = (*folder._pieces, *literal(f"/{name}")._pieces)
    return Word(f"{folder.text}/{name}", folder.source, folder.known, _pieces=pieces)


def _without_jq_variables(arguments: Sequence[Word]) -> list[Word]:
    kept, rest = [], iter(arguments)
    for word in rest:
        if word.text in ("--arg", "--argjson"):
            next(rest, None), next(rest, None)
        else:
            kept.append(word)
    return kept


def _find(arguments: Sequence[Word]) -> Iterator[FileArgument]:
    words = list(arguments)
    while words and re.fullmatch(r"-[HLPEXdsx]|-O\d|--", words[0].text):
        del words[0]
    count = next((n for n, w in enumerate(words) if w.text.startswith(("-", "(", "!"))), len(words))
    roots = words[:count] or [_HERE]
    yield from (FileArgument(word, "read", listed=True) for word in roots)
    if any(word.text == "-delete" for word in words):
        yield from (FileArgument(word, "write", False) for word in roots)
    for option, value in itertools.pairwise(words):
        if _FIND_READS.fullmatch(option.text) and not option.text.endswith("t"):
            yield FileArgument(value, "read")
        elif _FIND_WRITES.fullmatch(option.text):
            yield FileArgument(value, "write")
