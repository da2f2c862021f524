"""Taking down what the person says: `add`, and the prompt hook's capture."""
