"""Follows a pull request until the merge is proven. Its interface is the `gh-monitor` command."""
