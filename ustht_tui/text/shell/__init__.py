"""What a shell line would run and write. Nothing is run, and no file is read.

A hook imports these before a tool call, so they leave `re`, `typing` and `pathlib` alone.
"""
