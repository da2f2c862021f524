"""The `brief` command."""
