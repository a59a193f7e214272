"""Programs that list, find, make, copy, pack and delete files."""

import itertools
from collections.abc import Iterator, Sequence

from hook_core._patterns import regex
from hook_core._script.model import Word
from hook_core._script.words import joined, literal, tail
from hook_core.programs._effects import Effect, File
from hook_core.programs._files import HERE, transferred
from hook_core.programs._inner import after_markers
from hook_core.programs._options import Invocation
from hook_core.programs._rows import Row, When

_FIND_OWN_OPTION = regex(r"-[HLPEXdsx]|-O\d|--")
_FIND_READS = regex(r"-[ac]?newer(?:\w*[^t\W])?|-samefile|-files0-from")
"""`-newer a` and `-newermm a`, but not `-newermt`, which takes a date."""
_FIND_WRITES = regex(r"-fprint[0f]?|-fls")
_MODE_LIKE_AN_OPTION = regex(r"-[rwxXst]+")
_ONTO_A_DISK = r"of=/dev/(?!null|zero|std|fd/|tty|shm/).+"
_PACKS = "packs or unpacks an archive, which can overwrite files"
_LISTS = "lists an archive"


def _find_files(found: Invocation) -> Iterator[File]:
    words = list(itertools.dropwhile(lambda w: _FIND_OWN_OPTION.fullmatch(w.text), found.arguments))
    roots = list(itertools.takewhile(lambda w: not w.text.startswith(("-", "(", "!")), words))
    yield from (File(root, "list") for root in roots or [HERE])
    if any(word.text == "-delete" for word in words):
        yield from (File(root, "delete", implied=True) for root in roots or [HERE])
    for option, value in itertools.pairwise(words):
        if _FIND_READS.fullmatch(option.text):
            yield File(value, "read")
        elif _FIND_WRITES.fullmatch(option.text):
            yield File(value, "write")


def _chmod_files(found: Invocation) -> Iterator[File]:
    """The mode is the first operand, unless it looks like an option, as `-x` does."""
    like_an_option = any(_MODE_LIKE_AN_OPTION.fullmatch(word.text) for word in found.arguments)
    mode_is_given = like_an_option or found.has("--reference")
    yield from (File(word, "mode") for word in found.operands[0 if mode_is_given else 1 :])


def _install_files(found: Invocation) -> Iterator[File]:
    if found.has("--directory"):
        yield from (File(word, "create") for word in found.operands)
    else:
        yield from transferred(found, "read")


def _dd_files(found: Invocation) -> Iterator[File]:
    for word in found.operands:
        if word.text.startswith("if="):
            yield File(tail(word, 3), "read")
        elif word.text.startswith("of="):
            yield File(tail(word, 3), "write")


def _dashed(words: Sequence[Word]) -> Sequence[Word]:
    """`tar czf a.tgz` needs no dash, and its letters take their values from the words after."""
    if not words or not words[0].text.isalpha():
        return words
    plain: list[Word] = []
    rest = iter(words[1:])
    for letter in words[0].text[:200]:
        plain.append(literal(f"-{letter}"))
        if letter in "fCTXI":
            plain.append(next(rest, literal("")))
    return [*plain, *rest]


def _tar_files(found: Invocation) -> Iterator[File]:
    folders = found.values("--directory")
    if found.has("--extract"):
        yield from (File(word, "write") for word in folders)
    elif found.has("--create"):
        yield from (File(word, "write") for word in found.values("--file"))
        for member in found.operands:
            yield File(joined(folders[-1], member.text) if folders else member, "read")


def _without_exclusions(words: Sequence[Word]) -> list[Word]:
    """What follows zip's `-x` is left out of the archive."""
    return list(itertools.takewhile(lambda word: word.text != "-x", words))


def _first_is_written(found: Invocation) -> Iterator[File]:
    yield from (File(word, "write") for word in found.operands[:1])


_TRANSFER = "-S|--suffix -t|--target-directory"

