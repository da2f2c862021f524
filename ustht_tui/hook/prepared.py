"""What the hooks need to know of a project, kept in one small file so that most calls needn't read the store.

It holds no entry's text. It is used only while every file that it follows from is unchanged, on the same day.
`prepare.py` makes it.
"""

from __future__ import annotations

import os
import time
import zlib

from ustht_tui import __version__, system
from ustht_tui.agents.fields import as_record, parse_json, read_bytes
from ustht_tui.config.user_folders import PREPARED, user_state
from ustht_tui.features.recall.stamps import stamp_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ustht_tui.features.guards.armed import Row

_KEPT_SECONDS = 2 * 24 * 60 * 60  # one is of no use after its day


class Places:
    """Where a call's things are: those of a `Location`, as strings."""

    def __init__(
        self,
        start: str,
        folder: str,
        project: str,
        state: str,
        store_state: str,
        repository: str,
        in_checkout: str,
        store_left_out: bool = False,
    ) -> None:
        self.start = start
        self.folder = folder
        self.project = project
        self.state = state  # in the user's state directory
        self.store_state = store_state  # `.ustht/.tui/`
        self.repository = repository  # git's folder that all worktrees share; "" without git
        self.in_checkout = in_checkout  # the way from a checkout's top to the project
        self.store_left_out = store_left_out  # as in `Settings`

    def in_project(self, path: str) -> str | None:
        """An absolute path as globs spell it, in whichever worktree it is, or None if it is outside the project."""
        if "\0" in path:
            return None
        return self._relative(path) or self._relative(system.real_path(path))

    def _relative(self, path: str) -> str | None:
        """Go up to the nearest checkout, since a worktree may lie inside the project."""
        top = os.path.dirname(path)
        while top != self.folder:
            if self.repository and _is_checkout_of(top, self.repository):
                top = os.path.normpath(os.path.join(top, self.in_checkout))
                break
            if top == os.path.dirname(top):
                return None
            top = os.path.dirname(top)
        prefix = os.path.join(top, "")
        if not path.startswith(prefix):
            return None
        return path.removeprefix(prefix).replace(os.sep, "/")


def _is_checkout_of(folder: str, repository: str) -> bool:
    marker = os.path.join(folder, ".git")
    if not os.path.isfile(marker):
        return marker == repository
    link = os.fsdecode(read_bytes(marker)).strip().removeprefix("gitdir: ")
    git_dir = system.real_path(os.path.join(folder, link))
    return os.path.dirname(git_dir) == os.path.join(repository, "worktrees")


class Prepared:
    """The facts about a project. Without a `version`, it has no store that is switched on."""

    def __init__(
        self,
        places: Places,
        version: str = "",
        language: str = "",
        instant: bool = False,
        scoped: dict[str, dict[str, str]] | None = None,
        waiting: dict[str, int] | None = None,
        filler: list[str] | None = None,
        guards: list[Row] | None = None,
    ) -> None:
        self.places = places
        self.version = version  # of the entries in force
        self.language = language  # of the store
        self.instant = instant  # whether decisions are captured
        self.scoped = scoped or {}  # the marks of the entries that are for certain files, by their globs
        self.waiting = waiting or {}  # how many thoughts, changes and proposals wait for review, if any
        self.filler = filler or []  # the words that say nothing about a prompt's subject
        self.guards = guards or []


def today() -> str:
    return time.strftime("%Y-%m-%d")


def load(origin: str, current: str) -> Prepared | None:
    """What was prepared for a conversation that began in `origin` and is now in `current`, if it still holds."""
    try:
        stored = as_record(parse_json(read_bytes(_path(origin, current))))
        context = context_of(origin, current, today(), stored["landmarks"])
        if stored["stamp"] == stamp_of(stored["watched"], context):
            return Prepared(Places(**stored["places"]), **stored["facts"])
    except (ValueError, TypeError, LookupError):
        return None
    return None


def save(
    origin: str, current: str, prepared: Prepared, stamp: str, watched: list[str], landmarks: list[str]
) -> None:
    """Store it with the stamp of the `watched` files. If that fails, the next call prepares it again."""
    import json
    from contextlib import suppress

    from ustht_tui.files.state import remove_older, write_state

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
    variables = [os.environ.get(name) for name in ("HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME")]
    return ascii((__version__, origin, current, day, variables, [_identity(path) for path in landmarks]))


def _identity(path: str) -> tuple[int, int] | None:
    try:
        status = os.lstat(path)
    except OSError:
        return None
    return status.st_ino, status.st_mode


def _path(origin: str, current: str) -> str:
    name = zlib.crc32(ascii((origin, current)).encode())
    return os.path.join(user_state(), PREPARED, f"{name:08x}.json")
