"""Skills and rules: those of the coding agents, and those of a DeterminFlow instance."""
