"""Each kind of finding, the sound rules next to it, and what `--fix` does about it."""

import json
import re

import pytest

from hook_core._tools.lint.fix import fix_files
from hook_core._tools.lint.review import review
from hook_core._tools.lint.survey import take_survey
from hook_core.files import FileError
from support.machine import write_json

TOKEN = "ghp_" + "a1B2" * 9
KEY = "9f8e" * 8


@pytest.fixture(autouse=True)
def _folders(machine):
    for name in ("src", "lib", "gen", "docs"):
        (machine.project / name).mkdir()


def findings(machine, **rules):
    if rules:
        machine.rules(**rules)
    return review(take_survey(machine.env))


def kinds(machine, **rules):
    return [(f.item and f.item.rule.text, f.flaw.fault) for f in findings(machine, **rules)]


def overlaps(machine, **rules):
    """The findings, less those about how much a rule allows."""
    return [each for each in kinds(machine, **rules) if each[1] not in ("broad", "dangerous")]


def write(machine, scope, **permissions):
    path = {
        "managed": machine.env.managed_dir / "managed-settings.json",
        "user": machine.settings_file,
        "project": machine.project / ".claude/settings.json",
        "local": machine.local_file,
    }[scope]
    write_json(path, {"permissions": permissions})
    return path


COVERED = [
    ("Bash(ls:*)", "Bash"),
    ("Bash(ls)", "Bash(*)"),
    ("Bash(kubectl get:*)", "Bash(kubectl *)"),
    ("Bash(go test ./x)", "Bash(go test:*)"),
    ("Bash(go test)", "Bash(go test *)"),
    ("Bash(go test ./x 2>&1)", "Bash(go test:*)"),
    ("Bash(open a\\ b c)", "Bash(open a\\ b:*)"),
    ("Bash(gofmt:*)", "Bash(go*)"),
    ("Bash(git * --dry-run)", "Bash(git:*)"),
    ("Bash(git push * --dry-run)", "Bash(git * --dry-run)"),
    ("Bash(git push --dry-run)", "Bash(git * --dry-run)"),
    ("Bash(./scripts/a.sh -v)", "Bash(./scripts/a.sh:*)"),
    ("Bash(./scripts/a.sh:*)", "Bash(./scripts/*)"),
    ("Bash(make --version)", "Bash(* --version)"),
    ("Edit(src/api/**)", "Edit(src/**)"),
    ("Edit(./src/a.py)", "Edit(src/**)"),
    ("Edit(src/**/*.py)", "Edit(*.py)"),
    ("Edit(/src/test_*.py)", "Edit(/src/**/*.py)"),
    ("Edit(/lib/**/x)", "Edit(/lib/*)"),
    ("Edit(/gen/a)", "Edit(/gen/)"),
    ("Edit(/A.[ch])", "Edit(/?.[a-h])"),
    ("Edit(/src/**)", "Edit(~/project/**)"),
    ("Read(.env.local)", "Read(.env*)"),
    ("Read(~/notes/a/*.md)", "Read(~/notes/**)"),
    ("Read(~/notes/**)", "Read(//**)"),
    ("Read(src/**)", "Read"),
    ("WebFetch(domain:a.test)", "WebFetch"),
    ("WebFetch(domain:X.y.a.test)", "WebFetch(domain:*.a.test)"),
    ("WebFetch(domain:*.y.a.test)", "WebFetch(domain:*.a.test)"),
    ("WebFetch(domain:a.test)", "WebFetch(domain:a.*)"),
    ("WebFetch(domain:*.a.test)", "WebFetch(domain:*)"),
    ("mcp__s__get", "mcp__s"),
    ("mcp__s__get_*", "mcp__s__*"),
    ("mcp__s__get_item", "mcp__s__get_*"),
    ("Agent(Explore)", "Task"),
    ("Skill(review-pr)", "Skill(review*)"),
]
APART = [
    ("Bash(git *)", "Bash(git push:*)"),
    ("Bash(lsof:*)", "Bash(ls:*)"),
    ("Bash(ls*)", "Bash(ls *)"),
    ("Bash(npm run test:unit)", "Bash(npm run test:*)"),
    ("Bash(npm test:*)", "Bash(npm test)"),
    ("Bash(npm publish --dry-run)", "Bash(npm publish)"),
    ("Bash(git push:*)", "Bash(git push --force:*)"),
    ("Bash(git push:*)", "Bash(git * main)"),
    ("Bash(git push --force-with-lease:*)", "Bash(git push --force:*)"),
    ("Bash(curl:*)", "Bash(curl * --insecure)"),
    ("Bash(echo rm:*)", "Bash(rm:*)"),
    ("Edit(src/**)", "Edit(src/db/**)"),
    ("Edit(src2/**)", "Edit(src/**)"),
    ("Edit(src/**)", "Edit(*.py)"),
    ("Edit(src/**/*.py)", "Edit(src/*.py)"),
    ("Edit(src/**)", "Edit(/src/**)"),  # After a `cd` the first names another folder.
    ("Edit(/a*)", "Edit(/a?)"),
    ("Edit(src/**)", "Edit"),  # The first also serves Write.
    ("Read(src/**)", "Edit(src/**)"),
    ("Read(~/notes/**)", "Read(notes/**)"),
    ("WebFetch(domain:a.test)", "WebFetch(domain:*.a.test)"),
    ("WebFetch(domain:x.a.test)", "WebFetch(domain:a.test)"),
    ("WebFetch(domain:*.test)", "WebFetch(domain:*.a.test)"),
    ("WebFetch(domain:a.co.test)", "WebFetch(domain:a.*)"),
    ("mcp__s2__get", "mcp__s"),
    ("mcp__s", "mcp__s__delete"),
]


