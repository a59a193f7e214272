"""Every program that we know, one row each, in a file for each family."""

from hook_core.programs._families import (
    cloud,
    compiled,
    containers,
    databases,
    files,
    git,
    github,
    javascript,
    network,
    python,
    scripting,
    shells,
    system,
    task_runners,
    text,
    wrappers,
)

ROWS = (
    *cloud.ROWS,
    *compiled.ROWS,
    *containers.ROWS,
    *databases.ROWS,
    *files.ROWS,
    *git.ROWS,
    *github.ROWS,
    *javascript.ROWS,
    *network.ROWS,
    *python.ROWS,
    *scripting.ROWS,
    *shells.ROWS,
    *system.ROWS,
    *task_runners.ROWS,
    *text.ROWS,
    *wrappers.ROWS,
)
