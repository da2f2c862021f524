"""Panes: each lists one kind of thing and describes the one under the cursor."""
