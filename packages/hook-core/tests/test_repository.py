import os
import subprocess

import pytest

from hook_core.repository import GitError, find_repository, run_git

VARIABLES = {"PATH": os.environ["PATH"]}


def git(folder, *arguments):
    return subprocess.run(["git", *arguments], cwd=folder, env=VARIABLES, capture_output=True)


@pytest.mark.parametrize("storage", [(), ("--ref-format=reftable",)])
def test_a_branchs_name_is_read_whole(tmp_path, storage):
    if git(tmp_path, "init", "-b", "fix(api)/x", *storage).returncode:
        pytest.skip("this git has no reftable")
    assert find_repository(tmp_path).branch() == "fix(api)/x"


def test_a_repositorys_configuration_gets_to_run_no_watcher(tmp_path):
    git(tmp_path, "init")
    (tmp_path / "a").touch()
    git(tmp_path, "add", "a")
    git(tmp_path, "config", "core.fsmonitor", "touch ran; :")
    assert run_git(tmp_path, "status", "--porcelain", variables=VARIABLES) == b"A  a\n"
    assert not (tmp_path / "ran").exists()


@pytest.mark.parametrize(("folder", "path"), [("gone", os.environ["PATH"]), ("", "/nowhere")])
def test_every_failure_is_one_error(tmp_path, folder, path):
    with pytest.raises(GitError, match="git status failed in"):
        run_git(tmp_path / folder, "status", variables={"PATH": path})
