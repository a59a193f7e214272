"""Judging a read or a write of one path, whether a file tool or a command does it."""

import posixpath
from collections.abc import Iterator, Sequence
from glob import has_magic

from hook_core.permissions._verdict import Ground, Mode
from hook_core.permissions.judging._path_matching import matching_rule
from hook_core.permissions.judging._protected import (
    Protection,
    Stake,
    is_protected_by_the_client,
    is_stray_memory,
    protection,
    stake_in,
)
from hook_core.permissions.judging._ruling import (
    NO_OPINION,
    READ_ONLY,
    Context,
    Ruling,
    by_rule,
    uncovered,
)
from hook_core.permissions.judging._scene import Scene, Target
from hook_core.permissions.rules import RuleList
from hook_core.programs import Use


def restricted(
    target: Target, context: Context, deny: Sequence[str], ask: Sequence[str]
) -> Ruling | None:
    """The first deny or ask rule that names `target`, among those of the given tools."""
    for rules, tools in ((context.policy.deny, deny), (context.policy.ask, ask)):
        for form in target.forms:
            if rule := matching_rule(rules, tools, form, context.scene):
                return by_rule(rule)
    return None


def allowed(target: Target, context: Context, *tools: str) -> Ruling | None:
    found = [
        matching_rule(context.policy.allow, tools, form, context.scene) for form in target.forms
    ]
    return by_rule(found[0]) if found[0] and all(found) else None


def reading(target: Target, context: Context) -> Ruling:
    if context.scene.is_inside(target):
        return READ_ONLY
    return allowed(target, context, "Read", "Edit") or outside(target, context.scene)


def writing(target: Target, context: Context) -> Ruling:
    """A write that only a path rule or the mode can permit."""
    scene = context.scene
    if context.mode is Mode.PLAN:
        return Ruling(Ground.PERSON, f"it writes {scene.shown(target)} in plan mode")
    if by_path_rule := allowed(target, context, "Edit"):
        return by_path_rule
    if not scene.is_inside(target):
        return outside(target, scene)
    if context.accepts_edits:
        return Ruling(Ground.MODE, f"{context.mode} mode accepts edits inside the project")
    return uncovered(f"no Edit rule covers {scene.shown(target)}")


def outside(target: Target, scene: Scene) -> Ruling:
    return uncovered(f"{scene.shown(target)} is outside the project")


def drops_ask(edited: Sequence[Target], context: Context) -> bool:
    """Whether Claude Code would ignore our `ask` about a call that it sees edit these paths."""
    if context.mode is not Mode.BYPASS:
        return False
    return any(is_protected_by_the_client(target, context.scene) for target in edited)


def protected(
    target: Target,
    context: Context,
    *,
    seen: bool,
    asked: bool,
    dropped: bool,
    use: Use = "write",
) -> Iterator[Ruling]:
    """The ruling on a write to `target`, if that is protected.

    `seen` says that Claude Code knows of this write, `asked` that it would ask, protected or not,
    and `dropped` that it would ignore our `ask`.
    """
    level = protection(target, context.scene)
    reason = f"it writes {context.scene.shown(target)}, which is protected"
    if context.mode is Mode.BYPASS and level >= Protection.ALWAYS:
        if _is_worth_stopping(target, context, dropped, use):
            yield Ruling(Ground.PROTECTED, reason)
        else:
            yield NO_OPINION
    elif context.mode is not Mode.BYPASS and level >= Protection.ORDINARY:
        client_asks = asked or (seen and is_protected_by_the_client(target, context.scene))
        yield Ruling(Ground.PROTECTED, reason, speak=context.mode is Mode.AUTO or not client_asks)
    elif is_stray_memory(target, context.scene):
        yield NO_OPINION


def _is_worth_stopping(target: Target, context: Context, dropped: bool, use: Use) -> bool:
    """In bypassPermissions. Where an ask is dropped, to stop a call is to deny it."""
    stake = stake_in(target, context.scene, only_creates=use == "create")
    if stake is Stake.THE_RULES:
        return True
    if _is_allowed_by_name(target, context):
        return False
    if stake is Stake.LASTING:
        return True
    # A script that may be written there unasked may also be made executable.
    return not dropped and use != "mode"


def _is_allowed_by_name(target: Target, context: Context) -> bool:
    """Whether allow rules name this very file, and not a folder or a pattern that holds it."""
    names = {posixpath.basename(form) for form in target.forms}
    listed = context.policy.allow.for_paths("Edit")
    exact = (
        rule for rule, _, text in listed if not has_magic(text) and text.split("/")[-1] in names
    )
    rules = RuleList("allow", exact)
    return all(matching_rule(rules, ["Edit"], form, context.scene) for form in target.forms)
