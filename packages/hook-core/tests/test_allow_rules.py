"""Allow goes beyond Claude Code for syntax, and never where it asks for safety."""

import pytest

NAMES = "tool git rm cp cat sed find awk export printf eval cd touch tee read timeout bash sort"
NAMES += " mv pushd"
RULES = [f"Bash({name}:*)" for name in NAMES.split()] + ["Bash(npm test)"]


@pytest.fixture(autouse=True)
def _files(machine):
    (machine.project / "sub").mkdir()
    (machine.project / "a.txt").touch()
    (machine.home / "other").mkdir()
    (machine.home / "other/o.txt").touch()
    (machine.project / "out").symlink_to(machine.home / "other")


@pytest.mark.parametrize(
    "line",
    [
        'for f in *.txt; do cat "$f"; done',
        "for d in a b; do rm -r $d; done",
        "for d in sub; do (cd $d && tool); done",
        'while read -r line; do tool "$line"; done < a.txt',
        "while IFS= read -r line; do tool; done",
        "case $1 in a) tool;; *) npm test;; esac",
        "[ -f a.txt ] && tool || exit 1",
        '[[ -n "$A" && $? -eq 0 ]] && tool',
        "set -euo pipefail\ntool &\nwait",
        'tool; echo "exit=$?"',
        "tool | sort | uniq -c | sed 's/a/b/' | head -3",
        "cd sub && cat ../a.txt",
        "CI=1 timeout -s KILL 5 env TZ=UTC npm test",
        "tool ${A:-b} $((1 + 2)) {a,b}",
        "git -C . status",
        "(npm test) 2>&1 >/dev/null",
        "for ((i = 0; i < 3; i++)); do tool $i; done",
        "for PKG in a b; do tool $PKG; done",
        "set -e; for f in a.txt; do cat $f; done",
        "ls | xargs -0 -n 1 tool",
        "bash -c 'tool && npm test'",
        "awk -F'|' '/a|b/ || $1 > 2 {print $1}' a.txt",
        "printf -- '--- a'",
    ],
)
def test_covered(verdict, covers, line):
    assert covers(line, allow=RULES)
    assert verdict(line, allow=RULES).outcome == "allow"


@pytest.mark.parametrize(
    "line",
    [
        "npm 'test x'", "'npm test'", "./tool", "/bin/cat a.txt", "./timeout 5 tool",
        "timeout 5 ./deploy.sh", "timeout $T tool", "bash -c ./deploy.sh", "eval tool", "exec tool",
        "sudo tool", "env PATH=. tool", "time -o ../x tool", "PATH=.; tool", "path=.; tool",
        "for PATH in .; do tool; done", "export NODE_OPTIONS=x; tool", "read PATH; tool",
        "printf -v PATH .; tool", "LANG=zh_CN.GBK tool", "CI=$X tool", "IFS=x; tool",
        "tool() { cat; }; tool", "tool $((x))", "tool ${a[x]}", "tool ${!x}", "tool ${x@P}",
        "tool ${x:=y}", "[[ $x -eq 1 ]] && tool", "[ -v 'a[$(x)]' ] && tool", "[ $x ] && tool",
        "tool =ls", "tool ${(e)x}", "tool $=x", "tool *(e:x:)", "tool ~[a]", "tool $a[1]",
        "tool \u200b", "tool /proc/self/environ", "tool; echo $SECRET", "tool; jq -n env",
        "tool > o", "tool &> o", "tool >& o", "tool <> o", "{ tool; } > o", "tool > /dev/stderr",
        "tool < ../other/o.txt", "tool < /dev/tcp/h/1", "tool {fd}>/dev/null",
        "cat out/o.txt", "cat */o.txt", "cat out/../a.txt", "cat ~/other/o.txt", "cat $F",
        "cat {a.txt,../x}", "for f in a.txt /etc/passwd; do cat $f; done", "ls | xargs cat",
        "v=a.txt; read v; cat $v", "cd sub; cat ../a.txt", "cd; tool", "cd -; tool", "cd ..; tool",
        "for i in 1 2; do cd sub; done; tool", "sort -o ../x a.txt", "tee ../x", "rm -rf .",
        "rm *.txt", "rm $F", "cp -r sub x", "cd sub && touch x", "touch HEAD && git status",
        "find . -delete", "find . -exec tool \\;", "awk 'BEGIN{system(\"x\")}'", "awk -f a.txt",
        "cd sub && git status", "git -C sub status", "git -c core.pager=x log",
        "git --git-dir=x log", "tool 'unclosed", "tool; if", "",
        "echo x | xargs npm test", "sort -k $K a.txt", "cat -$F", "tool; rg --ignore a ../x",
        "LANG=zh_CN.GBK; tool", "export LANG=zh_CN.GBK; tool", "tool; echo ~/other/*",
        "mv ../project x", "pushd -n sub && cat ../a.txt", "git grep a -- ../other",
        "awk '{print \";\" > \"x\"}'", "awk '{print | \"sh\"}'", "bash -c 'tool > o'",
        "for ((i=0;i<3;i++)); do i='a[$(x)]'; done; tool", "for ((i=0;i<n;i++)); do tool; done",
        "for ((i=0;i<3;i++)); do read i; done; tool", "bash -c 'cat ../x'",
        "cd sub && cat < x", "sed '1e id' a.txt",
    ],
)  # fmt: skip
def test_not_covered(verdict, covers, line):
    assert not covers(line, allow=RULES)
    assert verdict(line, allow=RULES).hook is None


