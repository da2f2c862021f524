"""Who reads a command's output. What an agent reads goes to its vendor's model, so it isn't shown ignored thoughts."""

from collections.abc import Iterable
from pathlib import Path

from ustht_tui.agents.running import RunningAgent
from ustht_tui.messages import Message, Refusal
from ustht_tui.session.session import Session
from ustht_tui.store.edit.erase import earlier_wordings
from ustht_tui.store.entry import Entry
from ustht_tui.store.store import Store


def reading_agent(session: Session) -> RunningAgent | None:
    """The agent that reads the output. Unlike `session.agent`, also of a command that the person typed to it."""
    if session.caller.has_panes:
        return None
    return session.started_by


def note_left_out(session: Session) -> None:
    session.notices.append(Message("session.ignored_left_out"))


def refuse_ignored(session: Session, entries: Iterable[Entry]) -> None:
    """Refuse an agent an ignored thought, which the answer would quote or the inbox show again."""
    if session.agent and any(entry.status == "ignored" for entry in entries):
        raise Refusal("session.ignored_refused")


def is_ignored_file(store: Store, path: Path | None) -> bool:
    return path is not None and path.is_relative_to(store.root / "ignored")


def ignored_wordings(store: Store) -> set[str]:
    """All that the ignored thoughts read, or once read, except what another thought reads too."""
    wordings = {text for entry in store.ignored() for text in entry.wordings}
    if not wordings:
        return wordings
    wordings |= earlier_wordings(store, wordings)
    return wordings - {text for entry in (*store.filed(), *store.pending()) for text in entry.wordings}


def quotes_any(message: Message, wordings: set[str]) -> bool:
    """Whether one of the wordings is a value of the message, or of a message inside it."""
    for value in message.values.values():
        if isinstance(value, Message) and quotes_any(value, wordings):
            return True
        if isinstance(value, str) and value in wordings:
            return True
    return False