@pytest.mark.parametrize(("inner", "outer"), COVERED)
def test_a_covered_rule_is_shadowed_or_redundant(machine, inner, outer):
    for stronger in ("deny", "ask"):
        assert kinds(machine, allow=[inner], **{stronger: [outer]}) == [(inner, "shadowed")]
    for pair in ([inner, outer], [outer, inner]):
        assert overlaps(machine, allow=pair) == [(inner, "redundant")]


@pytest.mark.parametrize(("inner", "outer"), APART)
def test_a_partial_overlap_is_sound(machine, inner, outer):
    assert overlaps(machine, allow=[inner], deny=[outer]) == []
    assert kinds(machine, ask=[inner], deny=[outer]) == []
    assert (inner, "redundant") not in kinds(machine, allow=[outer, inner])


@pytest.mark.parametrize(
    ("allow", "deny"),
    [
        ("Bash(git push origin main -f)", "Bash(git push --force:*)"),
        ("Bash(git -C app push:*)", "Bash(git push:*)"),
        ("Bash(rm -fr *.log)", "Bash(rm -rf:*)"),
        ("Bash(rm -r x)", "Bash(/bin/rm:*)"),
        ("Bash(reboot)", "Bash(/sbin/reboot)"),
        ("Bash(A=1 timeout 5 /bin/rm:*)", "Bash(rm:*)"),
        ("Bash(make && rm x)", "Bash(rm:*)"),
        ("Bash(python:*)", "Bash(python *)"),
        ("Edit(/a/secrets/x)", "Edit(secrets/**)"),
        ("mcp__s__delete", "mcp__*__delete"),
        ("mcp__s", "mcp__*"),
        ("WebSearch", "*"),
    ],
)
def test_a_deny_rule_shadows_as_far_as_it_looks(machine, allow, deny):
    assert kinds(machine, allow=[allow], deny=[deny]) == [(allow, "shadowed")]


def test_deny_and_ask_rules_are_reported_but_never_fixable(machine):
    found = findings(
        machine,
        ask=["Bash(git push --force:*)"],
        deny=["Bash(git push:*)", "Bash(git push -f)", f"Bash(x {TOKEN})"],
    )
    assert [(f.flaw.fault, f.fixable) for f in found] == [
        ("shadowed", False),
        ("redundant", False),
        ("secret", False),
    ]


@pytest.mark.parametrize(
    "rules",
    [
        {"ask": ["Bash(git:*)"], "deny": ["Bash(git push:*)"]},
        {"deny": ["Bash(rm -rf:*)", "Bash(rm -fr:*)", "Read(.env)", "Edit(.env)", "Read"]},
        {"deny": ["Read(*.env)", "Read(!prod.env)"], "allow": ["Read(prod.env)"]},
        {"deny": ["Read(*.env)", "Read(!prod*)", "Read(prod.env)"]},
        {"deny": ["Bash(curl * | sh)", "Bash(run_in_background:true)", "Bash(for:*)", "mcp__*"]},
        {"allow": ["Edit(~/notes/**)"], "ask": ["Edit(~/notes/**)"]},  # It still permits reading.
        {"allow": ["Edit(src/**)"], "deny": ["Read(src/**)"]},  # It still permits `> src/a`.
        {"allow": ["Bash(make:*)", "Bash(make $(nproc))", "Bash(make && ./deploy)"]},
        {"allow": ["Bash(find:*)", "Bash(find . -delete)", "Bash(git -C a log:*)", "Bash(git:*)"]},
    ],
)
def test_rules_that_only_seem_to_overlap(machine, rules):
    assert overlaps(machine, **rules) == []


