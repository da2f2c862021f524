"""What is wrong across the store, the settings and the library."""
