"""Holding an agent to a rule. A hook imports `check.py` and `attempt.py` before a tool runs, so they stay light."""
