"""Editing in the person's own editor. It gets a copy, so that the edit can be undone and an agent's
writes in the meantime are kept."""

import os
import shlex
import shutil
import subprocess
import tempfile
from contextlib import nullcontext
from pathlib import Path

from ustht_tui.files import disk
from ustht_tui.files.document import cause_of, read_document
from ustht_tui.library.access import require_inside
from ustht_tui.messages import Message, Refusal
from ustht_tui.thoughts.entry import Entry
from ustht_tui.tui.app import UsthtApp
from ustht_tui.tui.flows import shared
from ustht_tui.workspace.hand_edit import apply_hand_edit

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


async def do_edit_outside(app: UsthtApp) -> None:
    pane = app.pane
    files = app.session.store.dimension_files(pane.branch) if pane is app.mdbase and pane.on_tree else []
    if files:
        await edit_file(app, files[0].document.path, 1)
        return
    target = shared.single_target(app)
    if not isinstance(target, Entry) and target.read_only:
        raise Refusal(target.read_only.code, **target.read_only.values)
    await edit_file(app, target.path, target.line, target if isinstance(target, Entry) else None)


def require_own(app: UsthtApp, path: Path) -> None:
    """A file in the project may have come with a clone, as a link to anywhere."""
    if path.is_relative_to(app.session.project) and app.session.project != Path.home():
        require_inside(path, app.session.project)


async def edit_file(app: UsthtApp, path: Path, line: int, entry: Entry | None = None) -> None:
    app.session.require_writable()
    in_store = path.is_relative_to(app.session.store.root)
    if in_store:
        shared.require_writable(app)
        disk.confine(path, app.session.store.root)
    require_own(app, path)
    original = read_document(path)
    if not original.encoding.certain:
        raise Refusal("files.never_rewritten", path=path)
    copy = Path(tempfile.mkdtemp(prefix="ustht-"), path.name)
    before = "".join(f"{row}\n" for row in original.lines()).encode("utf-8", "surrogateescape")
    disk.write_state(copy, before)
    try:
        _run_editor(app, editor_command(app.editor_environment, copy, line))
        edited = read_document(copy)
        plan = (
            None if edited.data == before else apply_hand_edit(app.session, original, edited.lines(), entry)
        )
    except Refusal as refusal:
        if read_document(copy).data != before:
            raise Refusal("app.edit_kept", cause=refusal.message, path=copy) from refusal
        disk.remove_flat_folder(copy.parent)
        raise
    disk.remove_flat_folder(copy.parent)
    if plan is None:
        app.tell(Message("app.unchanged"))
    elif in_store:
        shared.after_store_change(app, plan, follow=True)
    else:
        await app.shelf.read()
        shared.report(app, plan)


def _run_editor(app: UsthtApp, command: list[str]) -> None:
    cause: Message | str = ""
    app.in_editor = True
    with nullcontext() if app.is_headless else app.suspend():
        try:  # an exception that left this block would leave the app suspended
            status = subprocess.call(command, env=app.editor_environment)
            cause = Message("app.exit_status", status=status) if status else ""
        except OSError as error:
            cause = cause_of(error)
    app.set_timer(0.3, lambda: setattr(app, "in_editor", False))  # a signal is heard only once we are back
    if cause:
        raise Refusal("app.editor_failed", editor=command[0], cause=cause)
