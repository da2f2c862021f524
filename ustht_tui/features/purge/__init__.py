"""Removing a thought for good."""
