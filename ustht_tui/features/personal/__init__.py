"""The personal store: moving entries to it and from it, and what to offer for it."""
