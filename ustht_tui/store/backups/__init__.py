"""Keeping what git deletes of a store: by cleaning or resetting a checkout, or with a linked worktree.

A checkout's backup is in the repository's `.git/ustht/`, which git never cleans, and has two parts. The *copies* are
the store's files, which come back as they were. The *rows* are its pending thoughts, which can join any inbox: after
a reset has rewritten a file, or in the main checkout once their worktree is gone.
"""
