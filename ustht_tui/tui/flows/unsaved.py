"""Offering again what was being typed when the app last ended."""

from functools import partial

from rich.text import Text

from ustht_tui.files.plan import Plan
from ustht_tui.messages import Message
from ustht_tui.tui import styled
from ustht_tui.tui.dialogs.reader import Answer, Reader, yes
from ustht_tui.tui.flows import steps
from ustht_tui.tui.flows.editing import finish_edit
from ustht_tui.tui.flows.thoughts.verdicts import ask_for_wording
from ustht_tui.tui.host import Host
from ustht_tui.tui.unsaved import Unsaved


async def offer(app: Host, unsaved: Unsaved) -> None:
    """Show unsaved text, with keys to go on with it or to drop it. Esc keeps it for the next start."""

    async def drop() -> None:
        unsaved.drop()
        app.tell(Message("kept.dropped"))

    if unsaved.about["kind"] == "file":
        unsaved.take_emergency_save()
        reader = _for_file(app, unsaved, Answer(("d",), Message("kept.drop"), drop))
    else:
        reader = _for_form(app, unsaved, Answer(("d",), Message("kept.drop"), drop))
        unsaved.leave()  # for the form to take up
    await app.ask(reader)


def _for_file(app: Host, unsaved: Unsaved, drop: Answer) -> Reader:
    """The dialog for a file that was in an editor: its diff, to apply or to edit further."""
    go_on = Answer(("e",), Message("kept.go_on"), partial(finish_edit, app, unsaved, in_editor=True))
    edited = unsaved.edited()
    if not edited:
        blocks = [styled.line(unsaved.about["path"], "bold"), styled.text(Message("kept.editor_has_it"))]
        return Reader(Message("kept.title"), blocks, go_on, drop)
    plan = Plan(Message("kept.title"))
    plan.edit(unsaved.original).set_lines(edited.lines())
    apply = yes(Message("app.apply"), partial(finish_edit, app, unsaved, in_editor=False))
    return Reader(Message("kept.title"), steps.diff_blocks(app, plan), apply, go_on, drop)


def _for_form(app: Host, unsaved: Unsaved, drop: Answer) -> Reader:
    """The dialog for a form: a thought's can be opened again, and any other's text can be copied."""
    about = unsaved.about
    typed = "\n\n".join(str(value) for value in about["values"].values() if value)
    blocks = [styled.line(about["title"], "heading"), styled.text(typed)]

    async def copy() -> None:
        app.copy_to_clipboard(typed)
        app.tell(Message("kept.copied"))

    thought = about.get("thought")  # its date, text and dimension
    if thought is not None:
        go_on = yes(Message("kept.go_on"), partial(ask_for_wording, app, *thought))
        return Reader(Message("kept.title"), blocks, go_on, drop)
    blocks += [Text(), styled.text(Message("kept.reopen"), "muted")]
    return Reader(Message("kept.title"), blocks, Answer(("c",), Message("kept.copy"), copy), drop)
