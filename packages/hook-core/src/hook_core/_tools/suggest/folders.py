"""Gathering the rules for many files into one rule for their folder."""

import posixpath
from collections import defaultdict
from collections.abc import Callable, Collection

from hook_core.permissions.rules import parse_rule, path_pattern, write_rule

_FEWEST_ENTRIES = 3
"""Work on this many of a folder's files or subfolders is work on the folder."""


def gather(rules: Collection[str], is_fit: Callable[[str, str], bool]) -> dict[str, str]:
    """The wider rule that stands in for each of `rules`, where there is one.

    `is_fit` is given a wider rule, and a rule that it would replace.
    """
    options = {rule: _wider_rules(rule) for rule in rules}
    entries: dict[str, set[str]] = defaultdict(set)
    for wider_rules in options.values():
        for wider, entry in wider_rules.items():
            entries[wider].add(entry)

    gathered = {}
    for rule, wider_rules in options.items():
        for wider in wider_rules:
            is_worked_on = wider in rules or len(entries[wider]) >= _FEWEST_ENTRIES
            if is_worked_on and is_fit(wider, rule):
                gathered[rule] = wider
                break
    return gathered


def _wider_rules(rule: str) -> dict[str, str]:
    """The rules that might replace this one, widest first, each with the entry that leads to it.

    For `Edit(/src/api/**)` that is `Edit(/src/**)` with `api`.
    """
    tool, specifier = parse_rule(rule) or ("", None)
    if tool not in ("Read", "Edit") or specifier is None:
        return {}
    pattern = path_pattern(tool, specifier, narrow=True)
    if pattern.anchor == "settings":
        found = _in_project(pattern.names, is_file=not specifier.endswith("/**"))
    else:
        found = _elsewhere(specifier.removesuffix("/**"))
    return {write_rule(tool, path): entry for path, entry in found.items()}


def _in_project(names: tuple[str, ...], *, is_file: bool) -> dict[str, str]:
    """Any folder on the way, but never all of the project: at its top, files of one type."""
    if is_file and len(names) == 1:
        extension = posixpath.splitext(names[0])[1]
        return {f"/*{extension}": names[0]} if extension else {}
    return {f"/{'/'.join(names[:depth])}/**": names[depth] for depth in range(1, len(names))}


def _elsewhere(path: str) -> dict[str, str]:
    """The file's own folder, unless that is the home, or one that every program shares."""
    folder, name = posixpath.split(path)
    is_top_level = "/" not in folder.lstrip("/")
    if is_top_level or posixpath.basename(folder) == "tmp":
        return {}
    return {f"{folder}/**": name}
