"""The `hook-core` command."""

from hook_core.cli import make_app, run

app = make_app("hook-core", "Hold Claude Code's tool calls to your own permission rules.")


def main() -> None:
    run(app)
