"""Changes as tool calls show them: what replay has, and a live session without a fingerprint."""

import itertools
import re
from dataclasses import replace

from done_gate._changes.digest import digest, passage_digest
from done_gate._events import ABSENT, Change
from done_gate._paths import is_scratch, is_within, language, relative, role, with_slashes
from done_gate._probes.effects import Effect
from hook_core.calls import FileEdit, Replacement

_PROSE = re.compile(
    r"\s*(?!(?:return|from|import|assert|if|for|echo) )(?:[\w'`,.-]+ ){5,}[\w'`,.-]+"
)
"""A line of six or more plain words, which does not open as a statement does."""
_LEADING_COMMENTS = re.compile(r"\A(?:#.*\s*)+")


class Edits:
    """Remembers what is uncommitted, so that a checkout, a stash or a backup can undo it."""

    def __init__(self, project: str, seed: str = "") -> None:
        self.project = project
        self.stashed = False
        self.worktrees: set[str] = set()
        """Those that the session added. A file there is no scratch file, even under `/tmp`."""
        self._unique = (f"?{seed}{n}" for n in itertools.count())
        self._made: dict[str, list[Change]] = {}
        self._last_committed: list[str] = []
        self._stashes: list[list[Change]] = []
        self._backups: dict[str, tuple[str, int]] = {}

    def by_tool(self, edit: FileEdit, original: str | None, cwd: str) -> list[Change]:
        """`original` is the file's text before the edit, where the client gave it."""
        path = with_slashes(edit.path)
        if not path or not self.matters(path, cwd) or (edit.cell and edit.cell.is_prose):
            return []
        if edit.content is not None:
            return self._write(path, edit.content, original)
        if not edit.replacements:
            return self.note(self.opaque(path))
        return self.note(*(_replaced(path, each, original) for each in edit.replacements))

    def by_command(self, effect: Effect, cwd: str) -> list[Change]:
        paths = effect.paths
        match effect.verb:
            case "merge":
                return [replace(self.opaque(""), by="git")]
            case "stash":
                return self._stash()
            case "pop":
                self.stashed = False
                return self.note(*self._stashes.pop()) if self._stashes else []
            case "restore":
                return [change for path in self._under(paths) for change in self._undo(path)]
            case "copy" | "move":
                return self._transfer(*paths, moved=effect.verb == "move", cwd=cwd)
            case "remove":
                return [change for path in paths for change in self._remove(path, cwd)]
            case "create" if effect.text is not None and self.matters(paths[0], cwd):
                return self._write(paths[0], effect.text, None)
        if not paths:
            return [replace(self.opaque(""), by="guess")]
        named = [path for path in paths if self._is_code(path, cwd)]
        if effect.swap:  # The opposite substitution undoes it.
            old, new = effect.swap
            return self.note(
                *(Change(path=path, before=f"={old}", after=f"={new}") for path in named)
            )
        return self.note(*map(self.opaque, named))

    def committed(self) -> None:
        self._last_committed = [path for path, made in self._made.items() if made]
        self._made.clear()

    def left_the_commit(self) -> list[Change]:
        """Another commit may not hold what the session last committed."""
        return [replace(self.opaque(path), by="other") for path in self._last_committed]

    def matters(self, path: str, cwd: str) -> bool:
        is_inert = role(relative(path, self.project)) == "inert"
        return not is_inert and not is_scratch(path, self.project, cwd, *self.worktrees)

    def opaque(self, path: str) -> Change:
        """A change of which we know only that it happened."""
        return Change(path=path, before=next(self._unique), after=next(self._unique))

    def note(self, *changes: Change) -> list[Change]:
        for change in changes:
            self._made.setdefault(change.path, []).append(change)
        return list(changes)

    def _is_code(self, path: str, cwd: str) -> bool:
        """A shell command writes logs and output too, so only code is taken to be code."""
        return bool(language(path)) and path[0] not in "$~" and self.matters(path, cwd)

    def _write(self, path: str, content: str, original: str | None) -> list[Change]:
        made = self._made.get(path)
        if original is not None:
            before = digest(path, original)
        elif not made:
            before = ABSENT
        elif made[-1].whole:
            before = made[-1].after
        else:
            before = next(self._unique)
        after = digest(path, content)
        change = Change(path=path, before=before, after=after, whole=True, cosmetic=before == after)
        return self.note(change)

    def _under(self, folders: tuple[str, ...]) -> list[str]:
        return [path for path in self._made if any(is_within(path, each) for each in folders)]

    def _stash(self) -> list[Change]:
        self.stashed = True
        self._stashes.append([change for made in self._made.values() for change in made])
        return [change for path in list(self._made) for change in self._undo(path)]

    def _undo(self, path: str, keep: int = 0) -> list[Change]:
        made = self._made.get(path, [])
        undone = made[keep:]
        del made[keep:]
        return [replace(each, before=each.after, after=each.before) for each in reversed(undone)]

    def _remove(self, target: str, cwd: str) -> list[Change]:
        known = [path for path in self._under((target,)) if self._made[path]]
        if not known and self._is_code(target, cwd):
            return self.note(replace(self.opaque(target), after=ABSENT))
        changes = []
        for path in known:
            if self._made[path][0].before == ABSENT:
                changes += self._undo(path)
            else:
                changes += self.note(replace(self.opaque(path), after=ABSENT))
        return changes

    def _transfer(self, *paths: str, moved: bool, cwd: str) -> list[Change]:
        source, target = paths
        original, count = self._backups.get(source, ("", 0))
        if original == target:
            return self._undo(target, count)
        self._backups[target] = (source, len(self._made.get(source, ())))
        touched = (source, target) if moved else (target,)
        return self.note(*(self.opaque(path) for path in touched if self._is_code(path, cwd)))


