# /// script
# requires-python = ">=3.11"
# ///
"""Builds the plugin's Python environment from uv.lock: `build.py DATA UV [--qt]`.

It runs before any library is installed, so it uses none. In the plugin's data folder it keeps:

    env         a link to the environment in use, by which everything else names it
    envs/KEY    that environment. The key changes with the lock file and the packages' source
    bin/        the commands, for the person's PATH
    wants-qt    there once the desktop panel has been asked for

The link moves only when the new environment is whole, so a failure leaves the old one in use.
"""

import fcntl
import hashlib
import os
import platform
import shlex
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

ROOT = Path(__file__).absolute().parents[1]
NO_UV = 3
_QT = ("pyside6-essentials", "shiboken6")
_SECONDS_TO_SYNC = 270
"""Less than the hook is given, so that the person is told of a failure."""


def source_key() -> str:
    """A digest of all that goes into the environment."""
    digest = hashlib.sha256()
    patterns = ("uv.lock", "hooks/hooks.json", "packages/*/pyproject.toml", "packages/*/src/**/*")
    for file in sorted(file for pattern in patterns for file in ROOT.glob(pattern)):
        if file.is_file() and "__pycache__" not in file.parts:
            digest.update(bytes(file.relative_to(ROOT)) + b"\0" + file.read_bytes())
    return digest.hexdigest()[:16]


def pythons_with_wheels(libc: tuple[str, str]) -> str:
    """A request for uv, where not any will do. orjson's wheels for 3.15 need glibc 2.39."""
    name, version = libc
    is_older = name == "glibc" and tuple(map(int, version.split(".")[:2])) < (2, 39)
    return ">=3.11,<3.15" if is_older else ""


def sync(uv: str, environment: Path, options: list[str]) -> None:
    """Install from uv's cache if that has everything, and from the network otherwise."""
    if not uv:
        print("ClaudeNext needs uv: https://docs.astral.sh/uv/", file=sys.stderr)
        sys.exit(NO_UV)
    argv = [uv, "sync", "--frozen", "--no-dev", "--no-editable", "--all-extras", *options]
    variables = {name: value for name, value in os.environ.items() if name != "VIRTUAL_ENV"}
    variables["UV_PROJECT_ENVIRONMENT"] = str(environment)
    if pythons := pythons_with_wheels(platform.libc_ver()):
        variables.setdefault("UV_PYTHON", pythons)
    if subprocess.call([*argv, "--offline", "-qq"], cwd=ROOT, env=variables) != 0:
        subprocess.check_call(argv, cwd=ROOT, env=variables, timeout=_SECONDS_TO_SYNC)


def build(uv: str, environment: Path, *, with_qt: bool) -> None:
    shutil.rmtree(environment, ignore_errors=True)
    # uv would reuse a wheel of ours for as long as its pyproject.toml is the same.
    options = [f"--reinstall-package={folder.name}" for folder in ROOT.glob("packages/*/")]
    if not with_qt:
        options += [f"--no-install-package={name}" for name in _QT]
    sync(uv, environment, options)
    shutil.copy(ROOT / "hooks/hooks.json", environment / "plugin-hooks.json")


def write_script(path: Path, *argv: str | Path) -> None:
    """A script that runs `argv` with its own arguments after them."""
    draft = path.with_name(f".{path.name}.draft")
    draft.parent.mkdir(exist_ok=True)
    draft.write_text(f'#!/bin/sh\nexec {shlex.join(map(str, argv))} "$@"\n')
    draft.chmod(0o755)
    draft.replace(path)


def switch_to(data: Path, environment: Path, uv: str) -> None:
    """Make `environment` the one in use, and remove the others."""
    python = data / "env/bin/python"
    fetch_qt = (python, "-IS", ROOT / "hooks/build.py", data, uv, "--qt")
    write_script(environment / "bin/claudenext-fetch-qt", *fetch_qt)
    draft = data / "env.draft"
    draft.unlink(missing_ok=True)
    draft.symlink_to(environment.relative_to(data))
    draft.replace(data / "env")
    # Through the link, so that what a command records of itself outlives an update.
    for command in tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["scripts"]:
        write_script(data / "bin" / command, python, data / "env/bin" / command)
    for other in set(environment.parent.iterdir()) - {environment}:
        shutil.rmtree(other, ignore_errors=True)


def main(data: Path, uv: str, *, asks_for_qt: bool) -> None:
    with open(data / "build.lock", "w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        environment, wants_qt = data / "envs" / source_key(), data / "wants-qt"
        is_in_use = (data / "env").resolve() == environment.resolve()
        if not (is_in_use and (environment / "bin/python").exists()):
            build(uv, environment, with_qt=asks_for_qt or wants_qt.exists())
        elif asks_for_qt:
            print("Fetching Qt for the desktop panel. This is done once.", file=sys.stderr)
            sync(uv, environment, ["--quiet"])
        if asks_for_qt:
            wants_qt.touch()
        switch_to(data, environment, uv)


if __name__ == "__main__":
    try:
        main(Path(sys.argv[1]), sys.argv[2], asks_for_qt="--qt" in sys.argv[3:])
    except (OSError, subprocess.SubprocessError) as error:
        sys.exit(f"The environment could not be built: {error}")
