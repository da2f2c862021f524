"""Keeping an inbox that git deletes: by cleaning or resetting a checkout, or with a linked worktree."""
