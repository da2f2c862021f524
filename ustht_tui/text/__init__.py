"""Pure functions on text, English and Chinese."""
