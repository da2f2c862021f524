"""The project's conversations, as the app lists them: those that hooks heard, and those that only left a log."""

import time
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from ustht_tui.agents.registry import KNOWN_AGENTS
from ustht_tui.agents.transcripts.listing import Summary
from ustht_tui.features.conversations.conversation import ENDED, WAITING, WORKING, Conversation
from ustht_tui.features.conversations.presence import LIVE, presence_of
from ustht_tui.files.document import signature_of
from ustht_tui.files.git import find_checkout, line_in

_LOGGING_SECONDS = 1  # after an event, in which the agent's log may lag behind it
_BRANCH = "ref: refs/heads/"


class Listed(NamedTuple):
    """A conversation or a subagent."""

    tool: str
    id: str
    root: str  # the id of the conversation that it is, or that it works for
    depth: int  # 0 for a conversation, 1 for its subagent, and so on
    title: str
    place: str  # its branch, or its worktree
    state: str  # as `presence_of` says; "" if no hook heard it
    at: float  # of its last event
    log: Path | None  # the agent's own
    heard: Conversation | None

    @property
    def key(self) -> str:
        return f"{self.tool} {self.root} {self.id}"

    @property
    def subagent(self) -> str:
        return self.id if self.depth else ""

    @property
    def is_live(self) -> bool:
        return self.state in LIVE


def roster(heard: Sequence[Conversation], summaries: Sequence[Summary]) -> list[Listed]:
    """The live conversations and then the others, the latest first, each followed by its subagents.

    Of two summaries of one conversation, the later in the list counts.
    """
    logged = {(summary.tool, summary.id): summary for summary in summaries}
    by_path = {str(summary.path): summary for summary in summaries}
    children: dict[tuple[str, str], list[Listed]] = defaultdict(list)  # by tool and parent
    for conversation in heard:
        summary = logged.pop((conversation.tool, conversation.id), None)
        summary = by_path.get(conversation.transcript, summary)
        children[conversation.tool, conversation.parent].append(_heard(conversation, summary))
    heard_logs = {conversation.transcript for conversation in heard}
    with_heard_subagents = {
        (each.tool, each.parent) for each in heard if each.parent and not _has_own_id(each)
    }
    for each in logged.values():
        is_listed = str(each.path) in heard_logs or (each.tool, each.parent) in with_heard_subagents
        if each.title and not is_listed:
            listed = Listed(
                each.tool, each.id, each.id, 0, each.title, each.branch, "", each.modified_at, each.path, None
            )
            children[each.tool, each.parent].append(listed)
    roots = [listed for tool in KNOWN_AGENTS for listed in children.pop((tool, ""), [])]
    roots.sort(key=lambda each: (not each.is_live, -each.at))
    return [listed for root in roots for listed in _with_subagents(root, root, children)]


def _has_own_id(subagent: Conversation) -> bool:
    """Whether hooks know a subagent by the id that its own log has."""
    agent = KNOWN_AGENTS.get(subagent.tool)
    return bool(agent and agent.hooks.subagent_event)


def _heard(conversation: Conversation, summary: Summary | None) -> Listed:
    state = presence_of(conversation)
    title = conversation.role
    place = ""
    log = Path(conversation.transcript) if conversation.transcript else None
    if summary:
        title = title or summary.title
        place = summary.branch
        log = summary.path
        is_later = summary.modified_at > conversation.seen + _LOGGING_SECONDS
        if state == WORKING and is_later and not summary.is_working:  # no hook tells of an interruption
            state = WAITING
    if conversation.folder:
        until = time.time() if state in LIVE else conversation.seen
        place = _place(Path(conversation.folder), place, until)
    id = conversation.id
    return Listed(conversation.tool, id, id, 0, title, place, state, conversation.seen, log, conversation)


def _place(folder: Path, logged_branch: str, at: float) -> str:
    """A conversation's branch at a time, and its worktree if that has another name."""
    checkout = find_checkout(folder)
    if not checkout:
        return logged_branch
    branch = logged_branch
    head = line_in(checkout.git_dir / "HEAD")
    switched = signature_of(checkout.git_dir / "HEAD")
    is_as_then = switched and switched.modified_ns / 1e9 <= at
    # A reftable hides the branch.
    if is_as_then and head.startswith(_BRANCH) and head != f"{_BRANCH}.invalid":
        branch = head.removeprefix(_BRANCH)
    if checkout.is_linked and checkout.top.name != branch:
        return f"{checkout.top.name}/ {branch}".strip()
    return branch


def _with_subagents(
    listed: Listed, root: Listed, children: dict[tuple[str, str], list[Listed]]
) -> Iterator[Listed]:
    yield listed
    for child in sorted(children.pop((listed.tool, listed.id), []), key=lambda each: -each.at):
        state = _state_of_subagent(child, root)
        child = child._replace(root=root.id, depth=listed.depth + 1, place="", state=state)
        yield from _with_subagents(child, root, children)


def _state_of_subagent(subagent: Listed, root: Listed) -> str:
    """A subagent waits for nobody, and doesn't outlive its conversation."""
    if not subagent.heard:
        return ""
    if not (root.heard and root.is_live) or subagent.state == WAITING:
        return ENDED
    if _has_own_id(subagent.heard):
        return subagent.state
    return WORKING if subagent.id in root.heard.subagents else ENDED
