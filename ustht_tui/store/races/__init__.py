"""Staying correct beside a writer that takes no lock. docs/guarantees.md has the rules."""
