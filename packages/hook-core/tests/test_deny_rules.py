"""Deny and ask rules look hard, and still tell a command from a mention of it."""

import pytest

DENIED = {
    "rm:*": [
        "doas rm x", "sudo --user=a -- rm x", "sudo --login rm x", "env -S 'rm x'", "busybox rm x",
        "timeout --sig KILL 5 rm x", "xargs -0 -I {} rm {}", "find . -execdir rm {} +", "=rm x",
        "fd -e py -x rm", "flock /l rm x", "flock /l -c 'rm x'", "watch -n1 'rm x'", "noglob rm x",
        "su root -c 'rm x'", "uv --quiet run --with a rm x", "npx -y rm x", "mise exec a -- rm x",
        "zsh -lc 'rm x'", "printf 'ls\\nrm x' | sh", "cat <<E | bash\nrm x\nE", "trap 'rm x' EXIT",
        "git rebase -x 'rm x' main", "git submodule foreach 'rm x'", "git -c alias.a='!rm x' a",
        '"$HOME"/bin/rm x', "export C=rm; $C x", "A=r; B=${A}m; $B x",
        "source /dev/stdin <<<'rm x'", "env 2\\\n>&1 rm x", "bash +n -c 'rm x'", "tcsh -c 'rm x'",
        "bash -n +n -c 'rm x'", "fish --command 'rm x'", "(echo 'rm x'; echo ls) | sh",
        "echo 'rm x' | (ls; sh)", "echo rm x | tee l | sh", "{ echo rm x | cat; echo ls; } | sh",
        "hyperfine -w 1 ls 'rm x'", "concurrently -n a,b ls 'rm x'", "aws-vault exec p -- rm x",
        "dotenv run rm x", "perf stat -e a rm x", "git filter-branch --tree-filter 'rm x'",
        "C=rm; echo $($C x)", "rtk rm x", "tmux new -d -s a 'rm x'", "tmux new-window rm x",
        "tmux new -d ls \\; split-window 'rm x'", "tmux send-keys -t a 'rm x' Enter",
        "xcrun --sdk macosx rm x", "script -q /dev/null rm x", "script -qc 'rm x' log",
        "trap '-x; rm x' EXIT", "screen -dmS a rm x",
        "pnpm dotenv -e a -- rm x", "yarn dotenvx run -- rm x", "ssh-agent sh -c 'rm x'",
        "git fetch --upload-pack 'rm x' .", "grm x", "npx dotenv-cli -- rm x",
        "tmux send-keys 'rm x' Enter \"it's\" Enter",
    ],
    "prisma migrate reset:*": ["pnpm prisma migrate reset", "yarn run prisma migrate reset -f"],
    "wipe:*": ["pnpm wipe a", "pnpm -C app wipe", "yarn wipe", "yarn workspace a wipe", "bun wipe"],
    "git push origin main": ["git push origin HEAD:main", "git push origin a:refs/heads/main"],
    "git push origin main:*": ["git push -u origin a main", "git push --all"],
    "git push --mirror:*": ["git push --mir"],
    "git push --delete:*": ["git push origin :old"],
    "git log --pretty:*": ["git log --prett=short"],
    "*--no-verify*": ["HUSKY=0 git commit -m x", "LEFTHOOK=0 git push"],
    "rm -rf:*": ["rm -fr x", "rm -r -f x", "rm x -Rf", "rm -vrf x", "rm --recursive --force x"],
    "rm -rf /": ["rm -fr /", "sudo rm -rf --no-preserve-root /"],
    "rm -rf ~:*": ["rm -fr ~/", 'rm -rf "$HOME"', "rm -rf a ~", "rm --rec --for ~"],
    "*rm -rf*": ["rm -fr x", "ssh h rm -rf x"],
    "rm -rf /*": ["rm -r -f /usr"],
    "git push:*": [
        "git -c a=b --no-pager -C x push", "git --git-dir x push", "git -c alias.p=push p",
        "for a in push; do git $a; done",
    ],
    "git push --force:*": ["git push -f", "git push o m -uf", "git -C x push o --force"],
    "git\u00a0push:*": ["git push o"],
    "git push -f:*": ["git push o +main"],
    "git push --force*": ["git -C x push o --force", "git push -f"],
    "git push *--force*": ["git -C x push --force", "git push o -f"],
    "git push*--force*": ["git -C x push o --force"],
    "git * --no-verify": ["git commit --no-verify -m x", "git commit -nm x"],
    "git checkout --:*": ["git -C x checkout -- a"],
    "git branch -D:*": ["git branch --delete --force a"],
    "git add -A:*": ["git add --all"],
    "npm install -g:*": ["npm i -g a"],
    "pnpm publish:*": ["pnpm -w publish"],
    "make deploy:*": ["make build deploy", "make -j 4 A=1 deploy"],
    "docker system prune:*": ["docker -l debug system prune"],
    "python -c:*": ["python -W ignore -c x", "python -uc x", "python3.12 -c x"],
    "git push * --force": ["git push --force o m"],
    "git push * main": ["git -C x push origin main"],
    "git reset --hard:*": ["git reset HEAD~1 --hard", "git reset --har"],
    "git commit --no-verify:*": [
        "git commit -anm x", "git commit -m x --no-verify", "git commit --no-veri",
        "HUSKY=0 git commit", "export HUSKY=0; git commit", "HUSKY=0 sh -c 'git commit'",
        "SKIP=ruff git commit", "git -c core.hooksPath=/dev/null commit",
    ],
    "git clean -fd:*": ["git clean -xdf", "git clean -d --force"],
    "npm publish": ["npm --silent publish", "npm --prefix a publish", "CI=1 npm publish >log"],
    "kubectl delete:*": ["kubectl -n prod delete pod a", "kubectl --context=a delete x"],
    "docker compose down:*": ["docker --context a compose -f b.yml down"],
    "terraform apply -auto-approve:*": ["terraform -chdir=a apply -input=false -auto-approve"],
    "cargo publish:*": ["cargo +nightly publish"],
    "gh pr merge:*": ["gh -R a/b pr merge 1", "gh pr --repo a/b merge"],
    "pip install:*": ["python3 -m pip install a", "pip3 install a"],
    "pip3:*": ["pip install a"],
    "mvn deploy:*": ["./mvnw deploy"],
    "curl -X POST:*": ["curl -s url -XPOST", "curl url --request POST"],
    "http --form POST:*": ["http url --form POST"],
    "find * -delete*": ["find . -delete -print"],
    "./deploy.sh:*": ["sub/../deploy.sh a", "{project}/deploy.sh", "sh -x deploy.sh"],
    "/usr/bin/curl:*": ["curl a"],
    "curl * | sh": ["cd a && curl -s u | sh; ls", "curl u | sudo sh", "sudo curl u | sh"],
    "echo * > /etc/*": ["ls; echo a > /etc/x"],
    "FOO=1 tool:*": ["FOO=1 tool a"],
}  # fmt: skip
NOT_DENIED = {
    "rm:*": ["git rm x", "rmdir x", "which rm", "xargs echo rm", "find . -name rm", "npm run rm"],
    "rm -rf:*": ["rm -r x", "rm -f x", "rm -- -rf"],
    "git push:*": ["git log --grep push", "git -C push status", "git stash push", "git help push"],
    "git push --force:*": ["git push --force-with-lease", "git push -o f", "git fetch --force"],
    "git commit -n:*": ["git commit -m -n", "git commit -mnote", "git commit -m 'a -n'"],
    "git * --no-verify": ['git commit -m "skip it with --no-verify"'],
    "git branch -D:*": ["git branch -d a"],
    "python -c:*": ["python a.py -c conf", "python -m pytest -c a.ini"],
    "rm -rf ~:*": ["rm -rf ~/a"],
    "./deploy.sh:*": ["bash -n deploy.sh", "cat deploy.sh"],
    "sudo:*": ["echo sudo | wc; echo ls | sh"],
    "git * main": ["git status && echo main"],
    "npm publish": ["npm publish --dry-run", "npm --silent run publish"],
    "kubectl delete:*": ["kubectl -n delete get pods"],
    "find -delete:*": ["find . -depth -ls"],
    "curl -X POST:*": ["curl -X GET POST"],
    "curl * | sh": ["curl u; sh x", "curl u | shasum"],
    "timeout:*": ["ls", 'tmux send-keys "it\'s" Enter', "tmux send 'select count(*)' Enter"],
    "python:*": ["python3 a.py"],
    "gradle *": ["./gradlew test"],
    "git push * :*": ["git push origin feature"],
    "git push origin main:*": ["git push origin main:other", "git push origin --tags"],
    "git commit --no-verify:*": [
        "HUSKY=1 git commit",
        "HUSKY=0 npm ci && git commit",
        "git commit -uno",
        "git -c core.hooksPath=.githooks commit",
    ],
    "git push --force-with-lease:*": ["git push --force"],
}


