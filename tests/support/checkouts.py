"""Copies of the working tree to install from, and what uv needs in order to install them."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

from support.programs import missing, require

ROOT = Path(__file__).parents[2]
GIT_HERE = ["git", "-c", "safe.directory=*", "-C", str(ROOT)]
# What a later version adds to hook-core: an answer that shows it, and rows of a later format.
_NEWS = """

def _news(event):
    from hook_core.hooks import Reply

    event.session.append("of-a-later-version", v=2)
    return Reply(notice="The later version.")


PACKAGE = Package((*PACKAGE.handlers, Handler("PreToolUse", _news)))
"""
_FOR_UV = re.compile(r"UV_.+|SSL_CERT_.+|PYENV_.+|\w+_PROXY|TMPDIR", re.IGNORECASE)


def uv_program():
    return os.environ.get("UV") or require("uv")


def uv_variables():
    """What lets uv find its cache, the package index and this Python from a scratch home."""
    inherited = {name: os.environ[name] for name in filter(_FOR_UV.fullmatch, os.environ)}
    return inherited | {"UV_PYTHON": os.path.realpath(sys.executable)}


def copy_working_tree(folder):
    """All that git would commit, less the tests."""
    listing = [*GIT_HERE, "ls-files", "-zco", "--exclude-standard"]
    for name in subprocess.check_output(listing, text=True).split("\0"):
        if (ROOT / name).is_file() and "tests" not in Path(name).parts:
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, folder / name)


def export_commit(commit, folder):
    archive = subprocess.run([*GIT_HERE, "archive", commit], capture_output=True)
    if archive.returncode:
        missing(f"needs the commit {commit} in git's history")
    folder.mkdir()
    subprocess.run(["tar", "-xC", folder], input=archive.stdout, check=True)


def make_later_version(folder):
    """Its PreToolUse hook says "The later version."."""
    with (folder / "packages/hook-core/src/hook_core/_handlers.py").open("a") as handlers:
        handlers.write(_NEWS)
