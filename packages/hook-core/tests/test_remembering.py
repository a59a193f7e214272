"""The rules that "Always allow" offers, and the writer that saves them."""

import json

import pytest

from hook_core.files import FileError
from hook_core.permissions import Mode, ToolCall, save_rules, suggest_rules
from hook_core.permissions._verdict import SUBJECTS
from support.machine import write_json


def suggested(machine, subject, tool="Bash", kind="allow"):
    given = {SUBJECTS[tool]: subject} if tool in SUBJECTS else {}
    call = ToolCall(tool, given, machine.project, Mode.DEFAULT)
    return list(suggest_rules(call, machine.env, kind))


@pytest.mark.parametrize(
    ("line", "specifiers"),
    [
        ("cd sub && cargo test --lib", ["cargo test:*"]),
        ("make lint && npm run build | tail", ["make lint:*", "npm run build:*"]),
        ("CI=1 timeout 60 pytest -q tests", ["pytest:*"]),
        ("DEBUG=1 npm test", ["DEBUG=1 npm test:*"]),
        ("uv run pytest -x", ["uv run pytest:*"]),
        ("python -m pytest a", ["python -m pytest:*"]),
        ("gh pr view 12", ["gh pr view:*"]),
        ("npx prisma migrate dev", ["npx prisma migrate dev:*"]),
        ("supabase db diff", ["supabase db diff:*"]),
        ("python3 tools/db.py status -v", ["python3 tools/db.py status:*"]),
        ("npm run prisma -- generate", ["npm run prisma -- generate"]),
        ("cargo run -- list", ["cargo run -- list:*"]),
        ("git stash", ["git stash"]),
        ("chmod +x a", ["chmod +x a"]),
        ("git push origin main", ["git push origin main"]),
        ("git -C app status -s", ["git -C app status:*"]),
        ("python3 tools/gen.py -v", ["python3 tools/gen.py:*"]),
        ("uv run python x.py", ["uv run python x.py:*"]),
        ("ruby tools/gen.rb", ["ruby tools/gen.rb:*"]),
        ("bash scripts/a.sh", ["bash scripts/a.sh:*"]),
        ("python3 ../gen.py -v", ["python3 ../gen.py -v"]),
        ("./deploy.sh --prod", ["./deploy.sh --prod"]),
        ('for f in a b; do ruff check "$f"; done', ["ruff check:*"]),
        ("for t in a b; do make $t; done", ["make a:*", "make b:*"]),
        ("gcloud compute instances list", ["gcloud compute instances list:*"]),
        ("terraform state list", ["terraform state list:*"]),
        ("tool cache list -v", ["tool cache list:*"]),
        ("tool cache", ["tool cache"]),
        ("git bisect start", ["git bisect start:*"]),
        ("coverage run a.py", ["coverage run a.py:*"]),
        ("yarn node a.js", ["yarn node a.js:*"]),
        ("tool -e 'f(x)'", ["tool -e 'f\\(x\\)'"]),
    ],
)
def test_the_narrowest_rule_for_each_uncovered_part(machine, line, specifiers):
    assert suggested(machine, line) == [f"Bash({specifier})" for specifier in specifiers]


@pytest.mark.parametrize(
    "line",
    [
        "make $(date)", "python -", "node -e 1", "bash -c make", "sudo make install", "rm *.o",
        "uv run python -c 1", "make test > log", "cat ../x", "touch .git/x", "ls", "npm publish",
        "curl -H 'Authorization: Bearer abc123def456' u", "make a && eval b", "rm -rf $X",
        "psql <<< 'select 1'", "echo a $SECRET", "julia", "ls | tcsh",
    ],
)  # fmt: skip
def test_none_where_no_honest_rule_exists(machine, line):
    machine.rules(ask=["Bash(npm publish:*)"])
    assert suggested(machine, line) == []


@pytest.mark.parametrize(
    "line",
    ["rm -r dist", "git clean -fdx", "git push -f", "git reflog expire --all", "gh pr merge 12",
     "npx prisma migrate reset", "az storage account delete -n a", "tool cache clear",
     "make && git reset --hard", "npm run db:drop", "kubectl drain a", "rclone sync a b:",
     "python3 tools/db.py drop --all", "just db reset", "php artisan migrate:rollback",
     "docker rm -f db", "truncate -s0 a"],
)  # fmt: skip
def test_none_for_a_destructive_call(machine, line):
    assert suggested(machine, line) == []


@pytest.mark.parametrize("tool", ["Read", "Write"])
def test_a_path_under_a_symlinked_folder_gets_rules_that_last(machine, verdict, tmp_path, tool):
    (tmp_path / "private").mkdir()
    (tmp_path / "link").symlink_to(tmp_path / "private")
    path = f"{tmp_path}/link/a.txt"
    rules = suggested(machine, path, tool)
    assert verdict(path, tool, allow=rules).outcome == "allow"
    assert verdict(f"{tmp_path}/link/b.txt", tool).outcome == "ask"


@pytest.mark.parametrize(
    ("tool", "subject", "rules"),
    [
        ("Edit", "src/api/a.py", ["Edit(/src/api/**)"]),
        ("Write", "README.md", ["Edit(/README.md)"]),
        ("Write", "app/[id]/a.ts", ["Edit(/app/\\\\[id\\\\]/**)"]),
        ("Read", "~/notes/a.md", ["Read(~/notes/a.md)"]),
        ("Write", ".git/config", []),
        ("WebFetch", "https://Docs.Example.test/a", ["WebFetch(domain:docs.example.test)"]),
        ("WebSearch", "a", ["WebSearch"]),
        ("mcp__s__get", "", ["mcp__s__get"]),
        ("mcp__s__delete_repo", "", []),
        ("ExitPlanMode", "", []),
    ],
)
def test_other_tools(machine, tool, subject, rules):
    assert suggested(machine, subject, tool) == rules


def test_always_deny(machine):
    assert suggested(machine, "ls && A=1 cargo build -r", kind="deny") == ["Bash(cargo build:*)"]


def test_saving_keeps_other_keys_the_mode_and_a_symlink(machine):
    real = machine.home / "dotfiles/local.json"
    write_json(real, {"model": "a", "permissions": {"allow": ["Read"], "deny": ["Edit"]}})
    real.chmod(0o640)
    machine.local_file.parent.mkdir()
    machine.local_file.symlink_to(real)
    for _ in range(2):
        assert save_rules(machine.env, "allow", ["Bash(a)"]) == machine.local_file
    expected = {"model": "a", "permissions": {"allow": ["Read", "Bash(a)"], "deny": ["Edit"]}}
    assert json.loads(real.read_text()) == expected
    assert machine.local_file.is_symlink()
    assert real.stat().st_mode & 0o777 == 0o640


@pytest.mark.parametrize("content", ["{,}", '{"permissions": {"allow": "Read"}}'])
def test_a_faulty_file_is_never_overwritten(machine, content):
    write_json(machine.local_file, content)
    with pytest.raises(FileError, match=r"settings\.local\.json"):
        save_rules(machine.env, "allow", ["Bash(a)"])
    assert machine.local_file.read_text() == content


def test_from_a_worktree_rules_go_to_the_main_checkout_and_git_shows_nothing(machine):
    machine.git("commit", "--allow-empty", "-m", "Start")
    machine.git("worktree", "add", machine.home / "wt")
    machine.variables["CLAUDE_PROJECT_DIR"] = str(machine.home / "wt")
    assert save_rules(machine.env, "allow", ["Bash(a)"]) == machine.local_file
    assert machine.git("status", "--porcelain") == ""
