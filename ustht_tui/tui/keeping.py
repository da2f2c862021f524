"""Joining the app's forms to the place where unsaved text is kept."""

import sys

from ustht_tui.files.document import checksum
from ustht_tui.tui.dialogs.base import Dialog
from ustht_tui.tui.host import Host
from ustht_tui.tui.unsaved import FormKeeper, left_behind


def keep_typing(app: Host, dialog: Dialog) -> None:
    if "ustht_tui.tui.dialogs.form" not in sys.modules:  # then this is none, and it is slow to import
        return
    from ustht_tui.tui.dialogs.form import Form

    if isinstance(dialog, Form) and not app.session.readonly:
        title = dialog.heading
        opened_on = dialog.about or (title, [(field.name, field.value) for field in dialog.fields])
        identity = str(checksum(ascii(opened_on).encode()))
        dialog.keep_with(FormKeeper(app.session.state, title, identity, dialog.about))


async def offer_unsaved(app: Host) -> None:
    """The newest piece, if there is any; older ones follow at later starts."""
    unsaved = None if app.session.readonly else next(left_behind(app.session.state), None)
    if unsaved:
        from ustht_tui.tui.flows.unsaved import offer

        await offer(app, unsaved)
