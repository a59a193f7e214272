"""What a command does to files, through its arguments and its redirects."""

import re
from collections.abc import Iterable, Iterator
from itertools import pairwise, takewhile

from hook_core._script.words import literal
from hook_core.explain import _effect as risks
from hook_core.explain._effect import Effect, listed, quoted
from hook_core.explain._network import is_remote_path
from hook_core.explain._paths import Spot, deleting, is_rebuilt, reading, spot, writing
from hook_core.permissions import Mode
from hook_core.permissions.judging import (
    CommandFiles,
    Context,
    Scene,
    edits_in_place,
    file_arguments,
    options_of,
)
from hook_core.permissions.rules import NO_BUNDLES, Policy
from hook_core.shell import Command, Word
from hook_core.shell._options import split_options

_MOST_NAMED = 200
_STREAM = re.compile(r"/dev/(?:null|zero|u?random|tty|std\w+|fd/\d+)")
_SOCKET = re.compile(r"/dev/(?:tcp|udp)/([^/]+)")
_LEAVES = re.compile(r"(?:-[\w-]+=)?(?=(?:/|~|\.\.)\S*$)")
_DELETERS = frozenset({"rm", "rmdir", "unlink", "shred"})
_WRITES = {
    "mkdir": "creates the folder",
    "touch": "creates or touches",
    "sed": "edits",
    "truncate": "empties or resizes",
    "ln": "makes the link",
    "cp": "writes a copy to",
    "mv": "puts it in",
    "chmod": "changes the permissions of",
    **dict.fromkeys(("chown", "chgrp"), "changes the owner of"),
}
_READS = {
    **dict.fromkeys(("ls", "tree", "du"), "lists"),
    **dict.fromkeys(("grep", "egrep", "fgrep", "rg", "find"), "searches"),
    **dict.fromkeys(("cd", "pushd"), "goes to"),
}
_OUTPUT_OPTIONS = ("-o", "--output", "--outDir", "--out-dir")
_COMPRESSORS = frozenset({"gzip", "gunzip", "xz", "bzip2"})
_WIDENS_A_SEARCH = frozenset({"-o", "-or", "!", "-not", ","})
FILE_CHANGERS = frozenset({*_DELETERS, *_WRITES, "tee", "dd", "install", "rsync"} - {"sed"})
"""Programs that do nothing but change the files that they name."""


def sweeps(command: Command) -> bool:
    """A `find` that matches only what is made again, such as `__pycache__`."""
    names = [value for option, value in pairwise(command.argv) if option == "-name"]
    narrow = _WIDENS_A_SEARCH.isdisjoint(command.argv)
    # An action that stands before the test acts on everything.
    before = takewhile(lambda text: text != "-name", command.argv)
    early = any(text == "-delete" or text.startswith(("-exec", "-ok")) for text in before)
    return command.name == "find" and narrow and not early and any(map(is_rebuilt, names))


def sweepers(command: Command) -> list[Command]:
    """The `rm {}` of such a `find`, which is described with it."""
    return [
        inner
        for inner in (command.inner if sweeps(command) else ())
        if inner.name == "rm" and [w for w in inner.argv[1:] if w[:1] != "-"] == ["{}"]
    ]


