"""Cards, memory, skills and rules: reading them, and planning changes to them."""
