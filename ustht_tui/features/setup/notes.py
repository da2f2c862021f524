"""What a place's files had before an install. It can't be told afterwards, and uninstalling must leave it."""

import json
from contextlib import suppress
from pathlib import Path

from ustht_tui.agents.fields import as_record, parse_json, read_bytes, record_at
from ustht_tui.config.places import project_state
from ustht_tui.features.setup.place import Place
from ustht_tui.files.disk import write_state

# Whether each part of a file that installing needs was there before: a key such as `hooks/SessionStart`, a value
# of a list such as `permissions/allow/VALUE`, or one of the two below.
Existed = dict[str, bool]
THE_FILE = "/"
ANY_TEXT = "/text"
INSTALLED = "/installed"  # beside those: whether our hooks are meant to be in the file


class Notes:
    """The notes of one place, on this machine. Without any, as on a teammate's, what is left empty counts as ours."""

    def __init__(self, place: Place) -> None:
        self._place = place
        self._path = project_state(place.folder) / "before-install.json"
        self._noted = as_record(parse_json(read_bytes(self._path)))
        self._new: dict[str, Existed] = {}

    def _key(self, path: Path) -> str:
        if path.is_relative_to(self._place.folder):
            return path.relative_to(self._place.folder).as_posix()
        return str(path)

    def of(self, path: Path) -> Existed:
        """What was noted of a file before this change."""
        return record_at(self._noted, self._key(path))

    def add(self, path: Path, existed: Existed) -> None:
        self._new.setdefault(self._key(path), {}).update(existed)

    def save(self) -> None:
        """Keep what was added. Call it once the change is made."""
        if not any(self._new.values()):
            return
        for key, existed in self._new.items():
            self._noted[key] = record_at(self._noted, key) | existed
        with suppress(OSError):
            write_state(self._path, json.dumps(self._noted).encode())
