"""Listing thoughts and deciding about them."""
