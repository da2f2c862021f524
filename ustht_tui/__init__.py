"""Decide what your coding agents remember. The `ustht` command is the interface; modules are internal."""

__version__ = "2.0.0"
__all__ = ["__version__"]
