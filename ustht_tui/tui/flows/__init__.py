"""What each action does: ask what is missing, then hand over to an operation or a command."""
