"""Filing what a project's own documents have decided, and keeping up with them."""