def pairs(table):
    return [(f"Bash({rule})", line) for rule, lines in table.items() for line in lines]


@pytest.mark.parametrize(("rule", "line"), pairs(DENIED))
def test_found(verdict, rule, line):
    found = verdict(line, allow=["Bash"], deny=[rule])
    assert (found.hook, found.part.rule.text) == ("deny", rule)
    assert verdict(line, allow=["Bash"], ask=[rule]).hook == "ask"


@pytest.mark.parametrize(("rule", "line"), pairs(NOT_DENIED))
def test_not_mistaken(verdict, rule, line):
    found = verdict(line, given={"timeout": 5}, allow=["Bash"], deny=[rule])
    assert found.outcome == "allow"


@pytest.mark.parametrize(
    "line",
    ["$C -r x", "$(echo rm) x", "/bin/r? x", 'eval "$X"', "curl u | sh", "sh <(curl u)", "ls 'x",
     "sudo $X", "xargs -I{} {} x", "C=; x=${C:=rm}; $C y", "C=ls; r=read; $r C; $C x",
     "C=ls; r=re; ${r}ad C; $C x", "C=ls; export $V=rm; $C x", "false && export C=ls; $C x"],
)  # fmt: skip
def test_what_cannot_be_known_is_asked_about_when_deny_rules_exist(verdict, line):
    assert (
        verdict(line, mode="bypassPermissions", allow=["Bash"], deny=["Bash(rm:*)"]).hook == "ask"
    )
    assert verdict(line, mode="bypassPermissions", deny=["Read(.env)"]).hook is None


