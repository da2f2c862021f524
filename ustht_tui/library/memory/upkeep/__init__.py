"""Keeping a folder of memories small and true: their age, the archive, and the index's limits."""
