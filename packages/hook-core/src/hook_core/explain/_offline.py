"""The explanation that needs no model, for a call of any tool."""

from collections.abc import Iterator

from hook_core.explain import _effect as risks
from hook_core.explain._effect import Effect, Explanation, quoted, summarise
from hook_core.explain._paths import reading, spot, writing
from hook_core.explain._shell import line_effects
from hook_core.masking import mask
from hook_core.permissions import ToolCall
from hook_core.permissions.judging import READERS, SHELL_TOOLS, WRITERS, Scene, target_of
from hook_core.permissions.rules import host_of

_LONGEST_REASON = 300
_OTHERS = {
    name: Effect(does, risk)
    for names, does, risk in (
        ("Agent Task", "starts a subagent, whose own calls are checked in turn", risks.NONE),
        ("AskUserQuestion", "asks you a question", risks.NONE),
        ("EnterPlanMode", "starts planning", risks.NONE),
        ("ExitPlanMode", "asks you to approve a plan, so that work can start", risks.NONE),
        ("TodoWrite TaskCreate TaskUpdate", "updates the agent's task list", risks.UNDOABLE),
        ("Skill", "loads a skill, which may bring commands and permissions", risks.OPAQUE),
    )
    for name in names.split()
}


def explain_offline(call: ToolCall, scene: Scene) -> Explanation:
    return summarise(effects_of(call, scene), _reasoning(call))


def effects_of(call: ToolCall, scene: Scene) -> Iterator[Effect]:
    if call.tool in SHELL_TOOLS:
        yield from line_effects(call.subject, scene)
        if call.input.get("dangerouslyDisableSandbox"):
            yield Effect("leaves the sandbox", risks.OPAQUE)
    elif call.tool in READERS | WRITERS:
        target = target_of(call, scene)
        # Through a link, the file that matters is the one at its far end.
        landing = scene.locate(target.forms[-1]) if not scene.is_inside(target) else target
        spots = [spot(scene.shown(landing), [target], True, scene)]
        if call.tool in READERS:
            yield from reading("reads" if call.tool == "Read" else "searches", spots)
        else:
            verb = "creates or replaces" if call.tool == "Write" else "edits"
            yield from writing(verb, spots, risks.UNDOABLE)
    elif call.tool == "WebFetch":
        host = host_of(call.subject) or call.subject
        yield Effect(f"downloads a page from {quoted(host)}", risks.NETWORK)
    elif call.tool == "WebSearch":
        yield Effect(f"searches the web for {quoted(call.subject)}", risks.NETWORK)
    elif call.tool.startswith("mcp__"):
        server, _, tool = call.tool.removeprefix("mcp__").partition("__")
        does = f"calls {quoted(tool)} on the MCP server {quoted(server)}"
        yield Effect(f"{does}, which ClaudeNext does not know", risks.UNKNOWN)
    else:
        does = f"uses the tool {quoted(call.tool)}, which ClaudeNext does not know"
        yield _OTHERS.get(call.tool, Effect(does, risks.UNKNOWN))


def _reasoning(call: ToolCall) -> str:
    """Only the agent knows why, so this is its own word and is marked as that."""
    key = "prompt" if call.tool == "WebFetch" else "description"
    given = None if call.tool.startswith("mcp__") else call.input.get(key)
    if not isinstance(given, str) or not given.strip():
        return "The agent gave no reason."
    said = " ".join(mask(given[:4000]).split())
    return f"The agent says: {said[:_LONGEST_REASON]}{'…' * (len(said) > _LONGEST_REASON)}"
