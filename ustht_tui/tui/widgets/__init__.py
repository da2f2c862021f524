"""Widgets that draw a line at a time, so that size costs nothing."""
