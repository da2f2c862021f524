"""Captures that found the store's lock busy. Each waits as a file in the user's state folder, for the next writer."""

import os
import time
from functools import partial
from pathlib import Path

from ustht_tui.files.history import CAPTURED
from ustht_tui.files.state import make_private_folder, read_state, remove_file, write_state
from ustht_tui.messages import Refusal
from ustht_tui.session.session import Session
from ustht_tui.session.store_changes import change_store


def folder_in(state: Path) -> Path:
    return state / "queued"


def put(state: Path, text: str) -> None:
    """Add a captured text to the queue."""
    folder = folder_in(state)
    make_private_folder(folder)
    write_state(folder / f"{time.time_ns()}-{os.getpid()}.txt", text.encode())


def paths(state: Path) -> list[Path]:
    """The queue's files, oldest first."""
    folder = folder_in(state)
    try:
        names = os.listdir(folder)
    except OSError:
        return []
    return [folder / name for name in sorted(names) if name.endswith(".txt")]


def _text_in(path: Path) -> str:
    """A queued file's text, or "" if another process has just taken the file."""
    return read_state(path).decode(errors="replace")


def texts(state: Path) -> list[str]:
    return [_text_in(path) for path in paths(state)]


def flush(session: Session) -> None:
    """Move the queue to the inbox. What can't be moved now stays, and the session gets a notice of why.

    The queue is looked at again after the lock is released, since others may have added to it meanwhile.
    """
    if session.readonly or session.dry or not session.store.exists:
        return
    # In a sandbox the queue can't be emptied, and its captures would be added twice.
    if not os.access(folder_in(session.state), os.W_OK):
        return
    try:
        while paths(session.state):
            with session.restricted(), session.store.journal.writing():
                for path in paths(session.state):
                    _move_to_inbox(session, path)
    except Refusal as refusal:
        session.notices.append(refusal.message)


def _move_to_inbox(session: Session, path: Path) -> None:
    """Add a queued text to the inbox, unless it is there already, and then delete its file.

    In that order, a process that is killed in between neither loses the thought nor doubles it.
    """
    from ustht_tui.store.edit import capture

    text = _text_in(path)
    is_there = any(entry.text == text for entry in session.read_store().pending())
    if text and not is_there:
        planner = partial(capture.add, text=text, keep_lines=True)
        change_store(session, planner, stack=CAPTURED, needs_skill=False, quick=True)
    remove_file(path)
