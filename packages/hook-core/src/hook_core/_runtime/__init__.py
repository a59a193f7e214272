"""What runs between the shim and the handlers."""
