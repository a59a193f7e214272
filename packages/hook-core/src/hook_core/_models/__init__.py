"""The optional calls to a model, and their settings."""
