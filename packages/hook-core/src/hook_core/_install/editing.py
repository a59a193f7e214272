"""Putting our entries into the content of a settings file, around the user's own hooks. Pure."""

from collections.abc import Sequence

from hook_core._runtime.entries import Entry, Json, hook_groups


def replace_entries(settings: Json, wanted: Sequence[Entry]) -> None:
    """Make `wanted` our only entries. One that is already right stays where it is."""
    missing = [(entry.route.event, entry.to_json()) for entry in wanted]
    emptied = set()
    for event, group in list(hook_groups(settings)):
        for hook in [hook for hook in group["hooks"] if Entry.parse(hook)]:
            if (event, hook) in missing:
                missing.remove((event, hook))
                continue
            group["hooks"].remove(hook)
            if not group["hooks"]:
                settings["hooks"][event] = [g for g in settings["hooks"][event] if g is not group]
                emptied.add(event)
    for event, hook in missing:
        settings.setdefault("hooks", {}).setdefault(event, []).append({"hooks": [hook]})
    for event in emptied:
        if not settings["hooks"][event]:
            del settings["hooks"][event]
    if emptied and not settings["hooks"]:
        del settings["hooks"]


def shape_fault(settings: Json, wanted: Sequence[Entry]) -> str | None:
    """What keeps `wanted` from going into `settings`, if anything does."""
    events = settings.get("hooks", {})
    if wanted and not isinstance(events, dict):
        return '"hooks" must be an object'
    for event in (entry.route.event for entry in wanted):
        if not isinstance(events.get(event, []), list):
            return f'"hooks.{event}" must be a list'
    return None
