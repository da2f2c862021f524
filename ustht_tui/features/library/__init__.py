"""The commands for cards, memory, skills, rules and instruction files."""
