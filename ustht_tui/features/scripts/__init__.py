"""Chains of commands, as typed after `/ustht` or `:`."""
