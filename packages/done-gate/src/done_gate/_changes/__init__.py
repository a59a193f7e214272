"""What changed in the code, by tool calls or by fingerprints, and whose change it is."""
