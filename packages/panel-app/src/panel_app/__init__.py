"""Every waiting Claude Code session in the menu bar, the tray or a terminal."""
