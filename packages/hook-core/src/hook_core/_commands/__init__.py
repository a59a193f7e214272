"""The `hook-core` and `claudenext` commands, one subcommand to a module."""
