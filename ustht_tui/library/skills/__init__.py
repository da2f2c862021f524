"""Skills and rules: those of Claude Code, Codex and Cursor, and those of a DeterminFlow instance."""
