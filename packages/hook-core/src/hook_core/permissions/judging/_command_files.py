"""The files that a command touches, through its redirects and its arguments."""

import glob
import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from hook_core.permissions._verdict import Ground, Mode
from hook_core.permissions.judging import _access
from hook_core.permissions.judging._file_arguments import FileArgument, file_arguments
from hook_core.permissions.judging._ruling import NO_OPINION, Context, Ruling, uncovered
from hook_core.permissions.judging._scene import Target, under
from hook_core.shell import Command, Word
from hook_core.shell._options import split_options
from hook_core.shell._wrapper_table import GIT_VALUED

MOST_PATHS = 3000
_MOST_FOLDERS = 16
_LONGEST_PATH = 4096
_NOWHERE = "/dev/null"
_CHECKED_WRITERS = frozenset("touch mkdir rm rmdir cp mv tee sed".split())
"""Those whose writes to a protected path Claude Code asks about."""
_KNOWN_START = re.compile(r"\$(?:\{(HOME|PWD)\}|(HOME|PWD)\b)")
# To the kernel `link/../x` is not `x`, and the link may be made by an earlier command.
_CLIMBS_BACK = re.compile(r"(?:^|/)(?!\.\.?/)[^/]++/+\.\.(?:/|$)")


REMOVES_PROJECT = uncovered("it removes the folder that the session works in")


@dataclass(slots=True)
class Touched:
    """What one command's files come to."""

    restrictions: list[Ruling] = field(default_factory=list)
    """Deny rules, ask rules and limits, which hold whatever else is allowed."""
    needs: list[Ruling] = field(default_factory=list)
    """What each file needs beyond a rule for the command."""
    writes: list[tuple[Target, bool]] = field(default_factory=list)
    """Each written path, and whether Claude Code sees the write."""
    moved: list[Target] = field(default_factory=list)
    unknown: bool = False


class CommandFiles:
    def __init__(self, context: Context) -> None:
        self._context, self._scene = context, context.scene
        self._restricted: dict[tuple[Target, str], Ruling | None] = {}
        self._paths_left = MOST_PATHS

    def folders(self, command: Command) -> tuple[list[str], bool]:
        """Where the command may run, and whether that is all."""
        folders, complete = [self._scene.cwd], True
        for move in command.moves:
            if move.target is None:
                complete = False
                continue
            targets, known = self.targets(move.target, folders)
            anchored = move.target.text.startswith(("/", "~", "./", "../"))
            complete &= known and (anchored or not self._scene.cdpath)
            reached = [target.path for target in targets]
            folders = list(dict.fromkeys(reached if move.certain and known else folders + reached))
            complete &= len(folders) <= _MOST_FOLDERS
            del folders[_MOST_FOLDERS:]
        return folders, complete

    def targets(self, word: Word, folders: list[str]) -> tuple[list[Target], bool]:
        """The paths that a word may name, and whether that is all."""
        self._paths_left -= len(folders)
        if len(word.text) > _LONGEST_PATH or self._paths_left < 0:
            return [], False
        scene, found, complete = self._scene, [], word.known
        for folder in folders:
            start, cut = (scene.home, 1) if word.home else ("", 0)
            if not word.known and (match := _KNOWN_START.match(word.text)):
                start, cut = scene.home if "HOME" in match[0] else folder, match.end()
            found.append(scene.locate(start + word.text[cut:], folder))
            if word.pattern:
                pattern = glob.escape(start) + word.pattern[cut:]
                base = "" if pattern.startswith("/") else glob.escape(folder) + "/"
                matches = scene.disk.expand(base + pattern)
                complete &= matches is not None and len(matches) <= MOST_PATHS // 6
                found += map(scene.locate, (matches or [])[: MOST_PATHS // 6])
                self._paths_left -= min(len(matches or []), MOST_PATHS // 6)
        return found, complete

    def touched(self, command: Command) -> Touched:
        found = Touched()
        redirects = [r for r in command.own_redirects if r.kind in ("read", "write")]
        arguments = list(file_arguments(command))
        if not redirects and not arguments:
            return found
        folders, complete = self.folders(command)
        moved = not complete or folders != [self._scene.cwd]
        for redirect in (r for r in redirects if r.target.text != _NOWHERE):
            file = FileArgument(redirect.target, "read" if redirect.kind == "read" else "write")
            self._check(found, file, folders, complete, moved, redirect=True)
        redirected = len(found.writes)
        if command.name == "git":
            for folder in split_options(command.words[1:], GIT_VALUED).values("-C"):
                folders = [target.path for target in self.targets(folder, folders)[0]]
        for file in (file for file in arguments if file.word.text != _NOWHERE):
            self._check(found, file, folders, complete, moved, redirect=False)
        if command.name not in _CHECKED_WRITERS:
            found.writes[redirected:] = [(target, False) for target, _ in found.writes[redirected:]]
        if command.name in ("rm", "rmdir", "mv"):
            gone = found.moved if command.name == "mv" else [target for target, _ in found.writes]
            roots = self._scene.forms(self._scene.project, self._scene.cwd)
            if any(under(root, target.forms) for root in roots for target in gone):
                found.needs.append(REMOVES_PROJECT)
        if self._paths_left < 0:
            found.unknown = True
            if self._context.policy.deny.has_paths:
                reason = f"the line names more than {MOST_PATHS:,} paths"
                found.restrictions.append(Ruling(Ground.UNREADABLE, reason))
        return found

    def _check(
        self,
        found: Touched,
        file: FileArgument,
        folders: list[str],
        complete: bool,
        moved: bool,
        *,
        redirect: bool,
    ) -> None:
        word, writes = file.word, file.use != "read"
        targets, known = self.targets(word, folders)
        known &= complete or word.home or word.text.startswith("/")
        found.unknown |= not known
        found.moved += targets * (file.use == "move")
        needs = [] if known else [uncovered(f"where {word.source[:80]} leads cannot be known")]
        if writes and (word.pattern or moved):
            needs.append(uncovered("it writes through a glob, or after a change of folder"))
        elif redirect and moved:
            needs.append(uncovered("it redirects after a change of folder"))
        if _CLIMBS_BACK.search(word.text[:_LONGEST_PATH]):
            needs.append(uncovered("a `..` in its path could follow a symlink"))
        for target in targets:
            if restriction := self._restriction(target, file.use):
                # `ls *` shows a denied file's name, as `ls` does, and nothing that is in it.
                swept = file.listed and word.pattern and not self._restriction(targets[0], "read")
                found.restrictions.append(NO_OPINION if swept else restriction)
            found.writes += [(target, file.seen)] * writes
            needs += self._needs(target, file, redirect)
        if file.seen:
            found.needs += needs
        elif any(need.ground is Ground.UNCOVERED or not need.speak for need in needs):
            found.needs.append(NO_OPINION)

    def _restriction(self, target: Target, use: str) -> Ruling | None:
        if (target, use) not in self._restricted:
            tools = {"read": ["Read"], "write": ["Edit"], "move": ["Read", "Edit"]}[use]
            self._restricted[target, use] = _access.restricted(target, self._context, tools, tools)
        return self._restricted[target, use]

    def _needs(self, target: Target, file: FileArgument, redirect: bool) -> Iterator[Ruling]:
        context = self._context
        if file.use == "read":
            yield _access.reading(target, context)
            return
        if redirect or not self._scene.is_inside(target):
            yield _access.writing(target, context, "Edit")
        if context.mode is Mode.PLAN or self._restriction(target, "read"):
            yield NO_OPINION
