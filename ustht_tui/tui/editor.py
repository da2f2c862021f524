"""Handing the terminal to the person's own editor."""

import os
import shutil
import subprocess
from contextlib import nullcontext
from pathlib import Path, PureWindowsPath

from textual.app import App

from ustht_tui import system
from ustht_tui.files.document import cause_of
from ustht_tui.messages import Message, Refusal

_FALLBACKS = ("nano", "vim", "vi", "notepad")
# How each editor is told the line: `+LINE FILE`, `FILE:LINE` or `--goto FILE:LINE`.
_VI_FAMILY = {"vi", "vim", "nvim", "view", "gvim"}
_TAKE_PLUS_LINE = {*_VI_FAMILY, "nano", "pico", "emacs", "emacsclient", "micro", "kak", "joe"}
_TAKE_COLON_LINE = {"hx", "helix", "subl", "zed"}
_TAKE_GOTO = {"code", "code-insiders", "codium", "cursor", "windsurf"}
_NEED_WAIT = {*_TAKE_GOTO, "subl", "zed"}  # without `--wait`, they return at once
_SIGNAL_SECONDS = 0.3


def editor_command(environment: dict[str, str], path: Path, line: int) -> list[str]:
    """The command line that opens a file at a line in the person's editor, and ends when they close it."""
    named = environment.get("VISUAL") or environment.get("EDITOR")
    if not named:
        named = next(filter(shutil.which, _FALLBACKS), "")
    try:
        words = _words_of(named)
    except ValueError as error:
        raise Refusal("app.editor_failed", editor=named, cause=str(error)) from error
    if not words:
        raise Refusal("app.no_editor")
    program = PureWindowsPath(words[0]).stem.lower()  # which knows both separators
    if program in _NEED_WAIT and "-w" not in words and "--wait" not in words:
        words.append("--wait")
    if program in _TAKE_GOTO:
        return [*words, "--goto", f"{path}:{line}"]
    if program in _TAKE_COLON_LINE:
        return [*words, f"{path}:{line}"]
    if program in _TAKE_PLUS_LINE:
        return [*words, f"+{line}", str(path)]
    return [*words, str(path)]


def _words_of(command: str) -> list[str]:
    """A command's words. A program's path alone may have spaces without quotes."""
    if os.path.isabs(command) and os.path.isfile(command):
        return [command]
    return system.split_words(command)


class Editor:
    """Runs the person's editor while the app is suspended."""

    def __init__(self, app: App[None]) -> None:
        self.environment = dict(os.environ)
        self.is_open = False
        self._app = app

    def run(self, path: Path, line: int) -> None:
        """Edit a file, and return when the editor has ended. Refuses if it failed."""
        command = editor_command(self.environment, path, line)
        cause: Message | str = ""
        self.is_open = True
        suspended = nullcontext() if self._app.is_headless else self._app.suspend()
        with suspended:
            try:  # an exception that left this block would leave the app suspended
                status = subprocess.call(system.startable(command), env=self.environment)
                if status:
                    cause = Message("app.exit_status", status=status)
            except OSError as error:
                cause = cause_of(error)
        # A Ctrl+C that was meant for the editor is heard only now, and mustn't end the app.
        self._app.set_timer(_SIGNAL_SECONDS, self._note_closed)
        if cause:
            raise Refusal("app.editor_failed", editor=command[0], cause=cause)

    def _note_closed(self) -> None:
        self.is_open = False
