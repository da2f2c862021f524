"""Saying how each thought reaches each agent, or why it doesn't."""
