"""Keeps every test away from the real home folder, the real client's session and real accounts,
and sorts the tests into tiers by what they need."""

import collections
import itertools
import os
import sys
import tempfile

import pytest
from hypothesis import settings

from support.machine import Machine
from support.programs import require_client, require_npm_packages
from support.tiers import markers_for

settings.register_profile("seeded", derandomize=True, database=None, deadline=None)
settings.load_profile("seeded")

_INHERITED = ("CLAUDE", "ANTHROPIC", "GH_", "GITHUB_", "GIT_", "XDG_", "DBUS_")
_FOLDERS = {"HOME": "", "CLAUDE_CONFIG_DIR": "/.claude", "CLAUDENEXT_HOME": "/.claudenext"}
_folder_numbers = itertools.count()


def pytest_configure(config):
    """Runs before collection, so imports and fixtures of any scope are covered too."""
    scratch = tempfile.TemporaryDirectory(prefix="claudenext-tests-")
    config.add_cleanup(scratch.cleanup)
    # Version managers and caches that the tests' real tools need live under the real home.
    for name, folder in (
        ("UV_CACHE_DIR", ".cache/uv"),
        ("UV_CONFIG_FILE", ".config/uv/uv.toml"),
        ("NPM_CONFIG_USERCONFIG", ".npmrc"),
        ("NPM_CONFIG_CACHE", ".npm"),
        ("PYENV_ROOT", ".pyenv"),
        ("RUSTUP_HOME", ".rustup"),
    ):
        if os.path.exists(path := os.path.expanduser(f"~/{folder}")):
            os.environ.setdefault(name, path)
    for name in [name for name in os.environ if name.startswith(_INHERITED)]:
        del os.environ[name]
    # Without cached bytecode, every process that a test starts compiles its libraries again.
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    sys.dont_write_bytecode = False
    os.environ.update({name: scratch.name + folder for name, folder in _FOLDERS.items()})


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        for marker in markers_for(item):
            item.add_marker(marker)


def pytest_terminal_summary(terminalreporter):
    """One line for each reason to skip."""
    skipped = terminalreporter.stats.get("skipped", [])
    reasons = collections.Counter(report.longrepr[2] for report in skipped)
    for reason, count in reasons.most_common():
        terminalreporter.line(f"{count:5} skipped: {reason.removeprefix('Skipped: ')}")
    if reasons:
        terminalreporter.line("On Debian or Ubuntu, .ci/run installs what is missing.")


@pytest.fixture
def tmp_path(tmp_path_factory):
    """pytest's own lists every earlier test's folder to number the next, and all tests use one."""
    return tmp_path_factory.mktemp(f"t{next(_folder_numbers)}", numbered=False)


@pytest.fixture(autouse=True)
def _scratch_home(tmp_path, monkeypatch):
    """The same home that `machine` builds on, so in-process code and commands agree."""
    for name, folder in _FOLDERS.items():
        monkeypatch.setenv(name, f"{tmp_path.resolve()}/home{folder}")


@pytest.fixture
def machine(tmp_path):
    machine = Machine(tmp_path)
    yield machine
    machine.close()


@pytest.fixture
def client(machine):
    """`machine.client`, for tests that drive the real Claude Code."""
    require_client()
    return machine.client


@pytest.fixture
def github(machine):
    """A fake GitHub that `machine`'s gh talks to."""
    from support.github import FakeGitHub  # Its GraphQL library is slow to import.

    require_npm_packages("github")
    with FakeGitHub(machine) as github:
        yield github