# fmt: off
ROWS = (
    Row("ls|gls eza exa", use="list", verb="lists", here=True, valued="-I|--ignore --hide",
        abbreviates=True, example="-la src"),
    Row("du", use="list", verb="lists", here=True, valued="-d|--max-depth --exclude",
        reads="--files0-from -X", abbreviates=True, example="-sh src"),
    Row("tree", use="list", verb="lists", here=True, valued="-L -I -P", writes="-o",
        obscure="-R|-H", example="-L 2 src"),
    Row("stat|gstat", use="list", valued="-c|--format --printf", abbreviates=True, example="a"),
    Row("realpath readlink|greadlink", use="list", example="a"),
    Row("file", use="read", reads="-f|--files-from -m|--magic-file", abbreviates=True,
        obscure="-C|--co.*|-z|-Z|--u.*", example="a"),
    Row("find|gfind", verb="searches", files=_find_files, bundles=False,
        example=". -exec tool {} +",
        also_runs=lambda found: after_markers(found, "-exec", "-execdir", "-ok", "-okdir"),
        forms=[When(Effect.DELETES, argument="-delete", example=". -delete")]),
    Row("fd|fdfind", use="list", verb="searches", first="", here=True, example="-e py -x tool",
        valued="-e|--extension -t|--type -E|--exclude -d|--max-depth",
        also_runs=lambda found: after_markers(found, "-x", "--exec", "-X", "--exec-batch")),
    Row("basename dirname df"),

    Row("touch|gtouch", use="create", verb="creates or touches", valued="-d|--date -t",
        reads="-r|--reference", abbreviates=True, effects=Effect.RECORDS, example="a"),
    Row("mkdir|gmkdir", Effect.RECORDS, use="create", verb="creates the folder",
        valued="-m|--mode", abbreviates=True, example="-p a/b"),
    Row("mktemp", Effect.RECORDS, "makes a temporary file or folder"),
    Row("chmod|gchmod", verb="changes the permissions of", files=_chmod_files,
        flags="-R|--recursive", abbreviates=True, example="+x a"),
    Row("chown|gchown chgrp", use="mode", verb="changes the owner of", first="--reference",
        flags="-R|--recursive", abbreviates=True, example="me a"),
    Row("tee|gtee", Effect.OVERWRITES, use="write", example="a"),
    Row("sponge", Effect.OVERWRITES, use="write", example="a"),
    Row("truncate|gtruncate", Effect.OVERWRITES, use="write", verb="empties or resizes",
        valued="-s|--size", reads="-r", abbreviates=True, example="-s 0 a"),
    Row("dd|gdd", Effect.OVERWRITES, files=_dd_files, unordered=True, example="if=a of=b",
        forms=[When(Effect.DESTROYS, "overwrites a disk", operand=_ONTO_A_DISK,
                    example="if=a of=/dev/sda")]),
    Row("cp|gcp", Effect.OVERWRITES, verb="writes a copy to", valued=_TRANSFER, abbreviates=True,
        files=lambda found: transferred(found, "read"), flags="-r|-R|--recursive",
        example="-t src a b"),
    Row("mv|gmv", Effect.OVERWRITES, verb="puts it in", valued=_TRANSFER, abbreviates=True,
        files=lambda found: transferred(found, "move"), example="a b"),
    Row("ln|gln", Effect.OVERWRITES, use="read", last=True, verb="makes the link",
        writes="-t|--target-directory", abbreviates=True, example="-s a b"),
    Row("install|ginstall", Effect.OVERWRITES, files=_install_files, flags="-d|--directory",
        valued=f"{_TRANSFER} -m|--mode -o|--owner -g|--group", abbreviates=True, example="a b"),
    Row("patch|gpatch", Effect.WRITES, "applies a patch", files=_first_is_written, valued="-p -d",
        reads="-i|--input", writes="-o|--output", abbreviates=True,
        forms=[When(Effect.NONE, "checks whether a patch applies", option="--dry-run")]),

    Row("rm|grm", Effect.DELETES, use="delete", flags="-r|-R|--recursive -f|--force",
        abbreviates=True, unordered=True, example="-rf a"),
    Row("rmdir unlink trash|trash-put", Effect.DELETES, use="delete", unordered=True, example="a"),
    Row("rimraf", Effect.DELETES | Effect.DESTROYS, use="delete", language="js", example="a"),
    Row("shred", Effect.DELETES | Effect.DESTROYS, use="delete", valued="-n -s",
        example="a"),

    Row("tar|gtar|bsdtar", Effect.WRITES, _PACKS, files=_tar_files, prepare=_dashed,
        flags="-x|--extract|--get -c|--create -t|--list --remove-files", abbreviates=True,
        valued="-f|--file -C|--directory --exclude -T -X",
        code="-I|--use-compress-program --to-command --checkpoint-action", example="czf a.tgz src",
        forms=[
            When(Effect.DESTROYS, "packs files and deletes them", option="--remove-files"),
            When(Effect.NONE, _LISTS, option="--list"),
        ]),
    Row("zip", Effect.WRITES, _PACKS, use="read", first="", files=_first_is_written, valued="-P",
        prepare=_without_exclusions, example="-r a.zip src"),
    Row("unzip", Effect.WRITES, _PACKS, writes="-d", example="a.zip -d out",
        forms=[When(Effect.NONE, _LISTS, option="-l -t")]),
    Row("gzip gunzip xz unxz bzip2 bunzip2 zstd", Effect.OVERWRITES, _PACKS, use="move",
        flags="-c|--stdout -l|--list -t|--test", example="a",
        forms=[When(Effect.NONE, option="-c -l -t", use="read", example="-c a")]),
    Row("7z", Effect.WRITES | Effect.OVERWRITES, _PACKS),
)
# fmt: on
