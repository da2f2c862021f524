"""What agents remember: Claude Code's folders and dated workspaces, with their MEMORY.md."""
