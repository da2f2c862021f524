"""Giving a thought or a memory a more lasting home."""
