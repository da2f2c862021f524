"""Showing all that an agent reads."""
