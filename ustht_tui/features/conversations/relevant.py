"""Telling an agent what is relevant to one prompt: rules for the files that it names, and the best matches."""

import os
from collections.abc import Sequence
from itertools import chain
from pathlib import Path

from ustht_tui.features.conversations.conversation import Conversation
from ustht_tui.features.conversations.draft import MAX_LINE, Draft, key_of, with_topic
from ustht_tui.features.recall.queries import InForce, Recalled

_MAX_MATCHES = 4
_NAMED = "named"  # in place of a source: the entry was told because a prompt named one of its files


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
    untold = [entry for entry in scoped if key_of(entry.id, _NAMED) not in conversation.knows]
    if not untold:
        return
    due = []
    for entry in _matching(untold, prompt, start, folder):
        if key_of(entry.id) in draft.told:
            conversation.knows[key_of(entry.id, _NAMED)] = ""
        else:
            due.append(entry)
    texts = [with_topic(entry.topic, entry.text) for entry in due]
    fitted = draft.add_list("shaping.for_named_files", texts, draft.room)
    for entry, text in zip(due[:fitted], texts, strict=False):
        draft.told[key_of(entry.id)] = text
        conversation.knows[key_of(entry.id, _NAMED)] = ""


def _matching(scoped: Sequence[InForce], prompt: str, start: Path, folder: Path) -> list[InForce]:
    """The entries whose globs match a file that the prompt names."""
    from ustht_tui.store import scope

    named = scope.paths_named(prompt, start, folder)
    globs = {entry: (entry.globs or "").split("\n") for entry in scoped}
    without_folder = {name for name in named if "/" not in name and not os.path.exists(folder / name)}
    if without_folder:
        named.update(scope.files_called(without_folder, chain.from_iterable(globs.values()), folder))
    return [entry for entry in scoped if any(scope.applies(globs[entry], path) for path in named)]


def tell_matches(draft: Draft, conversation: Conversation, hits: Sequence[Recalled]) -> None:
    """Tell the best hits that the agent doesn't know yet."""
    known = conversation.knows.keys() | draft.told.keys()
    fresh = [hit for hit in hits if key_of(hit.id, hit.source) not in known][:_MAX_MATCHES]
    fitted = draft.add_list("hooks.bearing", [_line(hit) for hit in fresh], draft.room)
    for hit in fresh[:fitted]:
        draft.told[key_of(hit.id, hit.source)] = with_topic(hit.topic, hit.text)


def _line(hit: Recalled) -> str:
    """An entry in full; of a card or a memory, its summary and its file."""
    if hit.source == "mdbase":
        return with_topic(hit.topic, hit.text)
    return f"[{hit.source}] {hit.text[:MAX_LINE]} ({hit.told_path})"
