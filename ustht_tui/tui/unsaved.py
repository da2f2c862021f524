"""What a person is typing, kept on disk until it is saved or dropped, since a terminal can close at any time.

Each piece has a private folder under `unsaved/` in the project's state folder, locked while it is in use:

    about.json   a form's title and values, or the path of a file that is being edited
    original     that file as it was
    copy/NAME    what the editor was given
"""

import json
import tempfile
import time
from collections.abc import Iterator
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Any

from ustht_tui.files import disk
from ustht_tui.files.document import Document, read_document
from ustht_tui.messages import Refusal

FORMAT_VERSION = 1
_DAY_SECONDS = 24 * 60 * 60
# The fields that `about.json` must have, by its `kind`.
_NEEDED: dict[str, dict[str, type]] = {
    "form": {"title": str, "form": str, "values": dict},
    "file": {"path": str},
}


class Unsaved:
    """The folder of one unsaved form or file."""

    def __init__(self, folder: Path) -> None:
        """Lock the folder. Refuses if another ustht has it."""
        self.folder = folder
        self.about: dict[str, Any] = {}
        self._lock = ExitStack()
        self._lock.enter_context(disk.locked(folder / "lock", seconds=0))

    @classmethod
    def begin(cls, state: Path) -> "Unsaved":
        """Make a new folder, named so that later ones sort last."""
        try:
            state.mkdir(parents=True, exist_ok=True, mode=0o700)
            (state / "unsaved").mkdir(exist_ok=True, mode=0o700)
            return cls(Path(tempfile.mkdtemp(prefix=f"{time.time_ns()}-", dir=state / "unsaved")))
        except OSError:  # editing must work without a state folder
            return cls(Path(tempfile.mkdtemp(prefix="ustht-")))

    def note(self, **about: Any) -> None:
        """Write `about.json`."""
        self.about = {"version": FORMAT_VERSION, **about}
        disk.write_state(self.folder / "about.json", json.dumps(self.about).encode())

    def leave(self) -> None:
        """Unlock the folder and keep it, for the next start to offer."""
        self._lock.close()

    def drop(self) -> None:
        """Delete the folder."""
        self.leave()
        disk.remove_flat_folder(self.folder)

    # A file in an editor

    def lend(self, original: Document, **about: Any) -> None:
        """Keep a file as it is now, and write the copy that the editor gets."""
        disk.write_new(self.folder / "original", original.data, durable=False)
        self.note(kind="file", path=str(original.path), **about)
        disk.write_state(self.copy, _for_editor(original))

    @property
    def original(self) -> Document:
        return Document(Path(self.about["path"]), read_document(self.folder / "original").data)

    @property
    def copy(self) -> Path:
        return self.folder / "copy" / Path(self.about["path"]).name

    def edited(self) -> Document | None:
        """The copy, if it is still there and has been changed."""
        copy = read_document(self.copy)
        if copy.exists and copy.data != _for_editor(self.original):
            return copy
        return None

    def take_emergency_save(self) -> None:
        """Replace the copy with NAME.save, to which nano writes its buffer when its terminal closes."""
        with suppress(FileNotFoundError):
            self.copy.with_name(f"{self.copy.name}.save").replace(self.copy)

    @property
    def has_text(self) -> bool:
        """Whether something typed would be lost with the folder."""
        if self.about["kind"] == "form":
            return True
        editors_files = set(disk.names_in(self.copy.parent)) - {self.copy.name}  # such as vim's swap file
        return bool(editors_files or self.edited())


def _for_editor(original: Document) -> bytes:
    """The file's text as UTF-8 with plain line ends, whatever it has on disk."""
    return "".join(f"{row}\n" for row in original.lines()).encode("utf-8", "surrogateescape")


def left_behind(state: Path) -> Iterator[Unsaved]:
    """The unsaved pieces that no ustht is using, newest first. Each is the caller's to `leave` or `drop`."""
    for name in reversed(disk.names_in(state / "unsaved")):
        try:
            found = Unsaved(state / "unsaved" / name)
        except (OSError, Refusal):
            continue
        has_text = False
        # What can't be read is left alone.
        with suppress(OSError, Refusal, ValueError, LookupError, TypeError):
            found.about = json.loads(read_document(found.folder / "about.json").text)
            if _is_known_format(found.about):
                has_text = found.has_text
                # An editor in a window of its own outlives the terminal, and may yet save.
                if not has_text and time.time() - found.folder.stat().st_mtime > _DAY_SECONDS:
                    found.drop()
        if has_text:
            yield found
        else:
            found.leave()


def _is_known_format(about: dict[str, Any]) -> bool:
    """Whether `about.json` has this version, and the fields that its kind needs."""
    fields = _NEEDED[about["kind"]]
    has_fields = all(isinstance(about[name], kind) for name, kind in fields.items())
    return has_fields and about["version"] == FORMAT_VERSION


class FormKeeper:
    """Keeps a form's values on disk. `form` is an id, equal whenever the same form is opened on the same text."""

    def __init__(self, state: Path, title: str, form: str, thought: object) -> None:
        self._state = state
        self._about = {"kind": "form", "title": title, "form": form, "thought": thought}
        self._unsaved: Unsaved | None = None

    def earlier_values(self) -> dict[str, str]:
        """What was left unsaved in this form before, if anything. Its folder is used from now on."""
        for found in left_behind(self._state):
            if found.about.get("form") == self._about["form"]:
                self._unsaved = found
                return dict(found.about["values"])
            found.leave()
        return {}

    def keep(self, values: dict[str, str] | None) -> None:
        """Write the values, or with None delete them. Errors pass, since a full disk must not stop the typing."""
        with suppress(OSError, Refusal):
            if values is not None:
                self._unsaved = self._unsaved or Unsaved.begin(self._state)
                if values != self._unsaved.about.get("values"):
                    self._unsaved.note(**self._about, values=values)
            elif self._unsaved:
                self._unsaved.drop()
                self._unsaved = None

    def leave(self) -> None:
        """Unlock what was kept, if anything, for the next start to offer."""
        if self._unsaved:
            self._unsaved.leave()