class Files:
    def __init__(self, scene: Scene) -> None:
        self._scene = scene
        self._files = CommandFiles(Context(Policy(), scene, Mode.DEFAULT))

    def of_redirects(self, command: Command) -> Iterator[Effect]:
        for redirect in (r for r in command.own_redirects if r.kind in ("read", "write")):
            if match := _SOCKET.match(redirect.target.text):
                yield Effect(f"opens a raw network connection to {quoted(match[1])}", risks.UPLOADS)
            elif redirect.kind == "write":
                yield from writing("writes to", self._spots(command, [redirect.target]))
            else:
                yield from reading("reads", self._spots(command, [redirect.target]))

    def of_arguments(self, command: Command) -> Iterator[Effect]:
        name, arguments = command.name, list(file_arguments(command))
        if name in ("scp", "rsync"):
            arguments = [each for each in arguments if not is_remote_path(each.word)]
        read, moved, written = (
            self._spots(command, (each.word for each in arguments if each.use == use))
            for use in ("read", "move", "write")
        )
        # A name gives away no credential.
        if name in ("cd", "pushd") or all(each.listed for each in arguments):
            read = [each._replace(secret=False) for each in read]
        found = options_of(name, command.words[1:])
        changes = name in FILE_CHANGERS or (name == "sed" and edits_in_place(found))
        if changes and ("xargs" in command.via or len(arguments) > _MOST_NAMED):
            written.append(Spot("…", "unknown", False))
        if name in _DELETERS:
            recursive = name == "shred" or found.has("-r", "-R", "--recursive")
            yield from deleting(written, recursive=recursive)
        elif name == "find" and ("-delete" in command.argv or sweepers(command)):
            mild = sweeps(command) and all(s.place in ("project", "whole") for s in read)
            does = f"deletes what it finds in {listed(s.name for s in read)}"
            yield Effect(does, risks.DELETES if mild else risks.DESTROYS)
        else:
            if name == "rsync" and any(option.startswith("--del") for option, _ in found.options):
                yield Effect("deletes what the source lacks at the destination", risks.DESTROYS)
            yield from reading(_READS.get(name, "reads"), read)
            yield from writing("moves" if name == "mv" else "edits", moved)
            inside = risks.UNDOABLE if name in ("mkdir", "touch") else risks.CHANGES
            if found.has("-R", "--recursive") and any(s.place == "whole" for s in written):
                inside = risks.SWEEPING
            yield from writing(_WRITES.get(name, "writes to"), written, inside)

    def of_outputs(self, command: Command) -> Iterator[Effect]:
        """For a program whose files we do not know: where its usual output options lead."""
        if command.name in ("tar", "unzip", "patch"):
            words = [each.word for each in file_arguments(command) if each.use != "read"]
        elif command.name == "zip" or command.name in _COMPRESSORS:
            found = split_options(command.words[1:], anywhere=True)
            named = found.operands[:1] if command.name == "zip" else found.operands
            words = [] if found.has("-c", "--stdout", "-l", "-t") else list(named)
        else:
            given = command.words[1:]
            if command.name in NO_BUNDLES:  # `-count` holds no `-o`.
                given = tuple(w for w in given if not re.match(r"-[a-z]{2}", w.text))
            found = split_options(given, _OUTPUT_OPTIONS, anywhere=not command.inner)
            words = found.values(*_OUTPUT_OPTIONS)
        spots = self._spots(command, words)
        yield from writing("writes to", [s for s in spots if s.place not in ("project", "whole")])

    def credentials(self, command: Command, verb: str, words: Iterable[Word]) -> Iterator[Effect]:
        if names := [each.name for each in self._spots(command, words) if each.secret]:
            yield Effect(f"{verb} {listed(names)}, where credentials are kept", risks.SECRETS)

    def elsewhere(self, command: Command, *, rewriting: bool = False) -> Iterator[Effect]:
        """For a program that works on a project: the folder or paths that lie outside this one."""
        named = [literal(".")]
        for word in command.words[1:]:
            if match := _LEAVES.match(word.text):
                named.append(literal(word.text[match.end() :]) if match.end() else word)
        spots = [s for s in self._spots(command, named) if s.place in ("outside", "scratch")]
        if spots:
            where = "another folder" if spots[0].name == "." else listed(s.name for s in spots)
            certain = rewriting and any(s.place == "outside" for s in spots)
            risk = risks.OUTSIDE if certain else risks.ELSEWHERE
            yield Effect(f"works on {where} (outside the project)", risk)

    def _spots(self, command: Command, words: Iterable[Word]) -> list[Spot]:
        named = [word for word in words if not _STREAM.fullmatch(word.text)][:_MOST_NAMED]
        folders, complete = self._files.folders(command) if named else ([], True)
        spots: dict[str, Spot] = {}
        for word in named:
            targets, known = self._files.targets(word, folders)
            known &= complete or word.home or word.text.startswith("/")
            found = spot(word.text, targets, known, self._scene)
            # A copy's destination comes again for each file that may go into it.
            if word.source not in spots or found.place != spots[word.source].place == "project":
                spots[word.source] = found
        return list(spots.values())
