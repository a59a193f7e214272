"""Following what a session has pushed, and waking it."""
