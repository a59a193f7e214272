"""The folder that an installed hook entry puts on `sys.path`. It holds the shim alone."""
