"""Undo, redo, the log and live events."""
