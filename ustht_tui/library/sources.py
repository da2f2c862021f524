"""The former name of `loading.load_listing`."""

from ustht_tui.library.loading import load_listing as load

__all__ = ["load"]
