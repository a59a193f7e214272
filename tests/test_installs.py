"""Every way to install, with the real uv, from a copy of the working tree.

Dependencies come from the package index, through uv's cache. Every path has a space in it.
"""

import collections
import json
import os
import re
import sys
import zipfile
from pathlib import Path

import pytest

from scripted_host import bash
from support.checkouts import (
    copy_working_tree,
    export_commit,
    make_later_version,
    uv_program,
    uv_variables,
)
from support.machine import STAND_INS, Machine, wait_for, write_json
from support.programs import require

LAST_RELEASE = "f2d1cab"
PACKAGES = ("hook-core", "done-gate", "gh-monitor", "panel-app")
OWN_SETTINGS = {
    "model": "opus",
    "hooks": {"PreToolUse": [{"matcher": "Bash", "hooks": [{"type": "command", "command": ":"}]}]},
}
ROWS_OF_A_SESSION = {
    "hook-core": {"session": 2, "call": 3, "result": 2, "turn": 2, "ask": 1},
    "done-gate": {"prompt": 1, "probe": 1, "verdict": 1},
    "gh-monitor": {"pr-noticed": 1},
    "panel-app": {},
}


class User(Machine):
    """A machine on which only what uv installs can be found."""

    def __init__(self, root, strangers):
        super().__init__(root)
        self.tools, self.bin = self.home / "uv tools", self.home / "uv bin"
        checkout = str(Path(sys.executable).parent)
        path = [folder for folder in os.get_exec_path() if folder != checkout]
        self.variables["PATH"] = os.pathsep.join([str(self.bin), str(STAND_INS), *path])
        self._for_uv = uv_variables() | {
            "UV_TOOL_DIR": str(self.tools),
            "UV_TOOL_BIN_DIR": str(self.bin),
            "UV_FIND_LINKS": strangers.as_uri(),
        }
        write_json(self.settings_file, OWN_SETTINGS)
        self.rules(deny=["Bash(git tag:*)"])

    def uv(self, *arguments):
        done = self.run(uv_program(), *arguments, **self._for_uv)
        assert done.returncode == 0, done.stderr

    def command(self, name, *arguments):
        done = self.run(self.bin / name, *arguments)
        assert (done.returncode, done.stderr) == (0, "")
        return done.stdout

    def distributions(self, tool):
        found = (self.tools / tool).glob("lib/*/site-packages/*.dist-info")
        return dict(info.stem.lower().replace("_", "-").rsplit("-", 1) for info in found)

    def fire_all(self, event, **fields):
        """Run each of our hooks for this event, and return what they printed, as one text."""
        groups = json.loads(self.settings_file.read_text())["hooks"].get(event, [])
        printed = ""
        for hook in (hook for group in groups for hook in group["hooks"] if "args" in hook):
            assert Path(hook["command"]).is_relative_to(self.tools)
            payload = json.dumps(self.payload(event, **fields))
            done = self.run(hook["command"], *hook["args"], input=payload)
            assert (done.returncode, done.stderr, self.errors()) == (0, "", "")
            printed += done.stdout
        return printed

    def check_a_session(self, packages):
        """Each of `packages` does its work exactly once, and no other does any."""
        denied = _call("1", "Bash", command="sh -c 'git tag v1'")
        tests = _call("2", "Bash", command="pytest")
        merge = _call("3", "mcp__gh__merge_pull_request", owner="o", repo="r", pullNumber=7)
        self.fire_all("SessionStart")
        self.fire_all("UserPromptSubmit", prompt="Mend it.", prompt_id="p")
        assert self.fire_all("PreToolUse", **denied).count('"deny"') == 1
        self.fire_all("PreToolUse", **tests)
        self.fire_all("PermissionRequest", **tests)
        self.fire_all("PostToolUseFailure", **tests, error="Exit code 1\n1 failed in 0.01s")
        ending = self.fire_all("Stop", last_assistant_message="All tests pass.", prompt_id="p")
        assert ending.count('"block"') == ("done-gate" in packages)
        # After the last Stop, which would otherwise start a watcher.
        self.fire_all("PreToolUse", **merge)
        self.fire_all("PostToolUse", **merge, tool_response={})
        self.fire_all("SessionEnd")
        kinds = [kind for rows in ROWS_OF_A_SESSION.values() for kind in rows]
        found = collections.Counter(row["kind"] for row in self.session().rows(*kinds))
        assert found == {k: n for name in packages for k, n in ROWS_OF_A_SESSION[name].items()}
        self.session().ledger.rename(self.home / "last ledger.jsonl")

    def check_the_uninstall(self, *tools):
        for tool in tools:
            self.command(tool, "uninstall")
        assert json.loads(self.settings_file.read_text()) == OWN_SETTINGS
        wait_for(lambda: not self.residents())
        self.uv("tool", "uninstall", *tools)
        assert [*self.tools.glob("*/"), *self.bin.iterdir()] == []
        assert [name for name in os.listdir(self.config_dir) if "claudenext" in name] == []


def _call(number, tool, **given):
    return {"tool_use_id": f"toolu_{number}", "tool_name": tool, "tool_input": given}


@pytest.fixture(scope="module")
def strangers(tmp_path_factory):
    """Empty wheels with our names and a higher version, which win any look-up by name."""
    folder = tmp_path_factory.mktemp("strangers")
    for name in PACKAGES:
        stem = f"{name.replace('-', '_')}-0.99.0"
        files = {
            "METADATA": f"Metadata-Version: 2.1\nName: {name}\nVersion: 0.99.0\n",
            "WHEEL": "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
            "RECORD": "",
        }
        with zipfile.ZipFile(folder / f"{stem}-py3-none-any.whl", "w") as wheel:
            for file, content in files.items():
                wheel.writestr(f"{stem}.dist-info/{file}", content)
    return folder


