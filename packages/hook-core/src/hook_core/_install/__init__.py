"""Registering hooks in Claude Code's settings."""
