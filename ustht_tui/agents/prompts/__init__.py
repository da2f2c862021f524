"""Telling what a person sent from the rest of what a tool gives its prompt hook."""