@pytest.fixture(scope="module")
def repository(tmp_path_factory):
    """The working tree on `main`, and the next version of every package on `later`."""
    require("git")
    maker = Machine(tmp_path_factory.mktemp("repository") / "a clone")
    folder = maker.project
    copy_working_tree(folder)
    maker.git("add", ".")
    maker.git("commit", "-qm", "The working tree")
    maker.git("switch", "-qc", "later")
    for file in folder.glob("**/pyproject.toml"):
        file.write_text(re.sub(r'(?m)^(version = ".+)"', r'\1.post1"', file.read_text()))
    make_later_version(folder)
    maker.git("commit", "-qam", "A later version")
    maker.git("switch", "-q", "main")
    return folder


@pytest.fixture
def user(tmp_path, strangers):
    user = User(tmp_path / "a user", strangers)
    yield user
    user.close()


def url(repository, package=None, branch=None):
    address = f"git+{repository.as_uri()}" + (f"@{branch}" if branch else "")
    return address + (f"#subdirectory=packages/{package}" if package else "")


def test_everything_from_git(user, repository):
    user.uv("tool", "install", url(repository))
    assert {command.name for command in user.bin.iterdir()} == {"claudenext", *PACKAGES}
    user.command("claudenext", "install")
    user.check_a_session(PACKAGES)
    user.check_the_uninstall("claudenext")


@pytest.mark.parametrize("package", PACKAGES)
def test_one_package_from_git(user, repository, package):
    user.uv("tool", "install", url(repository, package))
    present = user.distributions(package)
    assert present.keys() & set(PACKAGES) == {"hook-core", package}
    has_qt = any(name.startswith(("pyside", "shiboken")) for name in present)
    assert has_qt == (package == "panel-app")
    user.command(package, "install")
    user.check_a_session({"hook-core", package})
    user.check_the_uninstall(package)


def test_everything_from_wheels(user, repository):
    dist = user.home / "built wheels"
    user.uv("build", "--all-packages", "--directory", repository, "--out-dir", dist)
    [root] = dist.glob("claudenext-*.whl")
    others = [wheel for wheel in dist.glob("*.whl") if wheel != root]
    user.uv("pip", "install", "--target", by_name := user.home / "by name", root)
    assert (by_name / "hook_core-0.99.0.dist-info").exists(), "the strangers are not in play"
    user.uv("tool", "install", root, *(part for wheel in others for part in ("--with", wheel)))
    user.command("claudenext", "install")
    user.check_a_session(PACKAGES)
    user.check_the_uninstall("claudenext")


def test_environments_at_different_versions_share_a_session(user, repository):
    user.uv("tool", "install", url(repository, "gh-monitor", "later"))
    user.uv("tool", "install", url(repository, "done-gate"))
    user.uv("tool", "install", url(repository, "panel-app"))
    tools = ("gh-monitor", "done-gate", "panel-app")
    assert len({user.distributions(tool)["hook-core"] for tool in tools}) == 2
    for tool in tools:
        user.command(tool, "install")
    user.check_a_session(PACKAGES)
    assert "of-a-later-version" in (user.home / "last ledger.jsonl").read_text()
    assert len(user.residents()) == len(tools)

    # The environment that ran hook-core's handlers goes, and another takes them over.
    user.command("gh-monitor", "uninstall")
    user.uv("tool", "uninstall", "gh-monitor")
    user.check_a_session({"hook-core", "done-gate", "panel-app"})
    user.check_the_uninstall("done-gate", "panel-app")


def test_an_upgrade_in_place_takes_effect_on_the_next_call(user, repository):
    user.git("branch", "release", "main", cwd=repository)
    user.uv("tool", "install", url(repository, "done-gate", "release"))
    user.command("done-gate", "install")
    call = _call("1", "Bash", command="ls")
    assert [user.fire_all("PreToolUse", **call) for _ in ("cold", "warm")] == ["", ""]
    [resident] = user.residents()
    settings = user.settings_file.read_bytes()

    user.git("branch", "--force", "release", "later", cwd=repository)
    user.uv("tool", "upgrade", "done-gate")
    assert "The later version." in user.fire_all("PreToolUse", **call)
    assert user.command("done-gate", "--version").endswith(".post1\n")
    assert user.settings_file.read_bytes() == settings
    wait_for(lambda: resident not in user.residents())


def test_what_the_last_release_installed_and_stored_works_after_an_upgrade(
    user, repository, client
):
    release = user.home / "the release"
    export_commit(LAST_RELEASE, release)
    user.uv("tool", "install", release)
    user.command("claudenext", "install")
    user.rules(allow=["Bash"], deny=["Bash(git tag:*)"])
    script = [bash("sh -c 'git tag v1'"), bash("echo hello"), "Done."]
    assert [call.decision for call in user.client(script).calls] == ["deny", "allow"]
    logged = user.command("hook-core", "log", "--json").splitlines()
    entries = user.settings_file.read_bytes()

    user.uv("tool", "install", "--reinstall", repository)
    assert user.settings_file.read_bytes() == entries
    kept = user.command("hook-core", "log", "--json").splitlines()
    assert len(kept) == len(logged) == 2
    for old, new in zip(logged, kept, strict=True):
        assert json.loads(old).items() <= json.loads(new).items()
    assert [call.decision for call in user.client(script).calls] == ["deny", "allow"]

    assert "~ hook-core" in user.command("claudenext", "install")
    user.rules(deny=["Bash(git tag:*)"])
    user.check_a_session(PACKAGES)
    user.check_the_uninstall("claudenext")
