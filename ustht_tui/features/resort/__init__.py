"""Proposals that keep mdbase true as it grows."""
