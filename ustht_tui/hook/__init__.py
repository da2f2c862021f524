"""The way in for agents' hooks: one event in, one reply out."""
