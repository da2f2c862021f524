"""Which conversations are between `/ustht ignore start` and `/ustht ignore end`.

Each has an empty file, which needs no lock and next to no space, and never expires. Every prompt looks for it,
so paths are strings here.
"""

import os
from contextlib import suppress

from ustht_tui.agents.event import HookEvent
from ustht_tui.features.conversations.origin import file_name
from ustht_tui.files.state import make_private_folder, remove_file, write_state

_FOLDER = "ignoring"
_OPEN = ".open"
_GUESSED = ".guessed"  # it continues another conversation, and its transcript has not yet told which


class IgnoreInterval:
    """The interval of the event's conversation.

    `state` is the project's folder in the user's state directory, and `store_state` is `.ustht/.tui/`.
    """

    def __init__(self, event: HookEvent, state: str, store_state: str) -> None:
        self._event = event
        self._tool = f"{event.agent.name}-"
        self._name = self._tool + file_name(event.conversation)
        self._store_state = store_state
        self._in_state = os.path.join(state, _FOLDER)
        self._in_store = os.path.join(store_state, _FOLDER)  # for when the other can't be written

    @property
    def is_open(self) -> bool:
        return self._name + _OPEN in self._marks()

    @property
    def is_guessed(self) -> bool:
        return self._name + _GUESSED in self._marks()

    def set(self, is_open: bool) -> None:
        """Open or close it. Raises OSError if that can't be recorded."""
        if is_open:
            self._mark(_OPEN)
        else:
            self._unmark(_OPEN)
        self._unmark(_GUESSED)

    def inherit(self) -> None:
        """Guess the interval of a fork, whose event doesn't name its parent: open, if any of this tool's is."""
        marks = self._marks()
        if self._name + _OPEN in marks:
            return
        if any(name.startswith(self._tool) and name.endswith(_OPEN) for name in marks):
            self._mark(_OPEN)
        self._mark(_GUESSED)

    def check_guess(self) -> None:
        """Replace a guess by what the transcript says, once it says anything."""
        if not (self._event.transcript and self.is_guessed):
            return
        from pathlib import Path

        from ustht_tui.agents.transcripts.ignoring import ends_ignoring

        is_open = ends_ignoring(self._event.agent.name, Path(self._event.transcript))
        if is_open is not None:
            self.set(is_open)

    def _marks(self) -> list[str]:
        return _marks_in(self._in_state, self._in_store)

    def _mark(self, kind: str) -> None:
        try:
            make_private_folder(self._in_state)
            _touch(os.path.join(self._in_state, self._name + kind))
        except OSError:
            if not self._mark_in_store(kind):
                raise

    def _mark_in_store(self, kind: str) -> bool:
        """Returns whether it could. Git doesn't see the file, and no symlink is followed to it."""
        from pathlib import Path

        from ustht_tui.files.disk import confine
        from ustht_tui.messages import Refusal

        root = Path(self._store_state).parent
        path = Path(self._in_store, self._name + kind)
        if not os.path.isdir(root):
            return False
        with suppress(OSError, Refusal):
            confine(path, root)
            write_state(path.with_name(".gitignore"), b"*\n")
            path.touch()
            return True
        return False

    def _unmark(self, kind: str) -> None:
        for folder in (self._in_state, self._in_store):
            remove_file(os.path.join(folder, self._name + kind))


def is_ignoring(tool: str | None, conversation: str | None, state: str, store_state: str) -> bool:
    """Whether a command comes from a conversation whose interval is open.

    If its conversation is unknown, any open interval of its tool counts, and with no `tool` that of any.
    """
    prefix = f"{tool}-" if tool else ""
    marks = _marks_in(os.path.join(state, _FOLDER), os.path.join(store_state, _FOLDER))
    open_marks = [name for name in marks if name.startswith(prefix) and name.endswith(_OPEN)]
    if not open_marks:
        return False
    if conversation:
        return prefix + file_name(conversation) + _OPEN in open_marks
    return True


def _marks_in(*folders: str) -> list[str]:
    """The names of all conversations' files. A folder that can't be read raises, since it may hold ours."""
    names = []
    for folder in folders:
        with suppress(FileNotFoundError, NotADirectoryError):
            names += os.listdir(folder)
    return names


def _touch(path: str) -> None:
    open(path, "ab").close()
