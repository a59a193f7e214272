"""The `done-gate` command."""
