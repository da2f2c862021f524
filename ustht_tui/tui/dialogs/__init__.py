"""Dialogs. They know nothing of thoughts or files."""
