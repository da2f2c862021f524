"""Edits to the library that wait for review, found by comparing its files with reviewed copies."""
