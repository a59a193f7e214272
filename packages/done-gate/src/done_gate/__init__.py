"""Holds an agent's endings to what really ran. Its interface is the `done-gate` command."""
