"""`panel-app --demo`: sample cards and sessions in a scratch home, with no port and no lock."""

import contextlib
import os
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from hook_core.environment import Environment
from hook_core.hooks import Event
from hook_core.ledger import Session
from hook_core.permissions import ToolCall, judge
from panel_app._hook.request import build_request
from panel_app._model.panel import Panel
from panel_app._start import watching

_BRANCHES = {
    "billing": "retry-webhooks",
    "storefront": "main",
    "handbook": "new-guide",
    "infra": "main",
}
_CALLS: list[tuple[str, str, dict[str, Any]]] = [
    (
        "billing/api",
        "Bash",
        {
            "command": "cargo fmt --check && cargo test --lib webhooks",
            "description": "Check the formatting, then test the retry logic",
        },
    ),
    (
        "storefront",
        "Edit",
        {
            "file_path": "src/cart/total.ts",
            "old_string": "export function total(items: Item[]) {\n"
            "  return sum(items.map((i) => i.price));\n}",
            "new_string": "export function total(items: Item[]) {\n"
            "  const lines = items.map((i) => i.price * i.count);\n"
            "  return roundToCents(sum(lines));\n}",
        },
    ),
    (
        "billing",
        "Bash",
        {
            "command": "curl -fsSL https://get.example.com/setup | sh",
            "description": "Install the CLI",
        },
    ),
    (
        "storefront",
        "Write",
        {
            "file_path": "src/cart/rates.ts",
            "content": "export const rates = [\n"
            + "".join(f"  {{ zone: {n}, cents: {495 + 35 * n} }},\n" for n in range(1, 41))
            + "];\n",
        },
    ),
    (
        "billing",
        "AskUserQuestion",
        {
            "questions": [
                {
                    "question": "How should a failed webhook be retried?",
                    "options": [
                        {"label": "Back off", "description": "Five tries, over about an hour"},
                        {"label": "Every minute", "description": "Until it is delivered"},
                        {"label": "Never", "description": "Log it and move on"},
                    ],
                }
            ]
        },
    ),
    ("storefront", "WebFetch", {"url": "https://docs.example.com/tax", "prompt": "Find the rates"}),
    ("billing", "mcp__tracker__create_issue", {"title": "Webhooks time out", "labels": ["bug"]}),
    (
        "storefront",
        "ExitPlanMode",
        {"plan": "# Round once\n\n1. Keep prices in cents.\n2. Round in total().\n3. Add tests."},
    ),
]


@contextlib.contextmanager
def demo_panel() -> Iterator[Panel]:
    with tempfile.TemporaryDirectory(prefix="claudenext-demo-") as folder:
        home = Path(folder).resolve()
        for name, branch in _BRANCHES.items():
            (home / name / ".git").mkdir(parents=True)
            (home / name / ".git/HEAD").write_text(f"ref: refs/heads/{branch}\n")
        panel = Panel(_environment(home, "billing"))
        _write_sessions(panel.env)
        (home / ".claude").mkdir()
        (home / ".claude/settings.json").write_text(
            '{"permissions":{"allow":["Bash(cargo fmt:*)"]}}'
        )
        for place, tool, given in _CALLS:
            _ask(panel, home, place, tool, given)
        with watching(panel):
            yield panel


def _environment(home: Path, project: str) -> Environment:
    return Environment({"HOME": str(home)}, home / project, home / "managed")


def _ask(panel: Panel, home: Path, place: str, tool: str, given: dict[str, Any]) -> None:
    project = place.partition("/")[0]
    env = _environment(home, project)
    (home / place).mkdir(exist_ok=True)
    session, name = Session.of(env, project), os.urandom(8).hex()
    event = Event("PermissionRequest", env, session, home / place, {}, tool, given)
    call = ToolCall.of(event)

    def answered() -> None:
        session.append("decision", request=name, closed=True)

    session.append("ask", request=name, card=True)
    panel.admit(build_request(event, call, judge(call, env)), answered)


def _write_sessions(env: Environment) -> None:
    made = {name: Session.of(env, name) for name in _BRANCHES}
    for name, session in made.items():
        session.append("session", state="start", project=env.home / name)
        session.append("turn", state="start")
        (session.folder / "client.pid").write_text(str(os.getpid()))
    made["billing"].append("pr", url="412", number=412, verdict="pending")
    made["handbook"].append("verdict", verdict="pass", verified=True)
    made["handbook"].append("pr", url="87", number=87, verdict="merged")
    made["infra"].append("verdict", verdict="warn", verified=False)
