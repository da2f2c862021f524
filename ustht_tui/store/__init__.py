"""The `.ustht/` store: reading it, and planning changes to it."""
