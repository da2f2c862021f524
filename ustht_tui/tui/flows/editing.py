"""Editing in the person's own editor. It gets a copy, so that the edit can be undone and an agent's
writes in the meantime are kept."""

from pathlib import Path

from ustht_tui.commands.result import Result
from ustht_tui.features.triage.hand_edit import apply_hand_edit
from ustht_tui.files import disk
from ustht_tui.files.document import read_document
from ustht_tui.library.access import require_inside
from ustht_tui.messages import Message, Refusal
from ustht_tui.store.entry import Entry
from ustht_tui.tui.flows import steps
from ustht_tui.tui.host import Host
from ustht_tui.tui.unsaved import Unsaved


async def do_edit_outside(app: Host) -> None:
    pane = app.pane
    files = app.session.store.dimension_files(pane.branch) if pane is app.mdbase and pane.on_tree else []
    if files:
        await edit_file(app, files[0].document.path, 1)
        return
    target = steps.single_target(app)
    if not isinstance(target, Entry) and target.read_only:
        raise Refusal(target.read_only.code, **target.read_only.values)
    await edit_file(app, target.path, target.line, target if isinstance(target, Entry) else None)


def require_own(app: Host, path: Path) -> None:
    """A file in the project may have come with a clone, as a link to anywhere."""
    if path.is_relative_to(app.session.project) and app.session.project != Path.home():
        require_inside(path, app.session.project)


def _require_editable(app: Host, path: Path) -> None:
    app.session.require_writable()
    if path.is_relative_to(app.session.store.root):
        steps.require_writable(app)
        disk.confine(path, app.session.store.root)
    require_own(app, path)


async def edit_file(app: Host, path: Path, line: int, entry: Entry | None = None) -> None:
    _require_editable(app, path)
    original = read_document(path)
    if not original.encoding.certain:
        raise Refusal("files.never_rewritten", path=path)
    unsaved = Unsaved.begin(app.session.state)
    unsaved.lend(original, line=line, thought=entry and entry.key)
    await finish_edit(app, unsaved, in_editor=True)


async def finish_edit(app: Host, unsaved: Unsaved, *, in_editor: bool) -> None:
    """Whatever goes wrong, a copy that was typed in stays, and is offered at the next start."""
    original, thought = unsaved.original, unsaved.about.get("thought")
    try:
        _require_editable(app, original.path)
        if in_editor:
            app.editor.run(unsaved.copy, unsaved.about.get("line", 1))
        edited, deleted = unsaved.edited(), not unsaved.copy.exists()
        key = (thought[0], thought[1]) if thought else None
        plan = apply_hand_edit(app.session, original, edited.lines(), key) if edited else None
    except Refusal as refusal:
        if unsaved.has_text:
            raise Refusal("app.edit_kept", cause=refusal.message, path=unsaved.copy) from refusal
        unsaved.drop()
        raise
    finally:
        unsaved.leave()
    if deleted:
        if not unsaved.has_text:
            unsaved.drop()
        raise Refusal("kept.copy_deleted", name=original.path.name)
    unsaved.drop()
    if plan is None:
        app.tell(Message("app.unchanged"))
    elif original.path.is_relative_to(app.session.store.root):
        steps.after_store_change(app, Result.of(plan), follow=True)
    else:
        steps.follow_edits(app, set(app.change_sync.changes))
        await app.library_sync.read()
        steps.report(app, Result.of(plan))
