"""Reading a final message: what it asserts, and what it owns up to."""
