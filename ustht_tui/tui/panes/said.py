"""How a thought's conversation is shown: the end of the agent's turn, and the message that answered it."""

from __future__ import annotations

from typing import TYPE_CHECKING

from rich.text import Text

from ustht_tui.agents.registry import title_of
from ustht_tui.messages import Message, say
from ustht_tui.store.entry import Entry
from ustht_tui.text.times import short_when
from ustht_tui.tui import styled
from ustht_tui.tui.panes.view import View

if TYPE_CHECKING:
    from ustht_tui.features.conversations.source import Source

_REPLY_CHARACTERS = 320
_PATIENCE_SECONDS = 0.3
_AROUND_THOUGHT = 200  # characters of the message, on each side


def of_entry(view: View, shown: Entry) -> list[Text]:
    """The conversation, once it has been read; until then, or without it, which agent's hook captured the thought."""
    if view.agent_sync is None:
        return []
    sources = view.agent_sync.sources
    source = sources.of(shown)
    heard = sources.heard_of(shown) or source
    if not heard:
        return []
    fact = Message("watch.heard", title=title_of(heard.tool), when=short_when(heard.at))
    blocks = [styled.text(fact, "muted")]
    if source:
        blocks += _exchange(source, shown.original_text)
    elif sources.is_lost(shown):
        blocks.append(styled.text(Message("transcript.not_found"), "muted"))
    return blocks


def for_dialog(view: View, shown: Entry) -> list[Text]:
    """The conversation, or nothing if it can't be read in a moment."""
    source = view.agent_sync and view.agent_sync.sources.look_now(shown, _PATIENCE_SECONDS)
    if not source:
        return []
    return _exchange(source, shown.original_text)


def _exchange(source: Source, thought: str) -> list[Text]:
    """The end of the agent's turn, and the part of the message around the thought, which is in bold."""
    blocks = []
    if source.before:
        reply = _cut(_one_line(source.before), -_REPLY_CHARACTERS, None)
        blocks.append(
            Text.assemble(styled.text(f"{title_of(source.tool)}: ", "accent"), styled.text(reply, "muted"))
        )
    message = _one_line(source.message)
    words = _one_line(thought)
    place = max(0, message.find(words))
    said = styled.text(_cut(message, max(0, place - _AROUND_THOUGHT), place + len(words) + _AROUND_THOUGHT))
    said.highlight_words([words], "bold")
    blocks.append(Text.assemble(styled.text(f"{say('transcript.you')}: ", "accent"), said))
    return blocks


def leaning(view: View, shown: Entry) -> list[Text]:
    """Of a pending thought that leans on its conversation, the word by which it does, and the key to reword it."""
    if view.agent_sync is None:  # not before the first paint
        return []
    word = word_to_reword(shown)
    if not word:
        return []
    warning = styled.text(f"{say('transcript.leans', word=word)} ", "warning")
    return [Text.assemble(warning, styled.hint(view.keymap.label("restate"), Message("transcript.reword")))]


def word_to_reword(entry: Entry) -> str:
    """The word by which a pending thought leans on its conversation, unless the person has restated it already."""
    from ustht_tui.text.leaning import leaning_word

    if entry.status != "pending" or entry.shape.original or entry.marks.source:
        return ""
    return leaning_word(entry.text)


def _one_line(text: str) -> str:
    return " ".join(text.split())


def _cut(text: str, start: int, stop: int | None) -> str:
    """A slice, with an ellipsis wherever something was left out."""
    start, stop, _ = slice(start, stop).indices(len(text))
    part = text[start:stop]
    if start > 0:
        part = f"…{part}"
    if stop < len(text):
        part = f"{part}…"
    return part
