"""Creating a store, and installing hooks and the skill in an agent."""
