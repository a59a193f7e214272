"""The model of programs: every row's example, and how words are read."""

import pytest

from hook_core.programs import Effect, describe
from hook_core.programs._families import ROWS
from hook_core.shell import parse
from support.examples import EXAMPLES


def described(line):
    return describe(parse(line).commands[-1])


def test_every_example_is_read_by_its_own_row():
    for example in EXAMPLES:
        found = describe(example.command)
        assert found._node is example.node, example.line
        if example.form:
            assert example.form.effects in found.effects, example.line
            assert found.does == example.form.does, example.line
        elif not found.wraps:
            assert example.node.row.effects in found.effects, example.line
            assert found.does == example.node.row.does, example.line


def test_a_wrapper_has_an_example_that_runs_a_tool():
    for example in EXAMPLES:
        row = example.node.row
        if (row.wraps or row.also_runs) and not example.form:
            assert example.runs_tool, example.line


def test_a_row_that_names_files_has_an_example_with_one():
    for example in EXAMPLES:
        if example.node.row.use and not example.form:
            assert describe(example.command).files, example.line


def test_no_program_has_two_rows():
    names = [name for row in ROWS for name in row.names.replace("|", " ").split()]
    assert sorted(names) == sorted(set(names))


@pytest.mark.parametrize(
    ("line", "program", "action", "options", "operands"),
    [
        ("git --git-dir .git push", "git", "push", "--git-dir", ""),
        ("git --attr-source HEAD -C a push -uf o", "git", "push", "--attr-source -C -u -f", "o"),
        ("git reset --har HEAD~1", "git", "reset", "--hard", "HEAD~1"),
        ("git push --f", "git", "push", "--f", ""),
        ("git branch -D a", "git", "branch", "-d -f", "a"),
        ("git commit -C HEAD -m -n", "git", "commit", "-C -m", ""),
        ("/opt/homebrew/bin/gsed -i.bak s/a/b/ f", "sed", "", "-i", "s/a/b/ f"),
        ("rm a --rec -- -f", "rm", "", "-r", "a -f"),
        ("npm -s i --global a", "npm", "install", "-s -g", "a"),
        ("gh pr -R a/b merge 1 -d", "gh", "pr merge", "-R -d", "1"),
        ("cargo +nightly t -p a", "cargo", "test", "--toolchain -p", ""),
        ("go test -race --run=A ./...", "go", "test", "-race -run", "./..."),
        ("python3.12 a.py -c x", "python", "", "", "a.py -c x"),
        ("frob -ab --c=d e", "frob", "", "-a -b --c", "e"),
    ],
)
def test_words_are_sorted(line, program, action, options, operands):
    found = described(line)
    assert (found.program, " ".join(found.action)) == (program, action)
    assert " ".join(option.name for option in found.options) == options
    assert " ".join(found.texts) == operands


@pytest.mark.parametrize(
    ("line", "files"),
    [
        ("sort -r -o cart.py x", "read x, write cart.py"),
        ("uniq a b", "read a, write b"),
        ("cp -t src a b", "read a, read b, create src, write src/a, write src/b"),
        ("mv a b", "move a, write b, write b/a"),
        ("gsed -i '' s/a/b/ .env", "edit .env"),
        ("sed -n 'w log' a", "read a, write log"),
        ("awk -i inplace 1 a", "edit a"),
        ("yq e .env ci.yml", "read ci.yml"),
        ("yq -i .a=1 ci.yml", "edit ci.yml"),
        ("jq --arg a b --rawfile c d . e", "read e, read d"),
        ("find src -name a -delete", "list src, delete src"),
        ("tar cfC a.tar src b", "write a.tar, read src/b"),
        ("curl -F a=@.env -o out u", "write out, read .env"),
        ("scp a host:b", "read a"),
        ("git restore --staged a", ""),
    ],
)
def test_files(line, files):
    assert ", ".join(f"{file.use} {file.word.text}" for file in described(line).files) == files


@pytest.mark.parametrize(
    "line",
    ["ls -l", "sed -n '1,5p;/a/,/b/p' f", "sed 's|a|b|g' f", "awk '{print $1}' f", "git add -A",
     "git -C a diff", "git commit -m x",
     "git push", "gh pr view 1", "mkdir a", "find . -name a",
     'cat "$F"', "curl -s u", "kill 1", "export A=1", "chmod +x a", "command -v a",
     "git branch -a"],
)  # fmt: skip
def test_writes_nothing(line):
    assert described(line).writes_nothing


@pytest.mark.parametrize(
    "line",
    ["find . -delete", "sort -o a b", "sort $FLAGS a", "sed '1e id' f", "sed s/a/b/e f", "frob",
     "awk '{print > \"a\"}'", "gh pr checkout 1", "git frob", "git stash", "git diff --output=a",
     "./ls", "curl -O u", "pytest", "make", "gh frob", "sed -f a b", "git merge a", "$X", "tee a",
     "ssh-agent -k"],
)  # fmt: skip
def test_may_write(line):
    assert not described(line).writes_nothing


@pytest.mark.parametrize(
    "line",
    ["npm t", "npm run test:unit", "node --test", "make -j 4 test", "mvn clean verify",
     "tox -e py3", "./gradlew :app:test", "xcodebuild test-without-building", "flutter test",
     "bin/rails test", "nx run-many -t test", "cargo nextest run", "yarn test"],
)  # fmt: skip
def test_a_test_run(line):
    assert Effect.TESTS in described(line).effects


@pytest.mark.parametrize(
    "line",
    ["pytest --co", "npm ci", "make -n test", "cargo test --no-run", "mvn package -DskipTests",
     "xcodebuild -version", "npm run test:watch", "go test --help"],
)  # fmt: skip
def test_no_test_run(line):
    assert Effect.TESTS not in described(line).effects
