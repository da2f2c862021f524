"""Editing in the person's own editor.

The editor gets a copy, so that the edit can be undone and an agent's writes in the meantime are kept.
"""

from pathlib import Path

from ustht_tui.commands.execution import invoke_for_app
from ustht_tui.commands.result import Result
from ustht_tui.files import disk
from ustht_tui.files.document import read_document
from ustht_tui.library.access import require_inside
from ustht_tui.messages import Message, Refusal
from ustht_tui.store.entry import Entry
from ustht_tui.tui.flows import steps
from ustht_tui.tui.host import Host
from ustht_tui.tui.unsaved import Unsaved


async def do_edit_outside(app: Host) -> None:
    """Edit the file of the item under the cursor, or of the dimension chosen in mdbase's tree."""
    if app.pane is app.mdbase and app.mdbase.on_tree:
        store, dimension = app.mdbase.open_dimension
        files = store.dimension_files(dimension)
        if files:
            await edit_file(app, files[0].document.path, 1)
            return
    target = steps.single_target(app)
    if isinstance(target, Entry):
        await edit_file(app, target.path, target.line, target)
    elif target.read_only:
        raise Refusal(target.read_only.code, **target.read_only.values)
    else:
        await edit_file(app, target.path, target.line)


def require_own(app: Host, path: Path) -> None:
    """Refuse a project's file that is a link out of it, as one that came with a clone may be."""
    if path.is_relative_to(app.session.project) and app.session.project != Path.home():
        require_inside(path, app.session.project)


def _require_editable(app: Host, path: Path) -> None:
    """Refuse if the session or the store can't be changed, or a link leads the file out of the store or project."""
    app.session.require_writable()
    store = app.session.store_of(path)
    if store.holds(path):
        steps.require_writable(app)
        disk.confine(path, store.root)
    require_own(app, path)


async def edit_file(app: Host, path: Path, line: int, entry: Entry | None = None) -> None:
    """Open a copy of the file at this line, and apply what is saved. `entry` is the thought to be edited."""
    _require_editable(app, path)
    original = read_document(path)
    if not original.encoding.certain:
        raise Refusal("files.never_rewritten", path=path)
    unsaved = Unsaved.begin(app.session.state)
    unsaved.lend(original, line=line, thought=entry and entry.key)
    await finish_edit(app, unsaved, in_editor=True)


async def finish_edit(app: Host, unsaved: Unsaved, *, in_editor: bool) -> None:
    """Apply a file's edited copy; with `in_editor`, open it in the editor first.

    Whatever goes wrong, a copy that was typed in stays, and is offered at the next start.
    """
    path = unsaved.original.path
    try:
        _require_editable(app, path)
        if in_editor:
            app.editor.run(unsaved.copy, unsaved.about.get("line", 1))
        was_deleted = not unsaved.copy.exists()
        result = _save_copy(app, unsaved)
    except Refusal as refusal:
        if unsaved.has_text:
            raise Refusal("app.edit_kept", cause=refusal.message, path=unsaved.copy) from refusal
        unsaved.drop()
        raise
    finally:
        unsaved.leave()
    if was_deleted:
        if not unsaved.has_text:
            unsaved.drop()
        raise Refusal("kept.copy_deleted", name=path.name)
    unsaved.drop()
    if result is None:
        app.tell(Message("app.unchanged"))
    elif app.session.store_of(path).holds(path):
        steps.after_store_change(app, result, follow=True)
    else:
        steps.follow_edits(app, set(app.change_sync.changes))
        await app.library_sync.read()
        steps.report(app, result)


def _save_copy(app: Host, unsaved: Unsaved) -> Result | None:
    """Make the copy's changes in the file itself. None if it has none."""
    edited = unsaved.edited()
    if not edited:
        return None
    thought = unsaved.about.get("thought")  # a date and a text, as a list once it has been stored
    key = tuple(thought) if thought else None
    session = app.session.on(app.session.store_of(unsaved.original.path))
    return invoke_for_app(session, "save-file", original=unsaved.original, lines=edited.lines(), thought=key)
