"""The desktop face, in Qt. Nothing outside this package imports Qt."""