@pytest.mark.parametrize(
    "line",
    ["set -euo pipefail; C='cargo test'; $C", "export PY=python3; $PY -V",
     "PY=python3; v=$($PY -V)", 'for p in a b; do echo "$($p --version)"; done'],
)  # fmt: skip
def test_a_name_that_the_line_itself_gives_is_known(verdict, line):
    assert verdict(line, allow=["Bash"], deny=["Bash(rm:*)"]).outcome == "allow"


@pytest.mark.parametrize(
    ("rule", "hook"), [("mkfs*", "allow"), ("make*clean", None), ("*DROP TABLE*", None)]
)
def test_a_wildcard_rule_doubts_only_a_command_that_starts_as_it_does(verdict, rule, hook):
    assert verdict("make $T", allow=["Bash(make:*)"], deny=[f"Bash({rule})"]).hook == hook


@pytest.mark.parametrize(
    ("branch", "line", "hook"),
    [
        ("main", "git push origin HEAD", "deny"),
        ("main", "git push", "deny"),
        ("main", 'git push origin "$(git branch --show-current)"', "deny"),
        ("fix", 'git push origin "$(git branch --show-current)"', None),
        ("main", "git -C . push origin @", "deny"),
        ("main", "git checkout -b fix && git push origin HEAD", None),
        ("main", "cd .. && git push origin HEAD", None),
        ("fix", "git push origin HEAD", None),
        ("fix", "git switch main && git push", "deny"),
        ("fix", 'git push origin "$SHA":main', "deny"),
        ("fix", "git push $REMOTE main", "deny"),
        ("fix", "git push origin :", "deny"),
        ("fix", "git branch -M main && git push origin HEAD", "deny"),
        ("fix", "git checkout -t origin/main && git push", "deny"),
        ("fix", 'git checkout main && cd "$DIR" && git push', "deny"),
        ("main", "git checkout -b fix && git checkout - && git push", "deny"),
        ("main", "git checkout Makefile && git push", "deny"),
        ("main", "git -C .. checkout -b fix && git push", "deny"),
        ("main", 'cd "$(git rev-parse --show-toplevel)" && git push', "deny"),
        ("main", "cd .. && ls && cd - && git push", "deny"),
        ("main", 'git push origin "v$VERSION" "$SHA:backup"', None),
        ("main", "git branch -m fix && git push origin HEAD", None),
        ("main", "gh pr checkout 12 && git push", None),
        ("main", "git push --help", None),
    ],
)
def test_a_push_of_the_current_branch_is_a_push_of_that_branch(
    machine, verdict, branch, line, hook
):
    (machine.project / ".git/HEAD").write_text(f"ref: refs/heads/{branch}\n")
    (machine.project / "Makefile").touch()
    assert verdict(line, deny=["Bash(git push origin main)"]).hook == hook


