"""Learning, from what a project's sessions did, which few rules would have saved most prompts."""