def test_an_exception_spares_only_what_it_names(machine):
    found = kinds(machine, deny=["Read(*.env)", "Read(!prod.env)"], allow=["Read(dev.env)"])
    assert found == [("Read(dev.env)", "shadowed")]


def test_of_rules_that_say_the_same_the_first_stays(machine):
    rules = ["Bash(a:*)", "Bash(a *)", "Bash(a:*)", "mcp__s", "mcp__s__*", "Bash", "Bash"]
    found = findings(machine, allow=rules)
    assert [f.item.index for f in found if f.fixable] == [1, 2, 4, 6]


def test_a_narrow_rule_beside_a_broad_one_is_the_one_to_keep(machine):
    found = findings(machine, allow=["Bash(python:*)", "Bash(python -m pytest:*)"])
    assert [(f.flaw.fault, f.fixable) for f in found] == [("broad", False), ("redundant", False)]


FAULTY = {
    "ignored": [
        "Write(out/**)", "MultiEdit(a)", "NotebookEdit(a)", "Glob(a/**)", "Read(/etc/**)",
        "Edit(/Users/me/a)", "Edit({project}/a)", "Edit(*.{js,ts})", "Read(../a/**)",
        "Read($HOME/a)", "Edit(src:*)", "Edit(.git/**)", "Read(!a)", "Read(file_path:a)",
        "WebFetch(https://a.test/*)", "WebFetch(a.test)", "WebFetch(domain:https://a.test)",
        "WebFetch(domain:a.test/b)", "WebFetch(domain:a.test:80)", "mcp__*", "mcp__*__get", "*",
        "mcp__s(get)", "Bash(npm:* push)", "Bash(git * push:*)", "Bash(make | tail)",
        "Bash(cd a && make:*)", "Bash(command:rm *)", "Bash(run_in_background:true)",
        "Bash(TOKEN=* make)", "WebSearch(a*)", "mcp__s__get(a:b)", "Edit(/)",
        "Bash(git\N{NO-BREAK SPACE}push:*)",
    ],
    "broad": [
        "Bash", "Bash(*)", "Bash(python:*)", "Bash(python3 *)", "Bash(node -e:*)", "Bash(sh*)",
        "Bash(npm run:*)", "Bash(sudo:*)",
    ],
    "malformed": [
        "bash(ls)", "Bash(ls", "Bash (ls)", "Bash(ls)*", "Bash()", "Bash(:*)", "Bash( )", "",
        "git status", "ls", "Webfetch", "Bsh(ls)", "ReadFile(a)", "mcp__", "MCP__s",
        "Bash(a), Bash(b)", "Bash(a\0)",
    ],
    "junk": [
        "Bash(fi)", "Bash(done)", "Bash(do)", "Bash(then echo:*)", "Bash(else)", "Bash(esac)",
        "Bash(for f in *.py)", 'Bash(do echo "$f")', "Bash(while read:*)", "Bash(})", "Bash(EOF)",
        "Bash(done < list)", "Bash(cat > a <<'EOF'\nhello\nEOF)", "Bash(python3 << 'EOF')",
        "Bash(git commit -m \"$(cat <<'EOF'\nFix *\nEOF\n)\")", "Bash(# a comment)",
        "Bash(__NEW_LINE_1a__ echo)", 'Bash(echo "a)', "Bash(make &&)", "Bash(N=$(date))",
        "Bash(--force)",
    ],
    "secret": [
        f'Bash(curl -H "Authorization: Bearer {TOKEN}" https://a.test)',
        "Bash(PGPASSWORD=hunter22 psql:*)", "Bash(git clone https://me:hunter22@a.test/r)",
        f"bash(x {TOKEN}", f"Bash(export MAPS_KEY={KEY})", "Bash(DB_PASS=hunter22 make:*)",
        f"Bash(curl -H 'Cookie: id={KEY}' u)", f"Bash(curl -H 'Authorization: {KEY}' u)",
        f"Bash(curl 'https://a.test/?key={KEY}')", "Bash(redis-cli -a hunter22:*)",
        f"Bash(curl https://hooks.slack.com/services/T0/B0/{KEY})",
    ],
}  # fmt: skip
SOUND = [
    "Bash(docker ps:*)", "Bash(find:*)", "Bash(file:*)", "Bash(do-release)", "Bash(format)",
    "Bash([:*)", "Bash([[:*)", "Bash(timeout:*)", "Bash(command:*)",
    "Bash(python -m pytest:*)", "Bash(python manage.py test)", "Bash(npm run build:*)",
    "Bash(npm run test:* --watch)", "Bash(CI=1 npm test)", 'Bash(git commit -m "*)',
    "Bash(grep 'a|b;' x)", 'Bash(echo "a << b")', 'Bash(uv run "f\\(x\\)")', "Bash(mysql -p:*)",
    'Bash(curl -H "Authorization: Bearer $TOKEN":*)', "Bash(TOKEN=$T make)", "Bash(gh auth token)",
    "Bash(curl http://localhost:*)", "Edit(/docs/**)", "Edit(/lib/**)", "Read(//etc/**)",
    "Read(~/.zshrc)", "Edit(.github/**)", "Edit(.claude/worktrees/**)", "Read(secrets/**)",
    "Edit(routes/$id.tsx)", "Edit({{name}}/**)", "Write", "Glob", "WebSearch", "TodoWrite",
    "SomeNewTool", "WebFetch(domain:*.a.test)", "WebFetch(domain:localhost)", "mcp__my-s__get_*",
    "Bash(SSH_KEY=~/.ssh/id_ed25519_work_2 make)", "Bash(SORT_KEY=name make)",
    "Bash(DB_PASS=$P make)", "Bash(ONE_PASS=true make)", "Bash(redis-cli -a:*)",
    "Skill(a:b)", "Agent(Explore)",
]  # fmt: skip


