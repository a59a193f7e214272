"""Which path rule names a path."""

import glob
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from hook_core.permissions._verdict import Rule
from hook_core.permissions.judging._scene import Scene
from hook_core.permissions.rules import PathPattern, RuleList, path_pattern


class _Hit(NamedTuple):
    """A rule that matches, and how deep in the path the folders or the file that it matches lie."""

    rule: Rule
    tool: str
    depths: set[int]


def matching_rule(rules: RuleList, tools: Sequence[str], path: str, scene: Scene) -> Rule | None:
    """The first of the rules for these tools that names `path`, and that no `!` takes back."""
    is_allow = rules.kind == "allow"
    hits: list[_Hit] = []
    for rule, tool, specifier in rules.for_paths(*tools):
        pattern = path_pattern(tool, specifier, narrow=is_allow)
        depths = _depths(pattern, rule, path, scene)
        if not depths:
            continue
        if not pattern.negated:
            hits.append(_Hit(rule, tool, depths))
            continue
        # `!` takes back earlier rules of its own list only, so no file can undo another's deny.
        for hit in hits:
            if (hit.rule.file, hit.tool) == (rule.file, tool):
                hit.depths.difference_update(set(hit.depths) if is_allow else depths)
    return next((hit.rule for hit in hits if hit.depths), None)


def named_places(rules: RuleList, tool: str, scene: Scene) -> Iterator[str]:
    """What exists of the paths that deny or ask rules name, taking each `**` for no folder."""
    for rule, _, specifier in rules.for_paths(tool):
        pattern = path_pattern(tool, specifier, narrow=False)
        if pattern.negated:
            continue
        names = "/".join(name for name in pattern.names if name != "**")
        for base in scene.forms(*_bases(pattern, rule, scene)):
            paths = scene.disk.expand(f"{glob.escape(base.rstrip('/'))}/{names}") or ()
            yield from filter(scene.disk.exists, paths)


def _depths(pattern: PathPattern, rule: Rule, path: str, scene: Scene) -> set[int]:
    bases = _bases(pattern, rule, scene)
    if rule.kind == "allow":
        return {depth for base in scene.forms(*bases) for depth in pattern.depths(base, path)}
    path = path.lower()
    depths = {depth for base in scene.forms(*bases) for depth in pattern.depths(base.lower(), path)}
    if pattern.stem:
        real = scene.disk.resolve(f"{bases[0].rstrip('/')}/{pattern.stem}")
        depths |= pattern.depths(real.lower(), path, past_stem=True)
    return depths


def _bases(pattern: PathPattern, rule: Rule, scene: Scene) -> list[str]:
    """The folders that a pattern starts from. A deny or an ask holds from each likely one."""
    is_allow = rule.kind == "allow"
    if pattern.anchor == "root":
        return ["/"]
    if pattern.anchor == "home":
        return [scene.home]
    if pattern.anchor == "here":
        return [scene.cwd] if is_allow else [scene.cwd, scene.project]
    if rule.scope in ("project", "local"):
        return [scene.project]
    if rule.scope == "managed" and not is_allow:
        return [str(rule.file.parent), scene.project]
    return [str(rule.file.parent)]
