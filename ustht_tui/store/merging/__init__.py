"""A store that git shares and merges. docs/teams.md has the rules."""
