"""What the hook and the panel say to each other, and how they find each other."""
