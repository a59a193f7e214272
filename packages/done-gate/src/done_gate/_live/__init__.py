"""The gate in a running session: the working tree, git and the ledger."""
