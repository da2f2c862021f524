"""Keeping the inbox of a linked worktree, which git deletes with the worktree."""
