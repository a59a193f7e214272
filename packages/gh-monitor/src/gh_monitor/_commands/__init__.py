"""The `gh-monitor` command."""
