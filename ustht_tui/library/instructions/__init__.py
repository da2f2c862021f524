"""CLAUDE.md, AGENTS.md and their kin, at every level, with what they import."""
