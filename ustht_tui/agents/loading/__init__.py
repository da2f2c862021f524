"""What each agent loads when it starts in a folder. Hooks call this: it parses no YAML and walks no project."""
