"""What the hooks need to know of a project, kept in one small file so that most calls needn't read the store.

It holds no entry's text. It is used only while every file that it follows from is unchanged, on the same day.
`prepare.py` makes it.
"""

from __future__ import annotations

import json
import os
import time
import zlib
from contextlib import suppress

from ustht_tui import __version__
from ustht_tui.config.user_folders import user_state
from ustht_tui.features.recall.stamps import stamp_of
from ustht_tui.files.state import read_state, remove_older, write_state

_KEPT_SECONDS = 2 * 24 * 60 * 60  # one is of no use after its day


class Places:
    """Where a call's things are: those of a `Location`, as strings."""

    def __init__(self, start: str, folder: str, project: str, state: str, store_state: str) -> None:
        self.start = start
        self.folder = folder
        self.project = project
        self.state = state  # in the user's state directory
        self.store_state = store_state  # `.ustht/.tui/`


class Prepared:
    """The facts about a project whose store exists and is switched on."""

    def __init__(
        self, places: Places, version: str, language: str, instant: bool, has_globs: bool, filler: list[str]
    ) -> None:
        self.places = places
        self.version = version  # of the entries in force
        self.language = language  # of the store
        self.instant = instant  # whether decisions are captured
        self.has_globs = has_globs  # whether any entry is for certain files
        self.filler = filler  # the words that say nothing about a prompt's subject


def today() -> str:
    return time.strftime("%Y-%m-%d")


def load(origin: str, current: str) -> Prepared | None:
    """What was prepared for a conversation that began in `origin` and is now in `current`, if it still holds."""
    with suppress(ValueError, TypeError, LookupError, RecursionError):
        stored = json.loads(read_state(_path(origin, current)))
        context = context_of(origin, current, today(), stored["landmarks"])
        if stored["stamp"] == stamp_of(stored["watched"], context):
            return Prepared(Places(**stored["places"]), **stored["facts"])
    return None


def save(
    origin: str, current: str, prepared: Prepared, stamp: str, watched: list[str], landmarks: list[str]
) -> None:
    """Store it with the stamp of the `watched` files. If that fails, the next call prepares it again."""
    facts = dict(vars(prepared))
    places = vars(facts.pop("places"))
    stored = {"stamp": stamp, "watched": watched, "landmarks": landmarks, "places": places, "facts": facts}
    path = _path(origin, current)
    with suppress(OSError):
        os.makedirs(os.path.dirname(path), mode=0o700, exist_ok=True)
        write_state(path, json.dumps(stored).encode())
        remove_older(os.path.dirname(path), _KEPT_SECONDS)


def context_of(origin: str, current: str, day: str, landmarks: list[str]) -> str:
    """What else a prepared file depends on, besides the contents of files.

    `landmarks` are the paths that decide, by being there or not, which project a folder belongs to.
    """
    variables = [os.environ.get(name) for name in ("HOME", "XDG_CONFIG_HOME")]
    return ascii((__version__, origin, current, day, variables, [_identity(path) for path in landmarks]))


def _identity(path: str) -> tuple[int, int] | None:
    try:
        status = os.lstat(path)
    except OSError:
        return None
    return status.st_ino, status.st_mode


def _path(origin: str, current: str) -> str:
    name = zlib.crc32(ascii((origin, current)).encode())
    return os.path.join(user_state(), "prepared", f"{name:08x}.json")
