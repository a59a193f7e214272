"""Finding the commands that check a project."""
