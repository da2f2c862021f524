"""Reading a project's own documents for what they decide."""