@pytest.mark.parametrize("kind", FAULTY)
def test_rules_that_are_faulty_alone(machine, kind):
    for rule in FAULTY[kind]:
        rule = rule.replace("{project}", str(machine.project))
        assert kinds(machine, allow=[rule]) == [(rule, kind)]


def test_rules_that_work_as_written(machine):
    risky = [rule for rule in SOUND if re.search("curl|mysql|redis-cli|gh auth|secrets", rule)]
    assert kinds(machine, allow=SOUND) == [(rule, "dangerous") for rule in risky]
    assert kinds(machine, deny=SOUND[9:]) == []
    assert kinds(machine, deny=["mcp__s__get(a:b)", "Grep(pattern:a)"]) == []


def test_lint_reports_each_rule_that_the_real_client_skips(machine, client):
    rules = [rule for rule in sum(FAULTY.values(), SOUND) if rule not in FAULTY["secret"]]
    rules += ["Bash(command:*)", "WebFetch(prompt:a)"]
    for kind in ("allow", "deny"):
        found = kinds(machine, **{kind: rules})
        log = machine.home / f"{kind}.log"
        client(["Done."], args=["--debug-file", str(log)])
        skipped = re.findall(r'rule "(.*)" (?:was skipped|targets)', log.read_text())
        assert len(skipped) > 10
        dead = {rule for rule, fault in found if fault in ("ignored", "malformed", "junk")}
        assert set(skipped) - dead == set()


def test_one_slash_is_sound_where_the_project_has_that_folder(machine):
    (machine.project / "etc").mkdir()
    assert kinds(machine, deny=["Read(/etc/**)"]) == []
    write(machine, "user", deny=["Read(/.env)", "Edit(/skills/**)"])
    [found] = findings(machine)
    assert found.flaw.fix == "Write Read(.env)."


def test_an_ignored_rule_covers_nothing(machine):
    found = kinds(machine, allow=["mcp__*", "mcp__s", "Edit(a)"], deny=["Write(a)"])
    assert found == [("mcp__*", "ignored"), ("Write(a)", "ignored")]


