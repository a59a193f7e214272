"""The verdict on an ending. Nothing here reads a file, a clock or a process."""