@pytest.mark.parametrize(
    "command",
    [
        "sort -o x a.txt", "sort --out=x a.txt", "sort --compress-program=x", "sort *", "uniq a b",
        "rg --pre x y", "sed -n 'w x' a.txt", "sed 's/a/b/e'", "sed -i s/a/b/ a.txt", "date -s 1",
        "ps auxe", "tree -o x", "git branch new", "git branch -D a", "git tag v1", "git stash",
        "git diff --output=x", "git grep -Ox y", "git log --format=%G?", "git config a.b c",
        "git reflog expire", "git diff --ext-diff", "hostname x", "wc --files0-from=../x",
    ],
)  # fmt: skip
def test_the_read_only_list_knows_what_writes_or_executes(verdict, command):
    assert verdict(f"tool && {command}", allow=["Bash(tool)"]).outcome == "ask"


def test_git_elsewhere_is_covered_by_a_rule_that_names_it(verdict):
    assert verdict("(git -C sub status)", allow=["Bash(git -C sub status:*)"]).hook == "allow"


@pytest.mark.parametrize(
    ("line", "hook"),
    [
        ("git --no-pager log", "allow"),
        ("git -P -C {project} log", "allow"),
        ("git --no-pager -C sub log", None),
        ("git --paginate log", None),
        ("git push --dry-run", "allow"),
        ("git push -o a\\ --dry-run", None),
        ("ls | xargs git push --dry-run", None),
        ("git -c a=b diff --cached", None),
    ],
)
def test_a_git_rule_covers_only_what_it_names(covers, line, hook):
    rules = ["Bash(git log:*)", "Bash(git * --dry-run)", "Bash(git*--cached)"]
    assert covers(line, allow=rules) == (hook == "allow")


def test_a_rule_for_xargs_covers_a_program_that_only_reads(covers):
    rules = ["Bash(xargs:*)"]
    assert covers("ls | xargs wc -l", allow=rules)
    assert not covers("ls | xargs ./deploy.sh", allow=rules)
    assert not covers("echo --pre=x | xargs rg a", allow=rules)
    assert not covers("ls | xargs wc -l", allow=rules, deny=["Read(.env)"])


@pytest.mark.parametrize("line", ["rm -rf .", "rm -rf ~", "rm -rf /usr", "rm -rf $D/*"])
def test_a_bare_rule_does_not_answer_for_a_dangerous_removal(verdict, line):
    assert verdict(line, allow=["Bash"]).hook is None


def test_read_only_alone_is_left_to_claude_code(verdict):
    found = verdict("ls && cat a.txt", allow=RULES[:1])
    assert (found.outcome, found.hook) == ("allow", None)


def test_a_syntax_error_is_not_covered_even_by_a_bare_rule(verdict):
    assert verdict("echo 'a", allow=["Bash"]).hook is None


def test_leaving_the_sandbox_is_left_to_claude_code(covers):
    assert not covers("tool", given={"dangerouslyDisableSandbox": True}, allow=RULES)


def test_cdpath_makes_a_bare_folder_name_unknown(machine, covers):
    machine.variables["CDPATH"] = "/etc"
    assert not covers("cd sub && cat x", allow=RULES)
    assert covers("cd ./sub && cat x", allow=RULES)


@pytest.mark.parametrize(
    "line",
    ["tool a", "tool a && npm test | tail -1", "# why\ntool 'a b' \"$HOME\" *.txt",
     "CI=1 timeout 5 tool",
     "tool 2>&1 >/dev/null", "cd sub && tool", "tool <<'E'\n(a)\nE",
     "git commit -m \"$(cat <<'E'\nWhy\nE\n)\"", "ls | xargs tool"],
)  # fmt: skip
def test_what_claude_code_matches_itself_is_left_to_it(verdict, line):
    """So the limits that a hook cannot see still hold."""
    found = verdict(line, allow=RULES)
    assert (found.outcome, found.hook) == ("allow", None)


@pytest.mark.parametrize(
    "line",
    ["(tool)", "tool &", "tool |& tail", "tool {a,b}", "tool a\\ b", "npm 'test'", "npm  test",
     "env CI=1 tool", "ls | xargs -n1 tool", "tool; echo $?", "cd sub && cd .. && tool",
     "tool <<E\na\nE", 'tool "a\n# b"', "set -e; tool", "if tool; then tool; else tool; fi",
     "tool '--- a'", "sed -n '/a/,/^}/p' *.txt",
     "tool <<'E'\n{\"a\"}\nE"],
)  # fmt: skip
def test_the_hook_allows_where_claude_code_would_ask_for_syntax_alone(verdict, line):
    assert verdict(line, allow=RULES).hook == "allow"


@pytest.mark.parametrize(
    ("tool", "subject", "rule"),
    [("Edit", "src/a", "Edit(src/**)"), ("WebFetch", "https://a.test", "WebFetch(domain:a.test)"),
     ("mcp__s__get", "", "mcp__s"), ("Bash", "(tool $(date))", "Bash")],
)  # fmt: skip
def test_a_rule_that_has_no_syntax_to_trip_on_needs_no_allow_from_us(verdict, tool, subject, rule):
    found = verdict(subject, tool, allow=[rule])
    assert (found.outcome, found.hook) == ("allow", None)


@pytest.mark.parametrize(
    ("tool", "subject", "rule"),
    [("Write", "src/a", "Write(src/**)"), ("Bash", "(git push x)", "Bash(git push :*)")],
)
def test_a_rule_that_claude_code_ignores_allows_nothing(verdict, tool, subject, rule):
    assert verdict(subject, tool, allow=[rule]).outcome == "ask"


@pytest.mark.parametrize("line", ["cat a.txt # why", "echo a\\ b", "echo $'a'"])
def test_read_only_syntax_that_claude_code_asks_about_is_forecast_so(verdict, line):
    found = verdict(line, allow=RULES[:1])
    assert (found.outcome, found.hook) == ("ask", None)