def _replaced(path: str, edit: Replacement, original: str | None) -> Change:
    """The digests are the passage's, so that the opposite edit undoes it."""
    before, after = passage_digest(path, edit.old), passage_digest(path, edit.new)
    looks_cosmetic = before == after or _adds_comments(edit)
    if original and edit.old in original:
        is_in_doubt = looks_cosmetic or _may_be_in_a_comment(edit.old, original)
        is_cosmetic = is_in_doubt and _keeps_the_meaning(path, edit, original)
    else:
        is_cosmetic = looks_cosmetic
    if is_cosmetic:
        return Change(path=path, before=before, after=before, cosmetic=True)
    if before == after:  # It is inside a string.
        before, after = passage_digest("", edit.old), passage_digest("", edit.new)
    is_sure = original or not _may_be_prose(edit)
    return Change(path=path, before=before, after=after, by="edit" if is_sure else "guess")


def _keeps_the_meaning(path: str, edit: Replacement, original: str) -> bool:
    edited = original.replace(edit.old, edit.new, -1 if edit.everywhere else 1)
    return digest(path, original) == digest(path, edited)


def _may_be_in_a_comment(passage: str, original: str) -> bool:
    start = original.find(passage)
    line = original[original.rfind("\n", 0, start) + 1 : start]
    in_a_block = original.rfind("/*", 0, start) > original.rfind("*/", 0, start)
    near_a_docstring = '"""' in passage or original.count('"""', 0, start) % 2
    return bool(in_a_block or near_a_docstring or "#" in line or "//" in line)


def _adds_comments(edit: Replacement) -> bool:
    """A passage may start after its indentation, which a comment put before it then moves."""
    if "# " not in (edit.old[:2], edit.new[:2]):
        return False
    return _LEADING_COMMENTS.sub("", edit.old) == _LEADING_COMMENTS.sub("", edit.new)


def _may_be_prose(edit: Replacement) -> bool:
    """Whether the lines that differ read like the inside of a comment whose start is not shown."""
    differing = set(edit.old.split("\n")) ^ set(edit.new.split("\n"))
    lines = [line.strip().strip('"') for line in differing if line.strip()]
    return bool(lines) and all(_PROSE.fullmatch(line) for line in lines)
