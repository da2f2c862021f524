"""`p`: the marked drafts, or the status changes and feedback, in one pull request."""

from functools import partial

from ustht_tui.commands.result import Result
from ustht_tui.library.kinds import KINDS
from ustht_tui.messages import Message
from ustht_tui.tui.dialogs.reader import Answer
from ustht_tui.tui.flows import commands, steps
from ustht_tui.tui.host import Host


async def do_publish(app: Host) -> None:
    """Preview the pull request for the marked drafts, or for the edits to published cards."""
    if KINDS[app.pane.scope].drafted_in:  # these are published already, so only their edits are left
        await _preview(app, [], {"--edits"})
        return
    items = steps.targets(app)
    ids = [item.id for item in items]
    flags = set()
    branch = items[0].fields.get("branch")
    if branch and len(items) == 1:
        # What was pushed together resumes together, or it would open a second pull request.
        drafts = app.library_sync.listings[items[0].source].items
        ids = [item.id for item in drafts if item.fields.get("branch") == branch]
        if items[0].fields.get("with_edits"):
            flags.add("--edits")
    await _preview(app, ids, flags)


async def _preview(app: Host, ids: list[str], flags: set[str]) -> None:
    """Show what would be published, with keys to go ahead and to toggle the flags."""
    words = ["drafts", "publish", *ids, *sorted(flags)]
    title = Message("keys.publish_short")

    async def publish() -> None:
        app.pane.clear_marks()
        app.pane.retitle()
        await commands.run_behind(app, title, [*words, "--yes"])

    def toggle(key: str, flag: str, add: Message, drop: Message) -> Answer:
        """A key that shows the preview again, with this flag added or dropped."""
        label = drop if flag in flags else add
        return Answer((key,), label, partial(_preview, app, ids, flags ^ {flag}))

    def toggles(shown: Result) -> list[Answer]:
        answers = []
        if shown.data.get("own_checks"):
            answers.append(
                toggle("c", "--checks", Message("publish.add_checks"), Message("publish.drop_checks"))
            )
        if ids and shown.data.get("edits"):
            answers.append(
                toggle("e", "--edits", Message("publish.add_edits"), Message("publish.drop_edits"))
            )
        return answers

    await commands.confirm(app, title, words, publish, toggles)
