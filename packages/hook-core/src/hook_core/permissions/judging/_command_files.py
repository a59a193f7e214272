"""Judging the files that a command touches, through its redirects and its arguments."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from hook_core._patterns import regex
from hook_core._script.words import pieces, unknown
from hook_core.permissions._verdict import Ground, Mode
from hook_core.permissions.judging import _access
from hook_core.permissions.judging._locating import LONGEST_PATH, MOST_PATHS, Locator, is_absolute
from hook_core.permissions.judging._protected import linked_settings_in
from hook_core.permissions.judging._ruling import NO_OPINION, Context, Ruling, uncovered
from hook_core.permissions.judging._scene import Target, under
from hook_core.permissions.judging._sweeping import KeptPlaces
from hook_core.programs import Description, File, Use, describe, further_files, sweeps
from hook_core.shell import Command, Word

_NOWHERE = "/dev/null"
_CHECKED = frozenset(
    "cat tac rev nl cmp comm strings base64 md5sum sha1sum sha256sum sha512sum shasum cksum "
    "realpath readlink cd pushd grep egrep fgrep awk gawk rm rmdir stat head tail wc od hexdump "
    "cut paste column uniq sort diff file ls tree rg jq sed touch mkdir tee cp mv find".split()
)
"""The programs whose file arguments Claude Code checks too, asking when one is outside."""
_CHECKED_OF_GIT = frozenset({("diff",), ("blame",), ("grep",)})
_CHECKED_WRITERS = frozenset("touch mkdir rm rmdir cp mv tee sed".split())
"""Those whose writes to a protected path Claude Code asks about."""
_CLIMBS_BACK = regex(r"(?:^|/)(?!\.\.?/)[^/]++/+\.\.(?:/|$)")
"""To the kernel `link/../x` is not `x`, and the link may be made by an earlier command."""

REMOVES_PROJECT = uncovered("it removes the folder that the session works in")


class Write(NamedTuple):
    """A path that a command changes."""

    target: Target
    seen: bool
    """Claude Code knows of this write."""
    use: Use


@dataclass(slots=True)
class Touched:
    """What one command's files come to."""

    restrictions: list[Ruling] = field(default_factory=list)
    """Deny rules, ask rules and limits, which hold whatever else is allowed."""
    needs: list[Ruling] = field(default_factory=list)
    """What each file needs beyond a rule for the command."""
    writes: list[Write] = field(default_factory=list)
    edited_for_the_client: list[Target] = field(default_factory=list)
    """What Claude Code takes the command to edit. That includes the source of a copy."""


class _Place(NamedTuple):
    """Where a command runs."""

    folders: list[str]
    complete: bool
    moved: bool


class _Mention(NamedTuple):
    """A file, and how the command names it."""

    file: File
    seen: bool
    """Claude Code checks it too."""
    redirect: bool = False


