"""What the keys of the library do."""
