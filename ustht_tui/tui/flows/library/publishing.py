"""`p`: the marked drafts, or the status changes and feedback, in one pull request."""

from functools import partial

from ustht_tui.commands.result import Result
from ustht_tui.library.kinds import KINDS
from ustht_tui.messages import Message
from ustht_tui.tui.dialogs.reader import Answer
from ustht_tui.tui.flows import commands, steps
from ustht_tui.tui.host import Host


async def do_publish(app: Host) -> None:
    if KINDS[app.pane.scope].drafted_in:  # these are published already, so only their edits are left
        await _preview(app, [], {"--edits"})
        return
    items = steps.targets(app)
    ids = [item.id for item in items]
    # What was pushed together resumes together, or it would open a second pull request.
    branch = items[0].fields.get("branch") if len(items) == 1 else None
    if branch:
        drafts = app.library_sync.listings[items[0].source].items
        ids = [item.id for item in drafts if item.fields.get("branch") == branch]
    await _preview(app, ids, {"--edits"} if branch and items[0].fields.get("with_edits") else set())


async def _preview(app: Host, ids: list[str], flags: set[str]) -> None:
    words, title = ["drafts", "publish", *ids, *sorted(flags)], Message("keys.publish_short")

    async def publish() -> None:
        app.pane.clear_marks()
        app.pane.retitle()
        await commands.run_behind(app, title, [*words, "--yes"])

    def switch(key: str, flag: str, on: Message, off: Message) -> Answer:
        return Answer((key,), off if flag in flags else on, partial(_preview, app, ids, flags ^ {flag}))

    def switches(shown: Result) -> list[Answer]:
        checks = switch("c", "--checks", Message("publish.add_checks"), Message("publish.drop_checks"))
        edits = switch("e", "--edits", Message("publish.add_edits"), Message("publish.drop_edits"))
        return [
            *([checks] if shown.data.get("own_checks") else []),
            *([edits] if ids and shown.data.get("edits") else []),
        ]

    await commands.confirm(app, title, words, publish, switches)
