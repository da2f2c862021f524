"""Telling an agent what is relevant just now: rules for the files that are in play, and a prompt's best matches.

A rule that was told for its files leaves a *mark* in what the conversation knows, which holds until the rule changes.
"""

import os
import zlib
from collections.abc import Sequence
from itertools import chain
from pathlib import Path

from ustht_tui.features.conversations.conversation import NAMED, Conversation
from ustht_tui.features.conversations.draft import MAX_LINE, Draft, key_of, with_topic
from ustht_tui.features.recall.queries import InForce, Recalled
from ustht_tui.messages import Message

_MAX_MATCHES = 4
_NEAR_BEST = 0.75  # of the best score in its source; a weaker match is mostly chance
_LONG_AGO = 30  # in a conversation's `progress`


def mark_key(entry: InForce) -> str:
    return key_of(entry.id.partition("-")[0], NAMED)


def mark_of(entry: InForce) -> str:
    return f"{zlib.crc32(with_topic(entry.topic, entry.text).encode()):x}"


def unmarked(conversation: Conversation, scoped: Sequence[InForce]) -> list[InForce]:
    """The entries that the agent has not been told for their files, as they now are."""
    return [entry for entry in scoped if conversation.knows.get(mark_key(entry)) != mark_of(entry)]


def tell_for_files(
    draft: Draft,
    conversation: Conversation,
    scoped: Sequence[InForce],
    prompt: str,
    start: Path,
    folder: Path,
) -> None:
    """Tell a path-scoped rule once, when a prompt first names a matching file.

    The brief may have had it, but there it was one of many, about files not yet in play.
    `start` is the agent's current folder, and `folder` the top of its project.
    """
    untold = unmarked(conversation, scoped)
    if untold:
        tell_scoped(draft, conversation, _matching(untold, prompt, start, folder), "shaping.for_named_files")


def tell_scoped(draft: Draft, conversation: Conversation, entries: Sequence[InForce], title: str) -> None:
    """Add the entries that the draft doesn't have yet, under the message `title`, and mark those that it then has."""
    due = {key_of(entry.id): entry for entry in entries if key_of(entry.id) not in draft.told}
    texts = [with_topic(entry.topic, entry.text) for entry in due.values()]
    lines = [_marked(draft, text, entry.personal) for text, entry in zip(texts, due.values(), strict=True)]
    fitted = draft.add_list(title, lines, draft.room)
    draft.told.update(zip(due, texts[:fitted], strict=False))
    for entry in entries:
        if key_of(entry.id) in draft.told:
            conversation.knows[mark_key(entry)] = mark_of(entry)


def _matching(scoped: Sequence[InForce], prompt: str, start: Path, folder: Path) -> list[InForce]:
    """The entries whose globs match a file that the prompt names."""
    from ustht_tui.store import scope
    from ustht_tui.text.globs import applies

    named = scope.paths_named(prompt, start, folder)
    globs = {entry: (entry.globs or "").split("\n") for entry in scoped}
    without_folder = {name for name in named if "/" not in name and not os.path.exists(folder / name)}
    if without_folder:
        named.update(scope.files_called(without_folder, chain.from_iterable(globs.values()), folder))
    return [entry for entry in scoped if any(applies(globs[entry], path) for path in named)]


def tell_matches(draft: Draft, conversation: Conversation, hits: Sequence[Recalled]) -> None:
    """Tell the best hits that the agent doesn't know yet, or was told long ago."""
    known = _still_known(conversation) | draft.told.keys()
    fresh = [hit for hit in strongest(hits) if key_of(hit.id, hit.source) not in known][:_MAX_MATCHES]
    fitted = draft.add_list("hooks.bearing", [_line(draft, hit) for hit in fresh], draft.room)
    for hit in fresh[:fitted]:
        draft.told[key_of(hit.id, hit.source)] = with_topic(hit.topic, hit.text)


def strongest(hits: Sequence[Recalled]) -> list[Recalled]:
    """The hits that are near the best of their source, of those that come best first."""
    best = {hit.source: hit.score for hit in reversed(hits)}
    return [hit for hit in hits if hit.score >= _NEAR_BEST * best[hit.source]]


def _still_known(conversation: Conversation) -> set[str]:
    """The keys of what the agent was told, without the rules that much has come after. It heeds those less."""
    long_ago = conversation.progress - _LONG_AGO
    if conversation.briefed_at > long_ago:
        return set(conversation.knows)
    recent = {key for telling in conversation.tellings if telling.progress > long_ago for key in telling.keys}
    return {key for key in conversation.knows if key in recent or not key.startswith("mdbase:")}


def _marked(draft: Draft, text: str, is_personal: bool) -> str:
    """An entry's text in a list without the brief's headings."""
    if is_personal:
        return Message("personal.told", what=text).render(draft.language)
    return text


def _line(draft: Draft, hit: Recalled) -> str:
    """An entry in full; of a card or a memory, its summary and its file."""
    if hit.source == "mdbase":
        return _marked(draft, with_topic(hit.topic, hit.text), hit.store == "personal")
    return f"[{hit.source}] {hit.text[:MAX_LINE]} ({hit.told_path})"
