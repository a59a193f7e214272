"""What is particular to Claude Code: its payloads, tool names, settings files and trust."""
