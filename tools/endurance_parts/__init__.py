"""What tools/endurance.py is made of."""
