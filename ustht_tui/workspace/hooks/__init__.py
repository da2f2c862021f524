"""Closing the loop with a coding agent: setting it up, telling it what is in force, and hearing decisions."""
