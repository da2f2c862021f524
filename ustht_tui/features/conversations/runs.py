"""Recording that a tool's hook ran, for `agent status` and the doctor. Every start and prompt imports this."""

import json
import os
import time
from contextlib import suppress

from ustht_tui.config.user_folders import LOG_FOLDER
from ustht_tui.files.state import AnyPath, make_private_folder, read_state, write_state


def run_path(state: AnyPath, tool: str) -> str:
    """The file that holds `[time, time of the last failure, its message]`."""
    return os.path.join(state, LOG_FOLDER, f"{tool}.json")


def note_run(state: AnyPath, tool: str, failure: object = None) -> None:
    """`failure` is a message as JSON. Without one, the last failure stays on record."""
    path = run_path(state, tool)
    now = time.time()
    failed_at = None
    if failure:
        failed_at = now
    else:
        with suppress(TypeError, ValueError, RecursionError):
            _, failed_at, failure = json.loads(read_state(path))
    make_private_folder(os.path.dirname(path))
    write_state(path, json.dumps([now, failed_at, failure]).encode())
