"""What is wrong in a store, and the safe fixes."""
