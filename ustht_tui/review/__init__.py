"""What waits for the person's decision, and what they have decided."""
