"""Finding the faulty rules in settings files. Only `sources` and `fix` touch a file."""
