"""What each conversation is told, and the log of that."""
