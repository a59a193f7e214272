"""The parts of tools/answers.py."""
