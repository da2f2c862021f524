"""A store that git shares and merges. docs/teams.md says what a person sees of that."""
