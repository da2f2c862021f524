"""Finding the decisions that the person typed in past conversations."""
