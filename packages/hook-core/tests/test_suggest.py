"""`claudenext suggest`: what it learns from, what it never proposes, and what it writes."""

import itertools
import json
import os
import subprocess

import pytest

from hook_core._commands.suggest import advice_for
from hook_core._tools.suggest.history import project_history
from scripted_host import bash
from support.machine import write_json
from support.transcript_rows import REFUSED, prompt, ran, transcript_path, used, write_transcript

TOKEN = "ghp_" + "a1B2" * 9


@pytest.fixture
def past(machine):
    """`past("make test", ...)` adds a session in which these commands ran."""
    names = itertools.count()

    def past(*commands, refused=(), folder=machine.project, mode="default", rows=()):
        rows = [prompt("Go on.", cwd=str(folder), permissionMode=mode), *rows]
        rows += (row for command in commands for row in ran(command, folder))
        rows += (row for command in refused for row in ran(command, folder, REFUSED, failed=True))
        return write_transcript(transcript_path(machine, next(names), folder), rows)

    return past


def proposed(machine, limit=20):
    advice = advice_for(project_history(machine.env), machine.env, limit)
    return {proposal.rule: proposal.count for proposal in advice.proposals}


def saved(machine):
    return json.loads(machine.local_file.read_text())["permissions"]["allow"]


def test_rules_come_with_their_counts_and_examples_and_nothing_is_written(machine, past):
    past("go test ./a", "go test ./a", "go vet ./a && go test ./b", "go vet ./a", "make x", "ls")
    assert machine.run("hook-core", "suggest").stdout == (
        " 1. Bash(go test:*)  3 prompts, 1 of them together with another rule here\n"
        "      go test ./a\n"
        "      go vet ./a && go test ./b\n"
        " 2. Bash(go vet:*)  2 prompts, 1 of them together with another rule here\n"
        "      go vet ./a && go test ./b\n"
        "      go vet ./a\n"
        "\n"
        "2 rules would have saved 4 of 5 prompts.\n"
        "Save one with `claudenext suggest --save RULE`.\n"
    )
    assert json.loads(machine.run("hook-core", "suggest", "--json", "-n1").stdout) == {
        "rule": "Bash(go test:*)",
        "count": 2,
        "alone": 2,
        "examples": ["go test ./a"],
    }
    assert not machine.local_file.exists()


def test_rules_that_only_help_together_are_chosen_together(machine, past):
    past(*["git add . && git commit -m x"] * 5, *["make a"] * 2, *["make b"] * 2)
    assert proposed(machine, 2) == {"Bash(git add:*)": 5, "Bash(git commit:*)": 5}
    assert proposed(machine, 1) == {"Bash(make a:*)": 2}


@pytest.mark.parametrize(
    "command",
    [
        "python x.py",
        "bash ci.sh",
        "sudo make check",
        "uv run python -c pass",
        "make $(cat targets)",
        "npm install left-pad",
        "go get example.test/x",
        "git submodule foreach make",
        "tmux new-session make",
        "rm -rf build",
        "rm notes.txt",
        "git push",
        "git -C . push origin main",
        "git reset --hard",
        "git clean -fd",
        "git stash drop",
        "git reflog expire --all",
        "gh pr merge 7",
        "pulumi stack select prod",
        "terraform state mv a b",
        "supabase db reset",
        "npx prisma migrate dev",
        "rails runner Job.go",
        "rails db:rollback",
        "heroku run bash",
        "nix run x",
        "rimraf dist",
        "svn revert a",
        "rclone sync a b",
        "aws lambda invoke out",
        "aws secretsmanager get-secret-value",
        "gcloud auth print-access-token",
        "op read x",
        "gh pr close 7",
        "gh workflow run ci",
        "gh alias set a b",
        "kubectl -n web delete pod a",
        "timeout 9 docker system prune",
        "npm run deploy:prod",
        "npm run db:reset",
        "pkill node",
        "/tmp/built list",
        "gh auth token",
        "hook-core suggest",
        "claudenext suggest",
        "claude mcp list",
        f"make check KEY={TOKEN}",
    ],
)
def test_nothing_broad_destructive_or_secret_is_proposed(machine, past, command):
    past(*[command, "cargo test"] * 3)
    assert proposed(machine) == {"Bash(cargo test:*)": 3}


def test_a_rule_that_would_also_open_a_destructive_command_is_left_out(machine, past):
    past(*["make build"] * 3)
    assert proposed(machine) == {"Bash(make build:*)": 3}
    past("make build deploy")
    assert proposed(machine) == {}


