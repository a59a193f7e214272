"""What a command does to files, through its arguments and its redirects."""

import re
from collections.abc import Iterable, Iterator

from hook_core.explain import _effect as risks
from hook_core.explain._effect import Effect, listed, quoted
from hook_core.explain._network import is_remote_path
from hook_core.explain._paths import Spot, deleting, reading, spot, writing
from hook_core.permissions._command_files import CommandFiles
from hook_core.permissions._file_arguments import file_arguments, options_of
from hook_core.permissions._policy import Policy
from hook_core.permissions._ruling import Context
from hook_core.permissions._scene import Scene
from hook_core.permissions._verdict import Mode
from hook_core.shell import Command, Word
from hook_core.shell._options import split_options
from hook_core.shell._words import literal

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
_OUTPUT_OPTIONS = {"tar": ("-C", "--directory"), "unzip": ("-d",)}
FILE_CHANGERS = frozenset({*_DELETERS, *_WRITES, "tee", "dd", "install", "rsync"} - {"sed"})
"""Programs that do nothing but change the files that they name."""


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
        if name in FILE_CHANGERS and ("xargs" in command.via or len(arguments) > _MOST_NAMED):
            written.append(Spot("…", "unknown", False))
        found = options_of(name, command.words[1:])
        if name in _DELETERS:
            recursive = name == "shred" or found.has("-r", "-R", "--recursive")
            yield from deleting(written, recursive=recursive)
        elif name == "find" and "-delete" in command.argv:
            yield Effect(f"deletes what it finds in {listed(s.name for s in read)}", risks.DESTROYS)
        else:
            if name == "rsync" and any(option.startswith("--del") for option, _ in found.options):
                yield Effect("deletes what the source lacks at the destination", risks.DESTROYS)
            yield from reading(_READS.get(name, "reads"), read)
            yield from writing("moves" if name == "mv" else "edits", moved)
            inside = risks.UNDOABLE if name in ("mkdir", "touch") else risks.CHANGES
            yield from writing(_WRITES.get(name, "writes to"), written, inside)

    def of_outputs(self, command: Command) -> Iterator[Effect]:
        """For a program whose files we do not know: where its usual output options lead."""
        names = _OUTPUT_OPTIONS.get(command.name, ("-o", "--output", "--outDir", "--out-dir"))
        found = split_options(command.words[1:], names, anywhere=not command.inner)
        spots = self._spots(command, found.values(*names))
        yield from writing("writes to", [s for s in spots if s.place not in ("project", "whole")])

    def elsewhere(self, command: Command) -> Iterator[Effect]:
        """For a program that works on a project: the folder or paths that lie outside this one."""
        named = [literal(".")]
        for word in command.words[1:]:
            if match := _LEAVES.match(word.text):
                named.append(literal(word.text[match.end() :]) if match.end() else word)
        spots = [s for s in self._spots(command, named) if s.place in ("outside", "scratch")]
        if spots:
            where = "another folder" if spots[0].name == "." else listed(s.name for s in spots)
            yield Effect(f"works on {where} (outside the project)", risks.ELSEWHERE)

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
