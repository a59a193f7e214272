"""The demo's sessions: one for each way in which a session can stand."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from hook_core import calls
from hook_core.records import Record
from hook_core.records.core import CallRow, TurnRow
from hook_core.records.gate import (
    ChangedFile,
    ReceiptState,
    ShippedRow,
    StoredReceipt,
    VerdictRow,
)
from hook_core.records.monitor import PullRow


@dataclass(frozen=True, slots=True)
class Prompt:
    """A call that waits for the person, as Claude Code would send it."""

    tool: str
    input: Mapping[str, Any]


@dataclass(frozen=True, slots=True)
class Sample:
    project: str
    title: str
    asked: str
    minutes_ago: int = 0
    since_then: tuple[Record, ...] = ()
    prompts: tuple[Prompt, ...] = ()


def _judged(state: ReceiptState, line: str, *files: ChangedFile) -> VerdictRow:
    receipt = StoredReceipt(state, line)
    return VerdictRow(verdict="pass", verified=state == "verified", receipt=receipt, files=files)


def _pull(project: str, number: int, verdict: str, *, green: bool = False) -> PullRow:
    url = f"https://github.com/example/{project}/pull/{number}"
    return PullRow(url=url, number=number, verdict=verdict, green=green)


BRANCHES = {"billing": "retry-webhooks", "shop": "main", "handbook": "main", "infra": "arm"}
ALLOWED = ["Bash(cargo fmt:*)"]

_TEST = {
    "command": "cargo fmt --check && cargo test --lib webhooks",
    "description": "Check the formatting, then test the retry logic",
}
_CLEAN = {"command": "git clean -fdx", "description": "Start from a clean tree"}
_EDIT = {
    "file_path": "src/cart/total.ts",
    "old_string": "export function total(items: Item[]) {\n"
    "  return sum(items.map((i) => i.price));\n}",
    "new_string": "export function total(items: Item[]) {\n"
    "  const lines = items.map((i) => i.price * i.count);\n"
    "  return roundToCents(sum(lines));\n}",
}
_QUESTION = {
    "question": "How should a failed webhook be retried?",
    "options": [
        {"label": "Back off", "description": "Five tries, over about an hour"},
        {"label": "Every minute", "description": "Until it is delivered"},
        {"label": "Never", "description": "Log it and move on"},
    ],
}

SAMPLES = (
    Sample(
        "billing",
        "Retry failed webhooks",
        "Webhooks are lost when the receiver is down. Retry them, and add tests.",
        prompts=(
            Prompt(calls.SHELL_TOOL, _TEST),
            Prompt(calls.SHELL_TOOL, _CLEAN),
            Prompt(calls.QUESTION_TOOL, {"questions": [_QUESTION]}),
            Prompt("Edit", _EDIT),
        ),
    ),
    Sample(
        "infra",
        "Move CI to arm runners",
        "Move the CI jobs to the arm runners, and compare their times.",
        minutes_ago=41,
        since_then=(TurnRow(state="failed", excerpt="Credit balance is too low."),),
    ),
    Sample(
        "shop",
        "Tax for EU orders",
        "Charge VAT on orders from the EU, by the buyer's country.",
        minutes_ago=18,
        since_then=(
            ShippedRow(outcome="pass", detail="4f1c2ab Charge VAT by the buyer's country"),
            _pull("shop", 412, "failing"),
            _judged(
                "failing",
                "✗ 2 of 42 tests fail in api",
                ChangedFile("api/tax.py", 64, 9),
                ChangedFile("api/tests/test_tax.py", 38, 0),
            ),
            TurnRow(state="end", excerpt="VAT is in, but two refund tests still fail on rounding."),
        ),
    ),
    Sample(
        "shop",
        "Speed up product search",
        "Search takes two seconds on the big catalogue. Make it fast.",
        minutes_ago=7,
        since_then=(
            _judged("unchecked", "○ nothing ran since search.py changed"),
            TurnRow(
                state="end",
                excerpt="An index makes it 40 ms, but needs a migration. May I lock the table?",
                closing="question",
                question="May I lock the table for the migration?",
            ),
        ),
    ),
    Sample(
        "shop",
        "Upgrade to React 19",
        "Upgrade the storefront to React 19.",
        since_then=(CallRow(id="1", tool=calls.SHELL_TOOL, subject="pnpm vitest run"),),
    ),
    Sample(
        "billing",
        "Invoice PDFs in German",
        "Translate the invoice template into German.",
        minutes_ago=25,
        since_then=(
            _judged("partial", "◐ lint clean · tests not run since invoice.rs changed"),
            TurnRow(state="end", excerpt="The template is translated, dates and amounts too."),
        ),
    ),
    Sample(
        "shop",
        "Fix the double checkout",
        "A double click on Pay makes two orders. Fix it and open a pull request.",
        minutes_ago=12,
        since_then=(
            ShippedRow(outcome="pass", detail="9be03d1 Give each payment an idempotency key"),
            _pull("shop", 409, "ready", green=True),
            _judged(
                "verified",
                "✓ 42 tests passed on this code · lint clean",
                ChangedFile("api/checkout.py", 21, 4),
            ),
            TurnRow(state="end", excerpt="Each payment now has an idempotency key."),
        ),
    ),
    Sample(
        "handbook",
        "Explain the release steps",
        "How do we cut a release?",
        minutes_ago=70,
        since_then=(TurnRow(state="end", excerpt="Tag main, and the release job does the rest."),),
    ),
)
