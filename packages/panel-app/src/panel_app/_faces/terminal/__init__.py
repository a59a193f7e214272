"""The terminal face, in Textual. It needs no Qt and no display."""
