"""The way in for agents' hooks: one event in, one reply out.

An agent waits for every call, so most calls read only `prepared.py`'s file and the conversation's log. The modules
on that path import the rest inside functions, and `tests/hooks/test_light.py` lists them.
"""