def test_a_rule_that_would_also_open_a_credential_is_left_out(machine, past):
    past(*["git -C app diff"] * 3)
    assert proposed(machine) == {"Bash(git -C app diff:*)": 3}
    past("git -C app diff .env")
    assert proposed(machine) == {}


@pytest.mark.parametrize(
    "refused", ["make check", "make check V=1", "ls && make check", "env A=1 /usr/bin/make check"]
)
def test_one_refusal_outweighs_any_number_of_approvals(machine, past, refused):
    past(*["make check"] * 9, *["make lint"] * 2)
    past(refused=[refused])
    assert proposed(machine) == {"Bash(make lint:*)": 2}


def test_a_call_that_failed_counts_and_one_that_was_stopped_does_not(machine, past):
    failed = [row for _ in "ab" for row in ran("make a", machine.project, "Exit code 2", True)]
    stopped = [row for _ in "ab" for row in ran("make b", machine.project, "hook error", True)]
    past(rows=failed + stopped)
    assert proposed(machine) == {"Bash(make a:*)": 2}


def test_what_a_rule_already_speaks_of_is_left_alone(machine, past):
    past(*["make a", "make b", "make c", "make d && make a"] * 2)
    machine.rules(allow=["Bash(make a)"], ask=["Bash(make b)"], deny=["Bash(make c)"])
    assert proposed(machine) == {"Bash(make d:*)": 2}


def test_other_tools_get_their_own_rules(machine, past):
    calls = [
        ("WebFetch", {"url": "https://docs.example.test/a"}),
        ("Edit", {"file_path": f"{machine.project}/src/a.py"}),
        ("mcp__db__list_tables", {}),
        ("mcp__db__dropTable", {}),
        ("mcp__db__run_sql", {}),
        ("mcp__box__bash", {}),
        ("mcp__safe__get_secret", {}),
        ("Edit", {"file_path": f"{machine.project}/.env"}),
        ("Read", {"file_path": f"{machine.home}/.aws/credentials"}),
        ("Write", {"file_path": f"{machine.home}/bin/tool"}),
    ]
    past(rows=[row for call in calls * 2 for row in used(*call, machine.project)])
    wanted = ["WebFetch(domain:docs.example.test)", "Edit(/src/**)", "mcp__db__list_tables"]
    assert proposed(machine) == dict.fromkeys(wanted, 2)


@pytest.mark.parametrize("mode", ["auto", "bypassPermissions"])
def test_calls_that_nobody_was_asked_about_count_only_on_request(machine, past, mode):
    past("make a", "make a", mode=mode)
    assert machine.run("hook-core", "suggest").stdout == (
        "No rule to propose: 0 prompts in 2 calls.\n"
        "2 calls ran in auto or bypassPermissions mode; --any-mode counts those too.\n"
    )
    assert "Bash(make a:*)  2 prompts" in machine.run("hook-core", "suggest", "--any-mode").stdout


def test_subfolders_worktrees_and_subagents_count_and_other_projects_do_not(machine, past):
    machine.git("commit", "--allow-empty", "-qm", "First")
    machine.git("worktree", "add", "-q", machine.home / "elsewhere")
    past("make a", folder=machine.project / "sub")
    past("make a", folder=machine.home / "elsewhere")
    write_transcript(past().with_suffix("") / "subagents/a.jsonl", ran("make a", machine.project))
    # Claude Code files this one in the same folder as the first.
    past("make a", "make b", "make b", folder=machine.home / "project-sub")
    assert proposed(machine) == {"Bash(make a:*)": 3}


def test_damaged_and_repeated_rows_change_nothing(machine, past):
    path = past("make a", "make a")
    odd = b'\xff\n[]\n{"message": {"content": [3, {"name": "Bash", "input": 1}]}}\n{"type": "us'
    path.with_name("resumed.jsonl").write_bytes(path.read_bytes() + odd)
    path.with_name("empty.jsonl").touch()
    assert proposed(machine) == {"Bash(make a:*)": 2}


def test_the_ledger_alone_is_enough_and_a_call_in_both_counts_once(machine, past):
    machine.install("hook-core")
    for number, command in enumerate(["make a", "make a", "make b", "make b"]):
        call = {"tool_name": "Bash", "tool_input": {"command": command}}
        for event in ("PreToolUse", "PostToolUse"):
            machine.fire(event, tool_use_id=f"toolu_{number}", **call)
    machine.decision("make a", tool_use_id="never ran")
    past(rows=ran("make a", machine.project, key="toolu_0"))
    assert proposed(machine) == {"Bash(make a:*)": 2, "Bash(make b:*)": 2}
    machine.session().append("decision", tool="Bash", subject="make b", decision="deny", by="panel")
    assert proposed(machine) == {"Bash(make a:*)": 2}


