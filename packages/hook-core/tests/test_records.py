"""Typed rows: what is stored, and what becomes of rows that do not fit."""

import inspect
import json
import re
from dataclasses import fields
from pathlib import Path

import pytest

from hook_core.ledger import read_rows
from hook_core.records import Record, core, decode, encode, gate, monitor, pair, panel, read, write
from hook_core.records.core import CallRow, ResultRow
from hook_core.records.gate import ChangedFile, ProbeRow, StoredReceipt, VerdictRow
from hook_core.records.monitor import PullRow
from hook_core.records.panel import AskRow, DecisionRow

ROOT = Path(__file__).parents[3]
TYPES = [
    each
    for module in (core, panel, gate, monitor)
    for _, each in inspect.getmembers(module, inspect.isclass)
    if issubclass(each, Record) and "KIND" in vars(each)
]


def test_each_kind_has_one_type():
    assert len({each.KIND for each in TYPES}) == len(TYPES)


@pytest.mark.parametrize("sample", ["1/ledger.jsonl", "2/ledger.jsonl", "2/rarer-rows.jsonl"])
def test_stored_rows_are_written_back_with_every_field(sample):
    rows = list(read_rows(ROOT / "tests/compatibility/stored" / sample))
    for row, record in zip(rows, decode(rows, *TYPES), strict=True):
        written = {"v": 1, "kind": record.KIND, "at": record.at, **encode(record)}
        assert {key: written.get(key) for key in row} == row


@pytest.mark.parametrize("record_type", TYPES)
@pytest.mark.parametrize("misfit", [None, [[]], {"a": []}])
def test_a_field_of_another_type_takes_its_default_or_is_emptied(record_type, misfit):
    row = {field.name: misfit for field in fields(record_type)} | {"kind": record_type.KIND}
    [record] = decode([row], record_type)
    for field in fields(record_type):
        value = getattr(record, field.name)
        is_nested = hasattr(value, "__dataclass_fields__")
        assert value in (field.default, (), {}) or (is_nested and value == type(value)())


def test_a_doubtful_value_is_never_the_good_news():
    rows = [
        {"kind": "probe", "outcome": "passed?", "passed": True},
        {"kind": "verdict", "verified": "yes", "receipt": {"state": "newer"}},
        {"kind": "pr", "verdict": "ready", "green": 1},
    ]
    probe, verdict, pull = decode(rows, ProbeRow, VerdictRow, PullRow)
    assert (probe.outcome, probe.passed) == ("unknown", 0)
    assert (verdict.verified, verdict.receipt.state) == (False, "unchecked")
    assert pull.tone == "warn"


def test_a_record_comes_back_as_it_was_written(machine):
    session = machine.session()
    receipt, files = StoredReceipt("failing", "✗ 1 fails"), (ChangedFile("a.py", 1, None),)
    write(session, VerdictRow(verdict="warn", receipt=receipt, files=files))
    write(session, ResultRow(id="1"))
    [verdict] = read(session, VerdictRow)
    assert (verdict.verdict, verdict.receipt, verdict.files) == ("warn", receipt, files)
    stored = json.loads(session.ledger.read_text().splitlines()[1])
    assert set(stored) == {"v", "kind", "at", "id", "tool", "key", "ok"}


@pytest.mark.parametrize(
    ("verdict", "green", "tone"),
    [
        ("ready", True, "good"),
        ("merged", True, "good"),
        ("ready", False, "warn"),
        ("merged", False, "warn"),
        ("blocked", True, "warn"),
        ("conflict", True, "bad"),
    ],
)
def test_a_pull_request_is_good_only_with_green_checks(verdict, green, tone):
    assert PullRow(verdict=verdict, green=green).tone == tone


def test_twins_are_asked_about_in_turn():
    first, second = pair(
        [
            CallRow(id="1", key="k"),
            CallRow(id="2", key="k"),
            AskRow(request="a", key="k"),
            DecisionRow(request="a", decision="allow", by="panel"),
            AskRow(request="b", key="k"),
            DecisionRow(request="b", decision="deny", by="panel"),
            ResultRow(id="1", ok=True),
        ]
    )
    assert (first.ask.request, first.result.ok, first.is_denied) == ("a", True, False)
    assert (second.ask.request, second.result, second.refused_by_person) == ("b", None, True)


@pytest.mark.parametrize("cards", [(True, False), (False, True)])
def test_a_prompt_that_two_environments_note_is_one_and_keeps_its_card(cards):
    asks = [AskRow(request=str(card), key="k", card=card) for card in cards]
    [attempt] = pair([CallRow(id="1", key="k"), *asks])
    assert (attempt.ask.request, attempt.has_card) == ("True", True)


def test_the_manual_names_only_fields_that_exist():
    page = (ROOT / "docs/architecture.md").read_text()
    listed = dict(re.findall(r"^\| [\w-]+ \| `([\w-]+)` \| .* \| (.*) \|$", page, re.MULTILINE))
    known = {each.KIND: {field.name for field in fields(each)} for each in TYPES}
    assert "call" in listed
    for kind, names in listed.items():
        assert set(re.findall(r"`(\w+)`", names)) <= known[kind], kind
