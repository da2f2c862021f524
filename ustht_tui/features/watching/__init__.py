"""Watching conversations: which there are, what happens in each, and capturing from them."""
