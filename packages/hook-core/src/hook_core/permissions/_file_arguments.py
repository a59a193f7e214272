"""Which arguments of common programs are files, and whether they are read or written."""

import itertools
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

from hook_core.shell import Command, Word
from hook_core.shell._options import Arguments, split_options
from hook_core.shell._words import literal, tail
from hook_core.shell._wrapper_table import GIT_VALUED, SHELLS

Use = Literal["read", "write", "move"]


class FileArgument(NamedTuple):
    word: Word
    use: Use
    seen: bool = True
    """Claude Code checks this argument too, and asks when it lies outside the project."""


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


_GREP = Program(
    valued="-e --regexp -A -B -C -m -d -D --max-count --include --exclude --exclude-dir --context",
    reads="-f --file --exclude-from",
    first="-e --regexp -f --file",
)
_AWK = Program(valued="-F -v", reads="-f", first="-f")
_COPY = Program(valued="-S", writes="-t --target-directory", last=True)
_UNSEEN_COPY = Program(valued="-m -o -g -e -P -i", writes="-t", last=True, seen=False)

PROGRAMS: dict[str, Program] = {
    **dict.fromkeys("cat tac rev nl cmp comm stat strings base64 realpath".split(), Program()),
    **dict.fromkeys("md5sum sha1sum sha256sum sha512sum shasum cksum readlink".split(), Program()),
    **dict.fromkeys("cd pushd".split(), Program()),
    **dict.fromkeys("less more bat xxd source . zcat".split(), Program(seen=False)),
    **dict.fromkeys(("grep", "egrep", "fgrep"), _GREP),
    **dict.fromkeys(("awk", "gawk"), _AWK),
    **dict.fromkeys(("rm", "rmdir"), Program("write")),
    **dict.fromkeys(("unlink", "shred"), Program("write", "-n -s", seen=False)),
    **dict.fromkeys(("chmod", "chown", "chgrp"), Program("write", first="--reference", seen=False)),
    **dict.fromkeys(("install", "rsync", "scp", "ln"), _UNSEEN_COPY),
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
    "ls": Program(valued="-I --ignore", here=True),
    "du": Program(valued="-d --exclude", reads="--files0-from -X", here=True, seen=False),
    "tree": Program(valued="-L -I -P", writes="-o", here=True),
    "rg": Program(
        valued=f"{_GREP.valued} -g --glob --iglob -t --type -T -r --replace -M -j --max-depth",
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
_DOWNLOADS = {"curl": ("-o", "--output"), "wget": ("-O", "--output-document")}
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
        if action.text in ("diff", "blame"):
            found = split_options(rest, ("-L", "-S", "-G", "--contents"), anywhere=True)
            files = [*found.operands, *found.values("--contents")]
            yield from (FileArgument(word, "read") for word in files)
    elif name == "dd":
        for word in (word for word in arguments if word.text.startswith(("if=", "of="))):
            yield FileArgument(tail(word, 3), "read" if word.text[0] == "i" else "write", False)
    elif name in _DOWNLOADS:
        outputs = split_options(arguments, _DOWNLOADS[name], anywhere=True).values(
            *_DOWNLOADS[name]
        )
        yield from (FileArgument(word, "write", False) for word in outputs if word.text != "-")
    elif name in SHELLS and not command.inner:
        scripts = split_options(arguments, ("-o", "-O")).operands[:1]
        yield from (FileArgument(word, "read", False) for word in scripts)


def options_of(name: str, arguments: Sequence[Word]) -> Arguments:
    program = PROGRAMS.get(name, Program())
    valued = f"{program.valued} {program.reads} {program.writes}".split()
    if name == "jq":
        arguments = _without_jq_variables(arguments)
    attached = ("-i",) if name == "sed" else ()
    return split_options(arguments, valued, anywhere=True, attached=attached, abbreviated=True)


def edits_in_place(found: Arguments) -> bool:
    return any(name in ("-i", "-I") or name.startswith("--i") for name, _ in found.options)


def _from_table(name: str, program: Program, arguments: Sequence[Word]) -> Iterator[FileArgument]:
    found = options_of(name, arguments)
    operands, use = list(found.operands), program.use
    if name == "sed" and edits_in_place(found):
        use = "move"
        operands = [word for word in operands if word.text]  # macOS wants `-i ''`.
    if program.first is not None and not found.has(*program.first.split()):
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
    yield from (FileArgument(word, use, program.seen) for word in operands if word.text != "-")
    inputs = found.values(*program.reads.split())
    yield from (FileArgument(word, "read", program.seen) for word in inputs if word.text != "-")
    yield from (FileArgument(word, "write", program.seen) for word in outputs)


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
    yield from (FileArgument(word, "read") for word in words[:count] or [_HERE])
    for option, value in itertools.pairwise(words):
        if _FIND_READS.fullmatch(option.text) and not option.text.endswith("t"):
            yield FileArgument(value, "read")
        elif _FIND_WRITES.fullmatch(option.text):
            yield FileArgument(value, "write")
