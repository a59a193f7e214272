"""Reading a command line and its output: what was checked, written and shipped."""
