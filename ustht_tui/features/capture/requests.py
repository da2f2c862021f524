"""Noting, at each prompt, the `/ustht` command that the person typed.

The note is a request: until the next prompt, an agent that runs that command acts as the person, for the thoughts
that were pending when it was typed.
"""

from ustht_tui.files import disk
from ustht_tui.review.mdbase.requests import Request, Requests, typed_commands
from ustht_tui.review.mdbase.reworded import as_the_person_left_them
from ustht_tui.session.session import Session


def note_typed_commands(session: Session, tool: str, conversation: str, message: str) -> None:
    """End the conversation's earlier request, and start one if the message holds a command."""
    requests = Requests(session.state)
    earlier = requests.path_of(tool, conversation)
    commands = typed_commands(message)
    if earlier.exists():
        try:
            session.read_store()
            session.review()  # accepts what the agent did for the request, before that is removed
        finally:
            disk.remove(earlier)
    if commands:
        pending = as_the_person_left_them(session.read_store(), commands)
        requests.save(Request.of(tool, conversation, commands, pending))
