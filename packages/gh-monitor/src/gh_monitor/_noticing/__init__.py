"""Finding pushes and pull requests in a session's tool calls, with no network."""
