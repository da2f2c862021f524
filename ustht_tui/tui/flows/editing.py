"""Editing in the person's own editor. It gets a copy, so that the edit can be undone and an agent's
writes in the meantime are kept."""

import tempfile
from pathlib import Path

from ustht_tui.commands.result import Result
from ustht_tui.files import disk
from ustht_tui.files.document import read_document
from ustht_tui.library.access import require_inside
from ustht_tui.messages import Message, Refusal
from ustht_tui.thoughts.entry import Entry
from ustht_tui.tui.flows import steps
from ustht_tui.tui.host import Host
from ustht_tui.workspace.hand_edit import apply_hand_edit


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


async def edit_file(app: Host, path: Path, line: int, entry: Entry | None = None) -> None:
    app.session.require_writable()
    in_store = path.is_relative_to(app.session.store.root)
    if in_store:
        steps.require_writable(app)
        disk.confine(path, app.session.store.root)
    require_own(app, path)
    original = read_document(path)
    if not original.encoding.certain:
        raise Refusal("files.never_rewritten", path=path)
    copy = Path(tempfile.mkdtemp(prefix="ustht-"), path.name)
    before = "".join(f"{row}\n" for row in original.lines()).encode("utf-8", "surrogateescape")
    disk.write_state(copy, before)
    try:
        app.editor.run(copy, line)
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
        steps.after_store_change(app, Result.of(plan), follow=True)
    else:
        await app.library_sync.read()
        steps.report(app, Result.of(plan))
