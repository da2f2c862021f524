"""Reading files as found, and the one path by which they are written."""