class CommandFiles:
    """Judges the files of one line's commands."""

    def __init__(self, context: Context, locator: Locator) -> None:
        self._context, self._scene, self._locator = context, context.scene, locator
        self._restricted: dict[tuple[Target, tuple[str, ...]], Ruling | None] = {}
        self._kept = KeptPlaces(context)
        self._has_path_rules = context.policy.deny.has_paths or context.policy.ask.has_paths

    def touched(self, command: Command) -> Touched:
        touched = Touched()
        mentions = [*_redirects(command), *_arguments(command, describe(command))]
        mentions = [each for each in mentions if each.file.word.text != _NOWHERE]
        further = list(further_files(command)) if self._has_path_rules else []
        if not (mentions or further):
            return touched
        folders, complete = self._locator.folders(command)
        shell = _Place(folders, complete, moved=not complete or folders != [self._scene.cwd])
        program = shell._replace(folders=self._locator.working_folders(command, folders))
        for mention in mentions:
            self._check(touched, command, mention, shell if mention.redirect else program)
        for file in further:
            targets, _ = self._locator.targets(file.word, program.folders)
            touched.restrictions += self._restrictions(file, targets)
        if self._has_path_rules:
            touched.restrictions += self._swept(command, program)
        if self._locator.is_exhausted and self._context.policy.deny.has_paths:
            reason = f"the line names more than {MOST_PATHS:,} paths"
            touched.restrictions.append(Ruling(Ground.UNREADABLE, reason))
        return touched

    def _check(self, touched: Touched, command: Command, mention: _Mention, place: _Place) -> None:
        file = mention.file
        targets, known = self._locator.targets(file.word, place.folders)
        known = known and (place.complete or is_absolute(file.word))
        touched.restrictions += self._restrictions(file, targets)

        edit_is_seen = mention.seen and (mention.redirect or command.name in _CHECKED_WRITERS)
        if file.is_changed:
            touched.writes += [Write(each, edit_is_seen, file.use) for each in targets]
        if file.use in ("delete", "move"):
            lost = (each for target in targets for each in linked_settings_in(target, self._scene))
            touched.writes += [Write(each, False, file.use) for each in lost]
        if edit_is_seen and (file.is_changed or not mention.redirect):
            touched.edited_for_the_client += targets

        needs = list(_doubts(mention, place, known))
        needs += [need for target in targets for need in self._needs(target, mention)]
        if mention.seen:
            touched.needs += needs
        elif any(need.ground is Ground.UNCOVERED or not need.speak for need in needs):
            touched.needs.append(NO_OPINION)
        if mention.seen and file.use in ("delete", "move") and self._holds_the_project(targets):
            touched.needs.append(REMOVES_PROJECT)

    def _swept(self, command: Command, place: _Place) -> Iterator[Ruling]:
        for sweep in sweeps(command):
            for folder in self._locator.targets(sweep.folder, place.folders)[0]:
                kept = self._kept.within(folder, sweep.name)
                restrictions = (self._restriction(target, "Edit") for target in kept)
                yield from (each.as_ours() for each in restrictions if each)

    def _holds_the_project(self, targets: list[Target]) -> bool:
        roots = self._scene.forms(self._scene.project, self._scene.cwd)
        return any(under(root, target.forms) for root in roots for target in targets)

    def _restrictions(self, file: File, targets: list[Target]) -> Iterator[Ruling]:
        tools = [tool for tool, used in (("Read", file.is_read), ("Edit", file.is_changed)) if used]
        for target in targets:
            if restriction := self._restriction(target, *tools):
                # `ls *` shows a denied file's name, as `ls` does, and nothing that is in it.
                only_listed = file.use == "list" and file.word.pattern is not None
                swept = only_listed and not self._restriction(targets[0], "Read")
                yield NO_OPINION if swept else restriction.as_ours()

    def _restriction(self, target: Target, *tools: str) -> Ruling | None:
        if (target, tools) not in self._restricted:
            found = _access.restricted(target, self._context, tools, tools)
            self._restricted[target, tools] = found
        return self._restricted[target, tools]

    def _needs(self, target: Target, mention: _Mention) -> Iterator[Ruling]:
        context = self._context
        if not mention.file.is_changed:
            yield _access.reading(target, context)
            return
        if mention.redirect or not self._scene.is_inside(target):
            yield _access.writing(target, context)
        if context.mode is Mode.PLAN or self._restriction(target, "Read"):
            yield NO_OPINION


def _redirects(command: Command) -> Iterator[_Mention]:
    for redirect in command.own_redirects:
        if redirect.kind == "read" or redirect.kind == "write":
            yield _Mention(File(redirect.target, redirect.kind), seen=True, redirect=True)


def _arguments(command: Command, found: Description) -> Iterator[_Mention]:
    is_checked = command.name in _CHECKED
    git_is_checked = command.name == "git" and found.action in _CHECKED_OF_GIT
    for file in found.files:
        seen = is_checked or (git_is_checked and not file.is_changed)
        yield _Mention(file, seen and not file.implied)
    if is_checked and command.name != "find":
        # Without quotes, a pattern or a value may turn into more words: files.
        named = {text for file in found.files for text in _splitting(file.word)}
        loose = dict.fromkeys(text for word in command.words[1:] for text in _splitting(word))
        yield from (_Mention(File(unknown(t), "read"), seen=True) for t in loose if t not in named)


def _splitting(word: Word) -> list[str]:
    return [piece.text for piece in pieces(word) if piece.expands and not piece.quoted]


def _doubts(mention: _Mention, place: _Place, known: bool) -> Iterator[Ruling]:
    word = mention.file.word
    if not known:
        yield uncovered(f"where {word.source[:80]} leads cannot be known")
    if mention.file.is_changed and (word.pattern or place.moved):
        yield uncovered("it writes through a glob, or after a change of folder")
    elif mention.redirect and place.moved:
        yield uncovered("it redirects after a change of folder")
    if _CLIMBS_BACK.search(word.text[:LONGEST_PATH]):
        yield uncovered("a `..` in its path could follow a symlink")
