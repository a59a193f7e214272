"""The suite itself must not be able to reach the real home folder or real accounts."""

import os
import pwd
from pathlib import Path

from hook_core.environment import Environment


def test_every_folder_we_write_is_scratch(tmp_path):
    env = Environment.current()
    assert env.home != Path(pwd.getpwuid(os.getuid()).pw_dir)
    for folder in (env.home, env.config_dir, env.state_dir):
        assert folder.is_relative_to(tmp_path.resolve())


def test_nothing_is_inherited_from_a_real_session():
    inherited = {n for n in os.environ if n.startswith(("CLAUDE", "ANTHROPIC", "GH_", "GITHUB_"))}
    assert inherited == {"CLAUDE_CONFIG_DIR", "CLAUDENEXT_HOME"}
