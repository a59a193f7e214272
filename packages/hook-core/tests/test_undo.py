"""`hook-core undo` takes back what we saved, and nothing else."""

import json
from concurrent.futures import ThreadPoolExecutor

from hook_core.permissions import save_rules
from hook_core.permissions.store import undo_last
from support.machine import write_json


def lists(machine):
    return json.loads(machine.local_file.read_text())["permissions"]


def test_saves_are_taken_back_in_turn_and_your_own_rules_stay(machine):
    machine.rules(allow=["Bash(mine)"])
    save_rules(machine.env, "allow", ["Bash(a)", "Bash(mine)", "Bash(b)"])
    save_rules(machine.env, "deny", ["Bash(a)"])
    save_rules(machine.env, "allow", ["Bash(b)"])
    machine.rules(allow=[*lists(machine)["allow"], "Bash(later)"], deny=["Bash(a)"])

    preview = machine.run("hook-core", "undo", "--dry-run")
    assert preview.stdout.startswith("Would remove the deny rule Bash(a) from ~/project/.claude/")
    assert lists(machine)["deny"] == ["Bash(a)"]
    assert machine.run("hook-core", "undo", cwd=machine.home).returncode == 0
    assert lists(machine)["deny"] == []
    undone = json.loads(machine.run("hook-core", "undo", "--json").stdout)
    assert (undone["list"], undone["removed"]) == ("allow", ["Bash(a)", "Bash(b)"])
    nothing = machine.run("hook-core", "undo")
    assert (nothing.returncode, nothing.stdout[:15]) == (1, "Nothing to undo")
    assert lists(machine) == {"allow": ["Bash(mine)", "Bash(later)"], "deny": []}


def test_a_rule_that_is_gone_does_not_cost_an_older_one(machine):
    save_rules(machine.env, "deny", ["Bash(a)"])
    save_rules(machine.env, "allow", ["Bash(b)"])
    machine.rules(deny=["Bash(a)"])
    assert "Bash(b) is no longer in" in machine.run("hook-core", "undo").stdout
    assert lists(machine) == {"deny": ["Bash(a)"]}
    machine.local_file.unlink()
    assert undo_last(machine.env).gone == ("Bash(a)",)
    assert not machine.local_file.exists()


def test_a_faulty_file_is_left_alone_and_the_undo_can_be_tried_again(machine):
    save_rules(machine.env, "allow", ["Bash(a)"])
    write_json(machine.local_file, "{,}")
    done = machine.run("hook-core", "undo")
    assert (done.returncode, machine.local_file.read_text()) == (2, "{,}")
    assert "settings.local.json: it is not valid JSON" in done.stderr
    machine.rules(allow=["Bash(a)"])
    assert undo_last(machine.env).rules == ("Bash(a)",)


def test_a_faulty_record_does_not_stop_a_save(machine):
    write_json(machine.state_dir / "saved-rules.json", "{,}")
    save_rules(machine.env, "allow", ["Bash(a)"])
    assert lists(machine) == {"allow": ["Bash(a)"]}
    assert "saved-rules.json" in machine.run("hook-core", "undo").stderr


def test_concurrent_saves_and_undos_lose_nothing(machine):
    rules = {f"Bash(tool{n})" for n in range(8)}
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda rule: save_rules(machine.env, "allow", [rule]), rules))
        undone = list(pool.map(lambda _: undo_last(machine.env), rules))
    assert {rule for save in undone for rule in save.rules} == rules
    assert lists(machine) == {"allow": []}


def test_one_undo_takes_back_a_whole_fix(machine):
    before = ["Bash(fi)", "Bash(a:*)", "Bash(a b)", "Bash(a:*)", "Bash(c)", "Bash(a:*)"]
    machine.rules(allow=before)
    write_json(machine.settings_file, {"permissions": {"allow": ["Bash(u)", "Bash(done)"]}})
    save_rules(machine.env, "deny", ["Bash(d)"])
    assert machine.run("hook-core", "lint", "--fix").returncode == 0
    preview = machine.run("hook-core", "undo", "--dry-run").stdout
    assert preview.startswith("Would put the allow rule Bash(fi) back into ~/project/.claude/")
    assert lists(machine)["allow"] == ["Bash(a:*)", "Bash(c)"]

    undone = json.loads(machine.run("hook-core", "undo", "--json").stdout)
    assert undone["restored"][-1] == {"rule": "Bash(done)", "file": str(machine.settings_file)}
    assert lists(machine) == {"allow": before, "deny": ["Bash(d)"]}
    assert "Bash(done)" in machine.settings_file.read_text()
    assert undo_last(machine.env).rules == ("Bash(d)",)


def test_undoing_a_fix_keeps_later_changes_and_no_credential(machine):
    machine.rules(allow=["Bash(PGPASSWORD=hunter22 psql:*)", "Bash(fi)", "Bash(a)", "Bash(done)"])
    machine.run("hook-core", "lint", "--fix")
    assert "hunter22" not in (machine.state_dir / "saved-rules.json").read_text()
    machine.rules(allow=["Bash(a)", "Bash(done)", "Bash(later)"])
    assert "held a credential, and stays out" in machine.run("hook-core", "undo").stdout
    assert lists(machine) == {"allow": ["Bash(fi)", "Bash(a)", "Bash(done)", "Bash(later)"]}
