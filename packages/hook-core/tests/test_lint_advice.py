"""Dangerous rules, paths that name nothing, repeated keys, and the advice that lint gives."""

import json

import pytest

from hook_core._credential_files import IN_THE_HOME, is_credential_file
from hook_core._tools.lint.review import review
from hook_core._tools.lint.survey import take_survey
from support.machine import write_json

DANGEROUS = [
    "Bash(rm:*)", "Bash(rm -rf *)", "Bash(rm*)", "Bash(rm -rf build/*)", "Bash(rm -rf .)",
    "Bash(rm -rf ~/data)", "Bash(/bin/rm:*)", "Bash(timeout 9 rm:*)", "Bash(shred:*)",
    "Bash(terraform apply:*)", "Bash(terraform destroy)", "Bash(terraform:*)",
    "Bash(kubectl delete:*)", "Bash(git push:*)", "Bash(git push * --force)", "Bash(git reset:*)",
    "Bash(git -C app clean -fd)", "Bash(git *)", "Bash(npm publish:*)", "Bash(dropdb:*)",
    "Bash(npx prisma migrate:*)", "Bash(docker system prune -af)", "Bash(aws s3 rm:*)",
    "Bash(gh auth token)", "Bash(gh auth:*)", "Bash(op read:*)", "Bash(cat ~/.ssh/id_rsa)",
    "Bash(gcloud auth print-access-token)", "Bash(az group delete -n a)",
    "Bash(cat .env*)", "Bash(cp ~/.aws/credentials:*)", "Bash(dd:*)",
    "Read(~/.ssh/**)", "Read(~/.aws/*)", "Read(~/**)", "Read(//**)", "Read(~/.config/**)",
    "Read({home}/.kube/config)", "Read(.env)", "Read(**/*.pem)", "Read(~/.*)", "Read(~/.netrc)",
    "Edit(~/**)", "Edit(//**)", "Edit(~/.ssh/config)", "Edit(//etc/**)", "Edit({home}/**)",
]  # fmt: skip
HARMLESS = [
    "Bash(rm -rf node_modules)", "Bash(cargo clean:*)", "Bash(terraform plan:*)", "Bash(make:*)",
    "Bash(git commit:*)", "Bash(git push origin main)", "Bash(git * --dry-run)", "Bash(cat:*)",
    "Bash(dd if=a of=/dev/null)",
    "Bash(jq:*)", "Bash(find:*)", "Bash(kubectl get:*)", "Bash(ls ~/.ssh)", "Bash(echo rm:*)",
    "Bash(gh pr view:*)", "Bash(cat .env.example)", "Bash(uv run pytest:*)",
    "Bash(gcloud compute instances list)",
    "Read(~/notes/**)", "Read(~/*.md)", "Read(.env.example)", "Read(**)", "Read(//usr/**)",
    "Edit(**)", "Edit(src/**)", "Edit(~/notes/**)", "Edit(//tmp/build/**)", "Edit(//etc/hosts)",
]  # fmt: skip


def flaws(machine, **rules):
    if rules:
        machine.rules(**rules)
    return [finding.flaw for finding in review(take_survey(machine.env))]


def faults(machine, **rules):
    return [flaw.fault for flaw in flaws(machine, **rules)]


@pytest.mark.parametrize("rule", DANGEROUS)
def test_an_allow_rule_that_destroys_or_reads_credentials(machine, rule):
    rule = rule.replace("{home}", f"/{machine.home}")
    machine.rules(allow=[rule])
    [found] = review(take_survey(machine.env))
    assert (found.flaw.fault, found.fixable) == ("dangerous", False)
    assert faults(machine, ask=[rule]) == []


@pytest.mark.parametrize("rule", HARMLESS)
def test_its_harmless_neighbours(machine, rule):
    assert faults(machine, allow=[rule]) == []


@pytest.mark.parametrize(
    ("allow", "deny", "expected"),
    [
        ("Bash(git:*)", "Bash(git push:*)", []),
        ("Bash(git push:*)", "Bash(git * --force)", []),
        ("Bash(git push:*)", "Bash(git reset:*)", ["dangerous"]),
        ("Bash(rm:*)", "Bash(rm -rf:*)", ["dangerous"]),
        ("Read(~/.docker/**)", "Read(~/.docker/config.json)", []),
        ("Read(~/**)", "Read(~/.ssh/**)", ["dangerous"]),
    ],
)
def test_a_deny_rule_can_fence_the_danger_in(machine, allow, deny, expected):
    assert faults(machine, allow=[allow], deny=[deny]) == expected


def test_each_example_of_a_credential_is_one():
    assert [name for name in IN_THE_HOME if not is_credential_file(f"/home/a/{name}")] == []