@pytest.mark.parametrize(
    ("allow", "other", "shadow_fixable", "redundant"),
    [
        ("local", "user", True, True),
        ("local", "project", True, True),
        ("user", "managed", True, True),
        ("project", "user", True, False),
        ("project", "local", True, False),
        ("user", "project", False, False),
        ("managed", "user", False, False),
    ],
)
def test_across_files(machine, allow, other, shadow_fixable, redundant):
    path = write(machine, allow, allow=["Bash(go test)"])
    cause = write(machine, other, deny=["Bash(go:*)"])
    [found] = findings(machine)
    assert (found.flaw.fault, found.file, found.cause.rule.file) == ("shadowed", path, cause)
    assert found.fixable == shadow_fixable
    write(machine, other, allow=["Bash(go:*)"])
    assert kinds(machine) == [("Bash(go test)", "redundant")] * redundant


def test_a_rule_that_is_not_in_force_replaces_none(machine):
    write(machine, "project", allow=["Bash(go:*)"])
    machine.trust(machine.project, False)
    assert kinds(machine, allow=["Bash(go test)"]) == []
    assert "are not in force" in machine.run("hook-core", "lint").stdout


def test_one_file_under_two_names_is_read_once(machine):
    machine.local_file.parent.mkdir()
    machine.local_file.symlink_to(write(machine, "user", allow=["Bash(make)"]))
    assert findings(machine) == []


@pytest.mark.parametrize(
    ("content", "kind", "cause"),
    [
        ('{"permissions": {"allow": ["Read",]}}', "malformed", "line 1, column"),
        ('{"permissions": {"deny": "Read"}}', "malformed", '"permissions.deny" must be a list'),
        ('{"permissions": {"defaultMode": "yolo"}}', "malformed", "defaultMode"),
        ('{"permissions": {"deny": [7]}}', "malformed", "A rule is a string"),
        ('{"permissions": {"deny": [null]}}', "malformed", "A rule is a string"),
        ('\ufeff{"deny": ["Read"]}', "ignored", '"deny"'),
        ('{"permissions": {"Deny": ["Read"]}}', "ignored", '"permissions.Deny"'),
    ],
)
def test_faulty_files(machine, content, kind, cause):
    write_json(machine.local_file, content)
    [found] = findings(machine)
    assert (found.flaw.fault, found.fixable) == (kind, False)
    assert cause in found.flaw.reason


def test_the_command_reports_masks_and_fixes(machine):
    assert machine.run("hook-core", "lint").returncode == 0
    kept = ["Bash(go test:*)", "Write(a\x1b[2J)"]
    allow = [*kept, "Bash(go test ./x)", "Bash(fi)", f"Bash(x {TOKEN}:*)", "Bash(rm x)"]
    settings = {"model": "a", "permissions": {"allow": allow, "deny": ["Bash(rm:*)"]}}
    write_json(machine.local_file, settings)
    before = machine.local_file.read_text()
    report, lines = machine.run("hook-core", "lint"), machine.run("hook-core", "lint", "--json")
    assert machine.local_file.read_text() == before
    assert [(row["rule"], row["kind"]) for row in map(json.loads, lines.stdout.splitlines())] == [
        (kept[1], "ignored"),
        ("Bash(go test ./x)", "redundant"),
        ("Bash(fi)", "junk"),
        ("Bash(x [masked]:*)", "secret"),
        ("Bash(rm x)", "shadowed"),
    ]
    assert "~/project/.claude/settings.local.json\n" in report.stdout
    fixed = machine.run("hook-core", "lint", "--fix")
    assert '-  "Bash(fi)"\n' in fixed.stdout
    for done in (report, lines, fixed):
        assert (done.returncode, done.stderr) == (1, "")
        assert TOKEN not in done.stdout
        assert "\x1b" not in done.stdout
    settings["permissions"]["allow"] = kept
    assert json.loads(machine.local_file.read_text()) == settings


def test_fix_exits_0_when_nothing_is_left(machine):
    machine.rules(allow=["Bash(fi)"])
    done = machine.run("hook-core", "lint", "--fix", "--json")
    assert (done.returncode, json.loads(done.stdout)["fixed"]) == (0, True)


def test_fix_keeps_a_rule_saved_meanwhile_and_refuses_any_other_change(machine):
    machine.rules(allow=["Bash(fi)", "Bash(a)"])
    survey = take_survey(machine.env)
    machine.rules(allow=["Bash(a)"])
    with pytest.raises(FileError, match="changed meanwhile"):
        list(fix_files(review(survey), survey, machine.env))
    machine.rules(allow=["Bash(fi)", "Bash(a)", "Bash(b)"])
    list(fix_files(review(survey), survey, machine.env))
    assert json.loads(machine.local_file.read_text())["permissions"]["allow"] == [
        "Bash(a)",
        "Bash(b)",
    ]
