"""What is known to hold for the code as it stands. Nothing here reads a claim, or does I/O."""
