"""Programs that a test needs and a machine may lack."""

import functools
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from filelock import FileLock

import scripted_host

TOOLS = Path(__file__).parents[2] / "tools"


def missing(reason):
    """Skip the test; in CI, where everything is installed, fail it."""
    if os.environ.get("CI"):
        pytest.fail(reason, pytrace=False)
    pytest.skip(reason)


def require(program):
    """The program's path."""
    return shutil.which(program) or missing(f"needs {program}")


def require_linux(what):
    """Skip the test on any other system, in CI too."""
    if sys.platform != "linux":
        pytest.skip(f"needs Linux, for {what}")


def require_npm_packages(folder):
    """What tools/FOLDER/package.json pins. The first test to need it fetches it."""
    if fault := _fetch(TOOLS / folder):
        missing(f"needs `npm install --prefix tools/{folder}`, {fault}")


@functools.cache
def _fetch(folder):
    """What went wrong, if anything did."""
    with FileLock(folder / ".fetch.lock"):  # Parallel runs fetch once.
        if (folder / "node_modules/.package-lock.json").exists():
            return None
        if not shutil.which("npm"):
            return "and there is no npm"
        argv = ["npm", "install", "--prefix", folder, "--no-audit", "--no-fund"]
        return "which failed" if subprocess.run(argv, capture_output=True).returncode else None


def require_ntfy():
    """The server's path."""
    require_linux("ntfy's server")
    program = TOOLS.parent / ".tools/ntfy/bin/ntfy"
    if not program.exists():
        missing("needs ntfy, which `bash .ci/needs/notify.sh` installs if there is micromamba")
    return program


def require_client():
    require_linux("a network namespace")
    if not _can_unshare():
        missing("needs `unshare --net`, to keep the client off the network")
    if not os.access(scripted_host.CLIENT, os.X_OK):
        require_npm_packages("client")


@functools.cache
def _can_unshare():
    if not shutil.which("unshare"):
        return False
    return subprocess.run([*scripted_host.OFFLINE, "true"], capture_output=True).returncode == 0
