"""Programs that a test needs and a machine may lack."""

import functools
import os
import shutil
import subprocess
import sys

import pytest

import scripted_host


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


def require_client():
    require_linux("a network namespace")
    if not os.access(scripted_host.CLIENT, os.X_OK):
        missing("needs Claude Code: run `npm install --prefix tools/client`")
    if not _can_unshare():
        missing("needs `unshare --net`, to keep the client off the network")


@functools.cache
def _can_unshare():
    rootless = ["--map-current-user", "--keep-caps"] if os.geteuid() else []
    argv = ["unshare", "--net", *rootless, "true"]
    return (
        bool(shutil.which("unshare")) and not subprocess.run(argv, capture_output=True).returncode
    )