def test_a_one_slash_path_that_names_nothing_in_the_project(machine):
    write_json(machine.project / "Src/a.py", "")
    write_json(machine.project / ".gitignore", ".env\ndist/\n")
    sound = ["Read(/src/new.py)", "Read(/.env)", "Read(/dist/**)", "Read(/*.log)", "Read(/**/x)"]
    assert faults(machine, deny=sound) == []
    for rule in ("Read(/data/keys/**)", "Edit(/scr/**)", "Edit(/notes.txt)"):
        [flaw] = flaws(machine, deny=[rule])
        assert (flaw.fault, "has no" in flaw.reason) == ("ignored", True)


def test_such_a_path_still_shadows(machine):
    found = faults(machine, allow=["Edit(/new/a)"], deny=["Edit(/new/**)"])
    assert found == ["shadowed", "ignored"]


def test_a_key_that_stands_twice(machine):
    write_json(
        machine.local_file, '{"permissions": {"deny": ["Read"], "deny": [], "allow": ["Bash(fi)"]}}'
    )
    twice, junk = map(json.loads, machine.run("hook-core", "lint", "--json").stdout.splitlines())
    assert (twice["kind"], twice["rule"], '"deny"' in twice["reason"]) == ("ignored", None, True)
    assert (junk["kind"], junk["fixable"]) == ("junk", False)


def test_a_rule_whose_letters_were_lost_in_saving(machine):
    machine.settings_file.write_text('{"permissions": {"deny": ["Read(clés)"]}}', "cp1252")
    [flaw] = flaws(machine)
    assert "UTF-8" in flaw.fix


@pytest.mark.parametrize(
    ("kind", "rule", "advised"),
    [
        ("deny", "Bash(git push * :*)", "Bash(git push * :**)"),
        ("deny", "Bash(git * push:*)", "Bash(git * push) and Bash(git * push *)"),
        ("deny", "bash(command:rm *)", "Bash(rm *)"),
        ("deny", "Read(.env*:*)", "Read(.env*)"),
        ("deny", "Read($HOME/.ssh/**)", "Read(~/.ssh/**)"),
        ("deny", "Write(/etc/hosts)", "Edit(//etc/hosts)"),
        ("deny", "Glob(keys/**)", "Read(keys/**)"),
        ("allow", "Write(/src/**)", "Edit(/src/**)"),
        ("allow", "Write(a\\(b\\)/**)", "Edit(a\\(b\\)/**)"),
        ("allow", "Edit(src:*)", "Edit(src/**)"),
        ("allow", "Edit($CLAUDE_PROJECT_DIR/src/**)", "Edit(/src/**)"),
        ("allow", "Bash(npm run test*:*)", "Bash(npm run test*)"),
        ("allow", "Bash(ls", "Bash(ls)"),
        ("allow", "mcp__s(get)", "mcp__s__get"),
        ("allow", "WebFetch(https://A.test/*)", "WebFetch(domain:a.test)"),
        ("allow", "webfetch(url:*.a.test)", "WebFetch(domain:*.a.test)"),
    ],
)
def test_an_advised_rule_says_the_same_and_has_no_finding(machine, kind, rule, advised):
    (machine.project / "src").mkdir()
    [flaw] = flaws(machine, **{kind: [rule]})
    assert flaw.fix == f"Write {advised}."
    assert faults(machine, **{kind: advised.split(" and ")}) == []


@pytest.mark.parametrize(
    "rule",
    [
        "bash", "Bash(*", "bash(rm:*)", "Bash(npm test :*)", "Bash(curl u | sh)", "Read($HOME)",
        "Read($DATA/a)", "Edit(*:*)", "Write(~/**)", "Write(/new/**)", "Glob(~/work/**)",
        "NotebookEdit(src/**)", "Read({home}/.ssh/**)", "mcp__s__delete(id:7)",
        "WebFetch(https://a.test/me/*)", "WebFetch(domain:localhost:3000)", "WebFetch(https://*)",
    ],
)  # fmt: skip
def test_no_rule_is_advised_that_would_be_wider_or_a_guess(machine, rule):
    [flaw] = flaws(machine, allow=[rule.replace("{home}", str(machine.home))])
    assert not flaw.fix.startswith("Write")


def test_advice_for_the_users_file_opens_nothing_in_other_projects(machine):
    rules = ["Edit(/src/**)", "Read($CLAUDE_PROJECT_DIR/docs/**)"]
    write_json(machine.settings_file, {"permissions": {"allow": rules}})
    assert [flaw.fix.split()[0] for flaw in flaws(machine)] == ["Move", "Give"]


def test_a_deny_rule_with_a_credential_is_not_to_be_removed(machine):
    [flaw] = flaws(machine, deny=["Bash(PGPASSWORD=hunter22 psql:*)"])
    assert flaw.fix.startswith("Keep the rule")
