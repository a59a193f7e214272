"""What a command does to files, through its arguments and its redirects."""

import re
from collections.abc import Iterable, Iterator
from itertools import pairwise, takewhile

from hook_core._script.words import literal, tail
from hook_core.explain import _risks as risks
from hook_core.explain._paths import Spot, deleting, reading, spot, writing
from hook_core.explain._steps import Step, listed, quoted
from hook_core.permissions.judging import Locator, Scene, is_absolute
from hook_core.programs import Description, Effect, describe, is_rebuilt
from hook_core.shell import Command, Word

_MOST_NAMED = 200
_STREAM = re.compile(r"/dev/(?:null|zero|u?random|tty|std\w+|fd/\d+)")
_SOCKET = re.compile(r"/dev/(?:tcp|udp)/([^/]+)")
_PATH_THAT_LEAVES = re.compile(r"(?:-[\w-]+=)?(?=(?:/|~|\.\.)\S*$)")
"""What stands before the path in `/srv`, `../a` or `--out=~/a`."""
_USUAL_OUTPUT_OPTIONS = ("-o", "--output", "--outDir", "--out-dir")
_WIDENS_A_SEARCH = frozenset({"-o", "-or", "!", "-not", ","})
_IN_THE_PROJECT = ("project", "whole")
_CHANGES = Effect.OVERWRITES | Effect.DELETES | Effect.RECORDS


def _finds_only_the_rebuilt(command: Command) -> bool:
    """Whether a `find` matches only what is made again, such as `__pycache__`."""
    if describe(command).program != "find" or _WIDENS_A_SEARCH.intersection(command.argv):
        return False
    # An action that stands before the test acts on everything.
    before = takewhile(lambda text: text != "-name", command.argv)
    if any(text == "-delete" or text.startswith(("-exec", "-ok")) for text in before):
        return False
    return any(option == "-name" and is_rebuilt(name) for option, name in pairwise(command.argv))


def sweepers(command: Command) -> list[Command]:
    """The `rm {}` of such a `find`, which is described with it."""
    if not (command.inner and _finds_only_the_rebuilt(command)):
        return []
    return [inner for inner in command.inner if _deletes_only_what_is_found(describe(inner))]


def _deletes_only_what_is_found(found: Description) -> bool:
    return [(file.use, file.word.text) for file in found.files] == [("delete", "{}")]


class Files:
    """Describes the files of one line's commands."""

    def __init__(self, scene: Scene) -> None:
        self._scene = scene
        self._locator = Locator(scene)

    def of_redirects(self, command: Command) -> Iterator[Step]:
        for redirect in command.own_redirects:
            if redirect.kind not in ("read", "write"):
                continue
            if match := _SOCKET.match(redirect.target.text):
                yield Step(f"opens a raw network connection to {quoted(match[1])}", risks.UPLOADS)
            elif redirect.kind == "write":
                yield from writing("writes to", self._spots(command, [redirect.target]))
            else:
                yield from reading("reads", self._spots(command, [redirect.target]))

    def of_arguments(self, command: Command) -> Iterator[Step]:
        """All that happens to the files that its arguments name."""
        found = describe(command)
        # A name gives away no credential.
        read = [each._replace(secret=False) for each in self._used(command, "list")]
        read += self._used(command, "read")
        if found.program == "find" and (Effect.DELETES in found.effects or sweepers(command)):
            is_mild = _finds_only_the_rebuilt(command)
            is_mild = is_mild and all(each.place in _IN_THE_PROJECT for each in read)
            does = f"deletes what it finds in {listed(each.name for each in read)}"
            yield Step(does, risks.DELETES if is_mild else risks.DESTROYS)
            return
        changes = any(file.is_changed for file in found.files) or bool(found.effects & _CHANGES)
        yield from reading(found.verb if found.verb and not changes else "reads", read)
        yield from writing("moves", self._used(command, "move"))
        yield from writing("edits", self._used(command, "edit"))
        has_more = "xargs" in command.via or len(found.files) > _MOST_NAMED
        unnamed = [Spot("…", "unknown", False)] if changes and has_more else []
        if Effect.DELETES in found.effects:
            recursive = found.has("-r") or Effect.DESTROYS in found.effects
            yield from deleting(self._used(command, "delete") + unnamed, recursive=recursive)
        else:
            written = self._used(command, "write", "create", "mode") + unnamed
            yield from writing(found.verb or "writes to", written, _risk_inside(found, written))

    def beyond_the_usual(self, command: Command) -> Iterator[Step]:
        """For a command that has words of its own: credentials, and writes outside the project."""
        found = describe(command)
        if names := [each.name for each in self._used(command, "read") if each.secret]:
            yield Step(f"reads {listed(names)}, where credentials are kept", risks.SECRETS)
        if found.verb and not found.files:
            staged = (each for each in self._spots(command, found.operands) if each.secret)
            if names := [each.name for each in staged]:
                does = f"{found.verb} {listed(names)}, where credentials are kept"
                yield Step(does, risks.SECRETS)
        changed = [file.word for file in found.files if file.is_changed]
        spots = self._spots(command, changed or _likely_outputs(found))
        is_known_to_write = found.effects != Effect.OVERWRITES
        if is_known_to_write:
            spots = [each for each in spots if each.place not in _IN_THE_PROJECT]
        yield from writing("writes to", spots)

    def elsewhere(self, command: Command, *, rewriting: bool = False) -> Iterator[Step]:
        """For a program that works on a project: the folder or paths that lie outside this one."""
        named = [literal(".")]
        for word in command.words[1:]:
            if match := _PATH_THAT_LEAVES.match(word.text):
                named.append(tail(word, match.end()))
        spots = [s for s in self._spots(command, named) if s.place in ("outside", "scratch")]
        if not spots:
            return
        where = "another folder" if spots[0].name == "." else listed(s.name for s in spots)
        is_certain = rewriting and any(each.place == "outside" for each in spots)
        risk = risks.OUTSIDE if is_certain else risks.ELSEWHERE
        yield Step(f"works on {where} (outside the project)", risk)

    def _used(self, command: Command, *uses: str) -> list[Spot]:
        return self._spots(command, (f.word for f in describe(command).files if f.use in uses))

    def _spots(self, command: Command, words: Iterable[Word]) -> list[Spot]:
        named = [word for word in words if not _STREAM.fullmatch(word.text)][:_MOST_NAMED]
        if not named:
            return []
        folders, complete = self._locator.folders(command)
        spots: dict[str, Spot] = {}
        for word in named:
            targets, known = self._locator.targets(word, folders)
            known = known and (complete or is_absolute(word))
            found = spot(word.text, targets, known, self._scene)
            # A copy's destination comes again for each file that may go into it.
            earlier = spots.get(word.source)
            if earlier is None or (earlier.place == "project" and found.place != "project"):
                spots[word.source] = found
        return list(spots.values())


def _risk_inside(found: Description, written: list[Spot]) -> risks.Risk:
    if found.has("-R") and any(each.place == "whole" for each in written):
        return risks.SWEEPING
    only_creates = all(file.use == "create" for file in found.files if file.is_changed)
    return risks.UNDOABLE if only_creates else risks.CHANGES


def _likely_outputs(found: Description) -> list[Word]:
    """Where the usual output options lead, for a program whose row does not list them."""
    if found.wraps or not found.effects & (Effect.BUILDS | Effect.TYPES | Effect.RUNS_TASK):
        return []
    following = [b for a, b in pairwise(found.arguments) if a.text in _USUAL_OUTPUT_OPTIONS]
    return following + found.values(*_USUAL_OUTPUT_OPTIONS)
