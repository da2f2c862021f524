"""`model`: installing, showing and removing the optional sentence model."""

from argparse import Namespace
from pathlib import Path

from ustht_tui.commands.result import Result
from ustht_tui.commands.table import Effect, arg, command
from ustht_tui.features.recall import model, queries
from ustht_tui.messages import Message
from ustht_tui.session.session import Session


def _result(session: Session, message: Message, **more: object) -> Result:
    """A result that says `message`, with the model's state in its JSON."""
    data = {
        "name": model.name_of(session),
        "installed": model.is_installed(session),
        "extra": model.has_extra(),
        "path": model.folder_of(session),
    }
    return Result([message], data={**data, "message": message, **more})


@command("model status", "model.help_status")
def status(session: Session, arguments: Namespace) -> Result:
    name = model.name_of(session)
    if not model.has_extra():
        return _result(session, Message("model.no_extra"))
    if model.load(session):
        return _result(session, Message("model.in_use", name=name, path=model.folder_of(session)))
    return _result(session, Message("model.absent", name=name))


@command(
    "model install",
    "model.help_install",
    arg("--from", help="model.flag_from", metavar="DIR"),
    effects=Effect.FILES | Effect.WAITS,
)
def install(session: Session, arguments: Namespace) -> Result:
    session.require_writable()
    name = model.name_of(session)
    typed = getattr(arguments, "from")
    source = None
    if typed:
        source = session.start / Path(typed).expanduser()
    model.install(session, source)
    if session.dry:
        return _result(
            session, Message("model.would_install", name=name, path=model.folder_of(session)), changed=True
        )
    if session.store.exists:
        queries.recall(session, name, limit=1)  # works out the vectors now, while progress is shown
    return _result(session, Message("model.in_use", name=name, path=model.folder_of(session)), changed=True)


@command("model remove", "model.help_remove", effects=Effect.FILES)
def remove(session: Session, arguments: Namespace) -> Result:
    session.require_writable()
    name = model.name_of(session)
    if not model.is_installed(session):
        return _result(session, Message("model.absent", name=name), changed=False)
    if not session.dry:
        model.remove(session)
    return _result(session, Message("model.removed", name=name), changed=True)
