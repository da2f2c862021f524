"""Searching the store and the library."""
