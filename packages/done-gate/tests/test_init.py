"""`done-gate init`, as a user runs it."""

import json
import re

import pytest

from done_gate._init.manifests import declared_checks
from support.gate import Live, commit_files
from support.projects import PROJECTS
from support.transcripts import FAILED, PASSED, Transcript

SCRIPTS = '{"scripts": {"test": "vitest", "lint": "eslint .", "dev": "vite"}}'
LAYOUTS = {
    "python with uv": (
        {"pyproject.toml": "[tool.ruff]\n[tool.mypy]\n[tool.pytest.ini_options]", "uv.lock": ""},
        ["test uv run pytest", "lint uv run ruff check", "types uv run mypy ."],
    ),
    "python with unittest": (
        {"setup.py": "", "tests/test_a.py": "import unittest"},
        ["test python -m unittest"],
    ),
    "python without checks": ({"pyproject.toml": "[project]"}, []),
    "node with pnpm": (
        {"package.json": "\ufeff" + SCRIPTS, "pnpm-lock.yaml": "", "tsconfig.json": "{}"},
        ["test pnpm test", "lint pnpm run lint", "types npx tsc --noEmit"],
    ),
    "node with a declared manager": (
        {"package.json": '{"packageManager": "yarn@4.1.0", "scripts": {"test": "jest"}}'},
        ["test yarn test"],
    ),
    "node as npm starts it": (
        {"package.json": '{"scripts": {"test": "echo \\"Error: no test specified\\" && exit 1"}}'},
        [],
    ),
    "go": (
        {"go.mod": "", ".golangci.yml": ""},
        ["test go test ./...", "lint golangci-lint run", "build go build ./..."],
    ),
    "a rust workspace": (
        {"Cargo.toml": "[workspace]", "crates/a/Cargo.toml": "[package]"},
        [
            f"{each} --workspace"
            for each in ("test cargo test", "lint cargo clippy", "build cargo build")
        ],
    ),
    "make": (
        {"Makefile": "lint := 1\r\n.PHONY: types\r\nall build: a.c\r\n\tcc a.c\r\ncheck: all\r\n"},
        ["test make check", "build make build"],
    ),
    "two parts, and what is no part": (
        {
            "api/pytest.ini": "",
            "web/package.json": SCRIPTS,
            "node_modules/a/go.mod": "",
            "examples/a/go.mod": "",
        },
        ["test pytest", "test npm test", "lint npm run lint"],
    ),
}


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)


def settings(machine):
    file = machine.project / ".claude/claudenext.json"
    return json.loads(file.read_text()) if file.exists() else None


@pytest.mark.parametrize(("files", "checks"), LAYOUTS.values(), ids=LAYOUTS)
def test_manifests_declare_checks(tmp_path, files, checks):
    write(tmp_path, files)
    assert [f"{each.kind} {each.command}" for each in declared_checks(tmp_path)] == checks


@pytest.mark.parametrize("answer", ["n\n", "\n", ""])
def test_it_writes_nothing_without_a_yes(machine, answer):
    write(machine.project, PROJECTS["go"])
    done = machine.run("done-gate", "init", input=answer)
    assert (done.returncode, "go test ./..." in done.stdout, settings(machine)) == (0, True, None)


def test_after_a_yes_an_unchecked_change_is_sent_back_in_any_language(machine):
    commit_files(machine, PROJECTS["javascript"])
    machine.run("done-gate", "init", input="y\n")
    assert settings(machine) == {"gate": {"probes": {"test": ["npm test"]}, "require": ["test"]}}
    live = Live(machine).edit("cart.js", " + 1", "")
    assert live.stop("Готово, я исправил сумму.") == "block"
    assert "already names" in machine.run("done-gate", "init").stdout


def test_it_keeps_what_the_user_set(machine):
    own = {"other": 1, "gate": {"probes": {"test": "./t.sh"}, "require": []}}
    write(machine.project, {"go.mod": "", ".claude/claudenext.json": json.dumps(own)})
    machine.run("done-gate", "init", "--yes")
    own["gate"]["probes"] |= {"lint": ["go vet ./..."], "build": ["go build ./..."]}
    assert settings(machine) == own


def test_the_most_used_passing_command_of_the_history_comes_first(machine):
    write(machine.project, {"pytest.ini": ""})
    session = Transcript(cwd=str(machine.project))
    for _ in range(3):
        session.bash("pytest tests/test_a.py::test_one", PASSED).bash("pytest -x", FAILED, 1)
        session.bash("TOKEN=hunter2hunter2 /opt/bin/pytest", PASSED)
    session.bash("uv run pytest -q | tail", PASSED).say("Done.")
    folder = re.sub(r"\W|_", "-", str(machine.project))
    session.save(machine.config_dir / "projects" / folder / "a.jsonl")
    machine.run("done-gate", "init", "--yes")
    assert settings(machine)["gate"]["probes"] == {"test": ["uv run pytest -q", "pytest"]}


def test_with_no_checks_it_says_how_to_name_one(machine):
    done = machine.run("done-gate", "init", "--yes")
    assert (done.returncode, "probes" in done.stdout, settings(machine)) == (1, True, None)


@pytest.mark.parametrize("name", ["package.json", ".claude/claudenext.json"])
def test_a_broken_file_is_named_and_left_alone(machine, name):
    write(machine.project, {"go.mod": "", name: '{"a": '})
    done = machine.run("done-gate", "init", "--yes")
    assert (done.returncode, name in done.stderr) == (2, True)
    assert (machine.project / name).read_text() == '{"a": '
