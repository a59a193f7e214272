"""The two ways to show the panel: a desktop window and a terminal."""
