"""Judging a read or a write of one path, whether a file tool or a command does it."""

from collections.abc import Iterator, Sequence

from hook_core.permissions._verdict import Ground, Mode, Rule
from hook_core.permissions.judging._protected import Protection, is_stray_memory, protection
from hook_core.permissions.judging._ruling import (
    NO_OPINION,
    READ_ONLY,
    Context,
    Ruling,
    by_rule,
    uncovered,
)
from hook_core.permissions.judging._scene import Scene, Target
from hook_core.permissions.rules import PathPattern, RuleList, path_pattern


def restricted(
    target: Target, context: Context, deny: Sequence[str], ask: Sequence[str]
) -> Ruling | None:
    """The first deny or ask rule that names `target`, among those of the given tools."""
    for rules, tools in ((context.policy.deny, deny), (context.policy.ask, ask)):
        for form in target.forms:
            if rule := _matching(rules, tools, form, context.scene):
                return by_rule(rule)
    return None


def allowed(target: Target, context: Context, *tools: str) -> Ruling | None:
    found = [_matching(context.policy.allow, tools, form, context.scene) for form in target.forms]
    return by_rule(found[0]) if found[0] and all(found) else None


def reading(target: Target, context: Context) -> Ruling:
    if context.scene.is_inside(target):
        return READ_ONLY
    return allowed(target, context, "Read", "Edit") or outside(target, context.scene)


def writing(target: Target, context: Context, *tools: str) -> Ruling:
    """A write that only a path rule or the mode can permit."""
    scene = context.scene
    if context.mode is Mode.PLAN:
        return Ruling(Ground.PERSON, f"it writes {scene.shown(target)} in plan mode")
    if by_path_rule := allowed(target, context, *tools):
        return by_path_rule
    if not scene.is_inside(target):
        return outside(target, scene)
    if context.accepts_edits:
        return Ruling(Ground.MODE, f"{context.mode} mode accepts edits inside the project")
    return uncovered(f"no Edit rule covers {scene.shown(target)}")


def outside(target: Target, scene: Scene) -> Ruling:
    return uncovered(f"{scene.shown(target)} is outside the project")


def protected(target: Target, context: Context, *, seen: bool, asked: bool) -> Ruling | None:
    """`seen`: Claude Code knows of this write. `asked`: it would ask, protected or not."""
    level = protection(target, context.scene)
    if level < (Protection.ALWAYS if context.mode is Mode.BYPASS else Protection.ORDINARY):
        return NO_OPINION if is_stray_memory(target, context.scene) else None
    asks_anyway = asked or (seen and level is not Protection.OURS)
    speak = context.mode in (Mode.BYPASS, Mode.AUTO) or not asks_anyway
    reason = f"it writes {context.scene.shown(target)}, which is protected"
    return Ruling(Ground.PROTECTED, reason, speak=speak)


def _matching(rules: RuleList, tools: Sequence[str], path: str, scene: Scene) -> Rule | None:
    narrow = rules.kind == "allow"
    hits: list[tuple[Rule, str, set[int]]] = []
    for rule, tool, specifier in rules.for_paths(*tools):
        pattern = path_pattern(tool, specifier, narrow=narrow)
        depths = set().union(*_depths(pattern, rule, path, scene, narrow))
        if not pattern.negated:
            hits += [(rule, tool, depths)] * bool(depths)
            continue
        # `!` takes back earlier rules of its own list only, so no file can undo another's deny.
        for earlier, earlier_tool, earlier_depths in hits:
            if (earlier.file, earlier_tool) == (rule.file, tool):
                earlier_depths.difference_update(
                    set(earlier_depths) if narrow and depths else depths
                )
    return next((rule for rule, _, depths in hits if depths), None)


def _depths(
    pattern: PathPattern, rule: Rule, path: str, scene: Scene, narrow: bool
) -> Iterator[set[int]]:
    if pattern.anchor == "here":
        bases = [scene.cwd] if narrow else [scene.cwd, scene.project]
    elif pattern.anchor == "settings":
        own = [scene.project] * (rule.scope == "managed" and not narrow)
        bases = (
            [scene.project] if rule.scope in ("project", "local") else [str(rule.file.parent), *own]
        )
    else:
        bases = [scene.home if pattern.anchor == "home" else "/"]
    for base in scene.forms(*bases):
        yield pattern.depths(base, path) if narrow else pattern.depths(base.lower(), path.lower())
    if pattern.stem and not narrow:
        real = scene.disk.resolve(f"{bases[0].rstrip('/')}/{pattern.stem}")
        yield pattern.depths(real.lower(), path.lower(), past_stem=True)