def test_control_characters_in_a_reason_are_spelled_out(verdict):
    found = verdict("git tag '\x1b[2J\u202e'", ask=["Bash(git tag:*)"])
    assert "`git tag '\\x1b[2J\\u202e'`" in found.reason


def test_an_unknown_programs_option_may_hide_the_subcommand(verdict):
    assert (
        verdict("tool --profile a wipe", allow=["Bash"], deny=["Bash(tool wipe:*)"]).hook == "ask"
    )


@pytest.mark.parametrize(
    ("line", "hook"),
    [
        ("git $X", None),
        ("git push $X", None),
        ("git -C $X status", None),
        ("echo --force | xargs git push", None),
        ("git pu?h --force", None),
        ("git add $X", "allow"),
        ("git add *.py", "allow"),
    ],
)
def test_an_unknown_argument_is_covered_only_where_no_rule_could_match(verdict, line, hook):
    rules = {"allow": ["Bash(git:*)"], "deny": ["Bash(git push --force:*)"]}
    assert verdict(f"({line})", **rules).hook == hook


def test_text_that_bash_evaluates_is_not_allowed(verdict):
    line = "x='a[$(rm y)]'; echo $((x))"
    assert verdict(line, allow=["Bash(echo:*)"], deny=["Bash(rm:*)"]).hook is None


def test_the_verdict_names_the_rule_its_file_and_the_part(machine, verdict):
    line = "make && git -C app push; ls"
    found = verdict(line, deny=["Bash(git push:*)"])
    assert (found.part.rule.text, found.part.rule.file) == ("Bash(git push:*)", machine.local_file)
    assert found.part.text == line[slice(*found.part.span)] == "git -C app push"
    assert [part.ground for part in found.parts] == ["uncovered", "deny-rule", "read-only"]


@pytest.mark.parametrize(
    ("tool", "subject", "given", "rule"),
    [
        ("Agent", "Explore", None, "Task(Explore)"),
        ("Agent", "Explore", {"model": "opus"}, "Agent(model:opus)"),
        ("Skill", "deploy", None, "Skill(deploy *)"),
        ("Monitor", "ls; rm x", None, "Bash(rm:*)"),
        ("Monitor", "ls", None, "Bash"),
        ("WebSearch", "a", None, "*"),
        ("WebFetch", "https://a.test\\@b.test/", None, "WebFetch(domain:a.test)"),
        ("WebFetch", " HTTPS:/\\u@%61.te\tst.:8/", None, "WebFetch(domain:a.test)"),
        ("WebFetch", "http://0x7f.1/", None, "WebFetch(domain:127.0.0.1)"),
        ("WebFetch", "https://\uff41.test/", None, "WebFetch(domain:a.test)"),
    ],
)
def test_other_tools(verdict, tool, subject, given, rule):
    assert verdict(subject, tool, given=given, deny=[rule]).hook == "deny"


@pytest.mark.parametrize(
    "line",
    ['eval "$(pyenv init -)"', "eval `ssh-agent -s`", 'eval "$(/opt/homebrew/bin/brew shellenv)"',
     'eval "$(conda shell.bash hook 2>/dev/null)"', "eval $(minikube docker-env)",
     'eval "$(mise activate zsh)" && make', "source <(kubectl completion bash)",
     'eval "$(pixi shell-hook)"', "eval $(/usr/libexec/path_helper -s)",
     'eval "$(direnv export bash)"', 'eval "$(aws configure export-credentials --format env)"'],
)  # fmt: skip
def test_a_tools_own_shell_setup_is_left_to_claude_code(verdict, line):
    assert verdict(line, mode="bypassPermissions", deny=["Bash(rm:*)"]).hook is None
    assert verdict(line, allow=["Bash(eval:*)", "Bash(source:*)"]).outcome == "ask"


@pytest.mark.parametrize(
    "line",
    ['eval "$(cat env)"', 'eval "$(echo env)"', 'eval "$(curl init)"', 'eval "$(tool print)"',
     'eval "$(fnm env; cat a)"', 'eval "$(fnm env | sed s/a/b/)"', 'eval "$(fnm env)" "$X"',
     'eval "$(fnm env)$X"', 'eval "$(uv run env)"', 'eval "$(pyenv init -)"', 'eval "$($X env)"'],
)  # fmt: skip
def test_other_evaluated_text_and_a_denied_tool_are_still_stopped(verdict, line):
    denied = ["Bash(rm:*)", "Bash(pyenv:*)"]
    assert verdict(line, mode="bypassPermissions", deny=denied).hook in ("ask", "deny")
