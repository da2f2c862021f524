"""Showing and saving settings."""
