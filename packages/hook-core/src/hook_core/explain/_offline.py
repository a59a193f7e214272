"""The explanation that needs no model, for a call of any tool."""

from collections.abc import Iterator

from hook_core import calls
from hook_core._claude.tools import PLANNING_TOOL, TASK_LIST_TOOLS
from hook_core.explain import _risks as risks
from hook_core.explain._paths import Spot, reading, spot, writing
from hook_core.explain._shell import line_steps
from hook_core.explain._steps import Explanation, Step, one_masked_line, quoted, summarise
from hook_core.permissions import ToolCall
from hook_core.permissions.judging import Scene, target_of
from hook_core.permissions.rules import host_of

_LONGEST_REASON = 300
_ALWAYS_THE_SAME: dict[type, Step] = {
    calls.Subagent: Step("starts a subagent, whose own calls are checked in turn", risks.NONE),
    calls.Questions: Step("asks you a question", risks.NONE),
    calls.Plan: Step("asks you to approve a plan, so that work can start", risks.NONE),
    calls.Skill: Step("loads a skill, which may bring commands and permissions", risks.OPAQUE),
}


def explain_offline(call: ToolCall, scene: Scene) -> Explanation:
    return summarise(_steps(call, scene), _reasoning(call))


def _steps(call: ToolCall, scene: Scene) -> Iterator[Step]:
    match meaning := calls.read_call(call.tool, call.input):
        case calls.Shell():
            yield from line_steps(meaning.command, scene)
            if meaning.outside_sandbox:
                yield Step("leaves the sandbox", risks.OPAQUE)
        case calls.FileRead():
            yield from reading("searches" if meaning.searches else "reads", [_spot(call, scene)])
        case calls.FileEdit():
            verb = "edits" if meaning.content is None else "creates or replaces"
            yield from writing(verb, [_spot(call, scene)], risks.UNDOABLE)
        case calls.Fetch(url=url):
            yield Step(f"downloads a page from {quoted(host_of(url) or url)}", risks.NETWORK)
        case calls.WebSearch(query=query):
            yield Step(f"searches the web for {quoted(query)}", risks.NETWORK)
        case calls.Mcp(server=server, name=name):
            does = f"calls {quoted(name)} on the MCP server {quoted(server)}"
            yield Step(f"{does}, which ClaudeNext does not know", risks.UNKNOWN)
        case _:
            yield _ALWAYS_THE_SAME.get(type(meaning)) or _other(call.tool)


def _other(tool: str) -> Step:
    if tool == PLANNING_TOOL:
        return Step("starts planning", risks.NONE)
    if tool in TASK_LIST_TOOLS:
        return Step("updates the agent's task list", risks.UNDOABLE)
    return Step(f"uses the tool {quoted(tool)}, which ClaudeNext does not know", risks.UNKNOWN)


def _spot(call: ToolCall, scene: Scene) -> Spot:
    target = target_of(call, scene)
    # Through a link, the file that matters is the one at its far end.
    landing = target if scene.is_inside(target) else scene.locate(target.forms[-1])
    return spot(scene.shown(landing), [target], True, scene)


def _reasoning(call: ToolCall) -> str:
    """Only the agent knows why, so this is its own word and is marked as that."""
    match calls.read_call(call.tool, call.input):
        case (
            calls.Shell(description=said)
            | calls.Subagent(description=said)
            | calls.Fetch(prompt=said)
        ) if said.strip():
            return f"The agent says: {one_masked_line(said, _LONGEST_REASON)}"
    return "The agent gave no reason."
