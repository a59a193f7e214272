"""Changes as tool calls show them: what replay has, and a live session outside git."""

import itertools
import re
from collections.abc import Mapping
from typing import Any

from done_gate._changes.digest import digest
from done_gate._events import ABSENT, Change
from done_gate._paths import extension, is_scratch, is_within, language, role, with_slashes
from done_gate._probes.effects import Effect

_PROSE = re.compile(
    r"\s*(?!(?:return|from|import|assert|if|for|echo) )(?:[\w'`,.-]+ ){5,}[\w'`,.-]+"
)

EDIT_TOOLS = frozenset({"Edit", "MultiEdit", "Write", "NotebookEdit"})


def edited_path(given: Mapping[str, Any]) -> str:
    path = given.get("file_path") or given.get("notebook_path")
    return with_slashes(path) if isinstance(path, str) else ""


class Edits:
    """Remembers what is uncommitted, so that a checkout, a stash or a backup can undo it."""

    def __init__(self, project: str, seed: str = "") -> None:
        self.project = project
        self.stashed = False
        self._unique = (f"?{seed}{n}" for n in itertools.count())
        self._made: dict[str, list[Change]] = {}
        self._stashes: list[list[Change]] = []
        self._backups: dict[str, tuple[str, int]] = {}

    def by_tool(self, given: Mapping[str, Any], response: object, cwd: str) -> list[Change]:
        path = edited_path(given)
        if not path or not self._matters(path, cwd) or given.get("cell_type") == "markdown":
            return []
        original = response.get("originalFile") if isinstance(response, dict) else None
        original = original if isinstance(original, str) else None
        if isinstance(content := given.get("content"), str):
            return self._write(path, content, original)
        edits = given.get("edits")
        passages = [
            e for e in (edits if isinstance(edits, list) else [given]) if isinstance(e, dict)
        ]
        return [c for edit in passages for c in self._replace(path, edit, original)]

    def by_command(self, effect: Effect, cwd: str) -> list[Change]:
        paths = effect.paths
        match effect.verb:
            case "merge":
                return [self._opaque("")._replace(by="git")]
            case "stash":
                self.stashed = True
                self._stashes.append([c for made in self._made.values() for c in made])
                return [c for path in list(self._made) for c in self._undo(path)]
            case "pop":
                self.stashed = False
                return self.note(*(self._stashes.pop() if self._stashes else ()))
            case "restore":
                return [c for path in self._under(paths) for c in self._undo(path)]
            case "copy" | "move":
                return self._transfer(*paths, moved=effect.verb == "move", cwd=cwd)
            case "remove":
                return [c for path in paths for c in self._remove(path, cwd)]
            case "create" if effect.text is not None and self._matters(paths[0], cwd):
                return self._write(paths[0], effect.text, None)
        if not paths:
            return [self._opaque("")._replace(by="guess")]
        named = [path for path in paths if self._named(path, cwd)]
        if effect.swap:  # So that the opposite substitution undoes it.
            old, new = effect.swap
            return self.note(*(Change(0.0, p, digest(p, old), digest(p, new)) for p in named))
        return self.note(*map(self._opaque, named))

    def committed(self) -> None:
        self._made.clear()

    def _matters(self, path: str, cwd: str) -> bool:
        return role(path) != "inert" and not is_scratch(path, self.project, cwd)

    def _named(self, path: str, cwd: str) -> bool:
        """A shell command writes logs and output too, so only code is taken to be code."""
        return bool(language(path)) and path[0] not in "$~" and self._matters(path, cwd)

    def _opaque(self, path: str) -> Change:
        return Change(0.0, path, next(self._unique), next(self._unique))

    def note(self, *changes: Change) -> list[Change]:
        for change in changes:
            self._made.setdefault(change.path, []).append(change)
        return list(changes)

    def _write(self, path: str, content: str, original: str | None) -> list[Change]:
        made = self._made.get(path)
        if original is not None:
            before = digest(path, original)
        elif made:
            before = made[-1].after if made[-1].whole else next(self._unique)
        else:
            before = ABSENT
        after = digest(path, content)
        return self.note(Change(0.0, path, before, after, whole=True)) if before != after else []

    def _replace(self, path: str, edit: Mapping[str, Any], original: str | None) -> list[Change]:
        old, new = edit.get("old_string"), edit.get("new_string")
        if not (isinstance(old, str) and isinstance(new, str)):
            return self.note(self._opaque(path))
        lead, trail = _surroundings(path, original or "", old)
        before, after = digest(path, lead + old + trail), digest(path, lead + new + trail)
        if before == after or (not original and _adds_comments(old, new)):
            return []
        change = Change(0.0, path, before, after)
        return self.note(
            change._replace(by="guess") if not original and _is_prose(old, new) else change
        )

    def _under(self, folders: tuple[str, ...]) -> list[str]:
        return [path for path in self._made if any(is_within(path, each) for each in folders)]

    def _undo(self, path: str, keep: int = 0) -> list[Change]:
        made = self._made.get(path, [])
        undone, made[keep:] = made[keep:], []
        return [c._replace(before=c.after, after=c.before) for c in reversed(undone)]

    def _remove(self, target: str, cwd: str) -> list[Change]:
        known = [path for path in self._under((target,)) if self._made[path]]
        changes = []
        for path in known:
            created = self._made[path][0].before == ABSENT
            changes += self._undo(path) if created else self.note(self._opaque(path))
        if not known and self._named(target, cwd):
            # It may be a scratch file that a command made.
            changes += self.note(self._opaque(target)._replace(by="guess"))
        return changes

    def _transfer(self, *paths: str, moved: bool, cwd: str) -> list[Change]:
        source, target = paths
        original, count = self._backups.get(source, ("", 0))
        if original == target:
            return self._undo(target, count)
        self._backups[target] = (source, len(self._made.get(source, ())))
        touched = (source, target) if moved else (target,)
        return self.note(*(self._opaque(path) for path in touched if self._named(path, cwd)))


def _adds_comments(old: str, new: str) -> bool:
    """A passage may start after its indentation, which a comment put before it then moves."""
    if "# " not in (old[:2], new[:2]):
        return False
    before, after = (re.sub(r"\A(?:#.*\s*)+", "", text) for text in (old, new))
    return before == after


def _is_prose(old: str, new: str) -> bool:
    """Whether the lines that differ read like the inside of a comment whose start is not shown."""
    differing = set(old.split("\n")) ^ set(new.split("\n"))
    return all(_PROSE.fullmatch(line) for line in differing if line.strip()) and bool(differing)


def _surroundings(path: str, original: str, passage: str) -> tuple[str, str]:
    """What tells whether a passage starts inside a comment or a docstring."""
    start = original.find(passage) if passage else -1
    if start < 0:
        return "", ""
    end = start + len(passage)
    if extension(path) in ("py", "pyi") and original.count('"""', 0, start) % 2:
        start_of = original.rfind('"""', 0, start)
        first, last = (
            original.rfind("\n", 0, max(0, original.rfind("\n", 0, start_of))),
            original.find('"""', end),
        )
        return original[first + 1 : start], original[end : last + 3] if last >= 0 else ""
    return original[original.rfind("\n", 0, start) + 1 : start], ""
