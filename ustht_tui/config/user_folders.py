"""The user's folders for ustht, as strings. Every hook call needs one, and can't spare the time for `pathlib`."""

import os
import sys


def user_folder(variable: str, on_linux: str, elsewhere: str) -> str:
    """The folder that an XDG variable names, or else the system's usual one.

    `on_linux` is relative to the home folder, and `elsewhere` names a function of platformdirs.
    """
    if os.path.isabs(os.environ.get(variable, "")):
        return os.path.join(os.environ[variable], "ustht")
    if sys.platform.startswith("linux"):  # importing platformdirs would double the time of `ustht add`
        return os.path.join(os.path.expanduser("~"), on_linux, "ustht")
    import platformdirs

    return str(getattr(platformdirs, elsewhere)("ustht", appauthor=False))


def user_state() -> str:
    return user_folder("XDG_STATE_HOME", ".local/state", "user_state_path")
