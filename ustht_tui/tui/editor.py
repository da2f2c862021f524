"""Handing the terminal to the person's own editor."""

import os
import shlex
import shutil
import subprocess
from contextlib import nullcontext
from pathlib import Path

from textual.app import App

from ustht_tui.files.document import cause_of
from ustht_tui.messages import Message, Refusal

_TAKE_PLUS_LINE = {
    "vi",
    "vim",
    "nvim",
    "view",
    "gvim",
    "nano",
    "pico",
    "emacs",
    "emacsclient",
    "micro",
    "kak",
    "joe",
}
_TAKE_COLON_LINE = {"hx", "helix", "subl", "zed"}
_TAKE_GOTO = {"code", "code-insiders", "codium", "cursor", "windsurf"}


def editor_command(environment: dict[str, str], path: Path, line: int) -> list[str]:
    named = environment.get("VISUAL") or environment.get("EDITOR")
    named = named or next(filter(shutil.which, ("nano", "vim", "vi", "notepad")), "")
    try:
        words = shlex.split(named, posix=os.name != "nt")
    except ValueError as error:
        raise Refusal("app.editor_failed", editor=named, cause=str(error)) from error
    if not words:
        raise Refusal("app.no_editor")
    program = Path(words[0]).stem
    wait = ["--wait"] if program in (*_TAKE_GOTO, "subl", "zed") and not {"-w", "--wait"} & set(words) else []
    if program in _TAKE_GOTO:
        return [*words, *wait, "--goto", f"{path}:{line}"]
    if program in _TAKE_COLON_LINE:
        return [*words, *wait, f"{path}:{line}"]
    return [*words, *([f"+{line}"] if program in _TAKE_PLUS_LINE else []), str(path)]


class Editor:
    def __init__(self, app: App[None]) -> None:
        self.environment = dict(os.environ)
        self.is_open = False
        self._app = app

    def run(self, path: Path, line: int) -> None:
        command = editor_command(self.environment, path, line)
        cause: Message | str = ""
        self.is_open = True
        with nullcontext() if self._app.is_headless else self._app.suspend():
            try:  # an exception that left this block would leave the app suspended
                status = subprocess.call(command, env=self.environment)
                cause = Message("app.exit_status", status=status) if status else ""
            except OSError as error:
                cause = cause_of(error)
        self._app.set_timer(
            0.3, lambda: setattr(self, "is_open", False)
        )  # a signal is heard only once we are back
        if cause:
            raise Refusal("app.editor_failed", editor=command[0], cause=cause)
