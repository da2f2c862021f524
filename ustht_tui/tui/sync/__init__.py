"""Keeping what is shown in step with the files."""
