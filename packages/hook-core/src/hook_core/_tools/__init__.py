"""The tools for keeping rules in order: lint, suggest and the history of decisions."""
