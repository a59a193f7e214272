"""Reading GitHub through the user's `gh`. Nothing here writes to it."""
