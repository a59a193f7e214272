"""The values that a shell line is read into. `shell` makes them and `programs` reads them."""