def test_the_real_clients_approvals_and_refusals_are_read(machine, client):
    client([bash("make a"), bash("make a -k"), bash("make b"), bash("make b"), "."], on_ask="allow")
    assert proposed(machine) == {"Bash(make a:*)": 2, "Bash(make b:*)": 2}
    client([bash("make a"), "."])  # With nobody to ask, nobody has refused it.
    client([bash("make b"), "."], on_ask="deny")
    assert proposed(machine) == {"Bash(make a:*)": 2}


def test_examples_stay_text(machine, past):
    past(*["make a '[red]\x1b[2J'"] * 2)
    assert "make a '[red]\\x1b[2J'" in machine.run("hook-core", "suggest").stdout


def test_only_a_proposed_rule_can_be_saved(machine, past):
    past(*["make a", "make b"] * 2)
    done = machine.run("hook-core", "suggest", "--save", "Bash(make a:*)", "--save", "Bash")
    assert (done.returncode, machine.local_file.exists()) == (2, False)
    assert "Bash is not among the proposed rules" in done.stderr
    done = machine.run("hook-core", "suggest", "--save", "Bash(make a:*)")
    assert done.stdout == "Saved Bash(make a:*) to ~/project/.claude/settings.local.json\n"
    assert saved(machine) == ["Bash(make a:*)"]
    assert proposed(machine) == {"Bash(make b:*)": 2}


@pytest.mark.parametrize(
    ("typed", "wanted"), [("9\n3, 1\n", ["Bash(make c:*)", "Bash(make a:*)"]), ("\n", [])]
)
def test_in_a_terminal_it_saves_what_is_picked(machine, past, typed, wanted):
    past(*["make a", "make b", "make c"] * 2)
    machine.rules(allow=[])
    ours, theirs = os.openpty()
    with open(ours, "wb", buffering=0) as keyboard, open(theirs, "rb") as terminal:
        keyboard.write(typed.encode())
        streams = {"stdin": terminal, "stdout": terminal}
        place = {"cwd": machine.project, "env": machine.variables}
        subprocess.run(["hook-core", "suggest"], **streams, **place, check=True, timeout=120)
    assert saved(machine) == wanted


def test_no_history_and_faulty_settings_are_explained(machine):
    assert "no ledger or transcript" in machine.run("hook-core", "suggest").stdout
    write_json(machine.local_file, "{")
    done = machine.run("hook-core", "suggest")
    assert done.returncode == 2
    assert "settings.local.json" in done.stderr


def touched(machine, tool, *paths, times=1):
    calls = [(tool, {"file_path": str(machine.project / path)}) for path in paths] * times
    return [row for call in calls for row in used(*call, machine.project)]


@pytest.mark.parametrize(
    ("tool", "paths", "wanted"),
    [
        ("Edit", [f"src/part{n}/a.py" for n in range(10)], {"Edit(/src/**)": 10}),
        ("Edit", ["src/a.py", "src/deep/er/a.py"], {"Edit(/src/**)": 2}),
        ("Edit", [f"cmd/app/{name}/a.go" for name in "abc"], {"Edit(/cmd/app/**)": 3}),
        ("Edit", ["a/b/x", "a/b/y", "a/c/x", "a/c/y"], {"Edit(/a/b/**)": 2, "Edit(/a/c/**)": 2}),
        ("Edit", ["a.go", "b.go", "c.go", "Makefile"], {"Edit(/*.go)": 3}),
        ("Edit", ["a/x", "b/x", "c/x"], {}),
        ("Edit", [f"app/[id]/{name}/x" for name in "abc"], {"Edit(/app/\\\\[id\\\\]/**)": 3}),
        ("Read", [f"../notes/{name}.md" for name in "abc"], {"Read(~/notes/**)": 3}),
        ("Read", [f"../{name}.md" for name in "abc"], {}),
        ("Read", [f"../.config/{name}.conf" for name in "abc"], {}),
    ],
)
def test_work_on_a_folder_gets_one_rule(machine, past, tool, paths, wanted):
    past(rows=touched(machine, tool, *paths))
    assert proposed(machine) == wanted


def test_a_refusal_in_the_folder_keeps_its_rules_apart(machine, past):
    refused = {"file_path": f"{machine.project}/src/vendor/a.py"}
    rows = touched(machine, "Edit", "src/a/x", "src/b/x", "src/c/x", times=2)
    past(rows=[*rows, *used("Edit", refused, machine.project, REFUSED, failed=True)])
    assert proposed(machine) == {f"Edit(/src/{name}/**)": 2 for name in "abc"}
