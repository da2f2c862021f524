"""Reviewing draft cards, and publishing them."""
