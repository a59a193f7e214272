"""Following what a session has pushed, and waking it."""

WATCHER_TIMEOUT = 86400
"""Seconds that Claude Code lets one watcher live."""
