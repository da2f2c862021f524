"""Listing the changes that wait for review, and the verdicts on them."""
