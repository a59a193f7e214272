"""The side of the panel that runs inside a hook: it sends a card and waits for the answer."""
