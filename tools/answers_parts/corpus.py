"""The command lines to ask about: those of the case files, and those that transcripts ran."""

import json
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from pathlib import Path

CASES = Path(__file__).parents[2] / "packages/hook-core/tests/data"
PROJECT = "{project}"
"""Stands in a command for the folder that it ran in, as in the case files."""


@dataclass(frozen=True)
class Sample:
    """A command line, and how it went when it first ran."""

    command: str
    output: str = ""
    failed: bool = False


def samples(transcripts: Path | None, leave_out: Collection[str]) -> list[Sample]:
    """Each distinct line once. `leave_out` names folders in `transcripts` that are never opened."""
    found = list(_from_cases())
    if transcripts:
        present = {entry.name for entry in transcripts.iterdir()}
        if unknown := set(leave_out) - present:
            raise SystemExit(f"{transcripts} has no {', '.join(sorted(unknown))} to leave out.")
        for name in sorted(present - set(leave_out)):
            entry = transcripts / name
            files = sorted(entry.rglob("*.jsonl")) if entry.is_dir() else [entry]
            found += [sample for file in files for sample in _from_transcript(file)]
    first: dict[str, Sample] = {}
    for sample in found:
        first.setdefault(sample.command, sample)
    return list(first.values())


def _rows(file: Path) -> Iterator[dict]:
    for line in file.read_bytes().splitlines():
        try:
            row = json.loads(line)
        except ValueError:
            continue
        if isinstance(row, dict):
            yield row


def _from_cases() -> Iterator[Sample]:
    for name in ("rules.jsonl", "host-decisions.jsonl"):
        for case in _rows(CASES / name):
            if case["tool_name"] == "Bash":
                yield Sample(case["tool_input"]["command"])


def _from_transcript(file: Path) -> Iterator[Sample]:
    """Reads the rows itself, so that a change to the product's reader cannot change the corpus."""
    commands: dict[str, str] = {}
    results: dict[str, dict] = {}
    for row in _rows(file):
        for block in _blocks(row):
            match block:
                case {"type": "tool_use", "name": "Bash", "input": {"command": str(command)}}:
                    folder = row.get("cwd") or PROJECT
                    commands[block["id"]] = command.replace(folder, PROJECT)
                case {"type": "tool_result", "tool_use_id": str(call)}:
                    results[call] = block
    for call, command in commands.items():
        result = results.get(call, {})
        output = result.get("content")
        text = output if isinstance(output, str) else ""
        yield Sample(command, text, failed=bool(result.get("is_error")))


def _blocks(row: dict) -> list:
    match row:
        case {"message": {"content": list(blocks)}}:
            return blocks
    return []
