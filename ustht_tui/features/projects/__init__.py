"""The person's other projects."""
