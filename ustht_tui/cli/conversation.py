"""Which conversation an agent's command belongs to, and so which project."""

from pathlib import Path

from ustht_tui.agents.registry import KNOWN_AGENTS
from ustht_tui.agents.running import RunningAgent
from ustht_tui.messages import Refusal
from ustht_tui.session.session import Session

_ABOUT_THIS_FOLDER = ("init", "agent", "setup")  # they set up the folder that they are run in


def in_conversation(session: Session, words: list[str], *, stays: bool) -> Session:
    """The session for an agent's command, with its conversation if that can be known.

    With `stays` it is in the project where that began, if that has a store. Refuses if it could be one of several.
    """
    agent = session.started_by
    if not agent:
        return session
    conversations = _conversations(agent, words)
    command = next((word for word in words if not word.startswith("-")), None)
    if stays and command not in (None, *_ABOUT_THIS_FOLDER):
        session = _where_it_began(session, _origins(agent, conversations, session.start))
    if len(conversations) == 1:
        session.started_by = agent._replace(conversation=conversations[0])
    return session


def _conversations(agent: RunningAgent, words: list[str]) -> list[str]:
    """The one that the agent names, or else those whose hooks saw this command coming."""
    if agent.conversation:
        return [agent.conversation]
    from ustht_tui.features.conversations.running_commands import conversations_running

    return sorted(conversations_running(agent.tool, words))


def _origins(agent: RunningAgent, conversations: list[str], folder: Path) -> list[Path]:
    """Where each conversation began that may be running a command in `folder`."""
    if not conversations:
        known = KNOWN_AGENTS.get(agent.tool)
        if known and known.logs:
            return known.logs.origins_around(folder)
        return []
    from ustht_tui.features.conversations.origin import origin_of

    origins = [Path(origin) for origin in map(origin_of, conversations) if origin]
    return [origin for origin in origins if folder.is_relative_to(origin)] or origins


def _where_it_began(session: Session, origins: list[Path]) -> Session:
    candidates = {}
    for origin in origins:
        began = Session(origin)
        if not began.has_store or began.project == session.project:
            began = session
        candidates[began.project] = began
    if len(candidates) > 1:
        raise Refusal("events.which_project", projects=", ".join(sorted(map(str, candidates))))
    return next(iter(candidates.values()), session)
