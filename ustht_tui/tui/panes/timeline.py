"""Drawing and describing the Agents pane's rows: conversations, the moments of a timeline, and the agents' setups."""

import os
import time
from collections.abc import Hashable
from datetime import date
from difflib import unified_diff
from itertools import groupby
from pathlib import Path
from typing import Any

from rich.console import RenderableType
from rich.text import Text

from ustht_tui.agents.registry import title_of
from ustht_tui.features.setup import health
from ustht_tui.features.watching.captured import Captured
from ustht_tui.features.watching.roster import Listed
from ustht_tui.features.watching.timeline import EARLIER, Folded, Moment, Noted, Remark, Said, Told, Wrote
from ustht_tui.messages import Message, say
from ustht_tui.review.change import Change
from ustht_tui.store.entry import Entry
from ustht_tui.text.times import short_when
from ustht_tui.tui import styled
from ustht_tui.tui.panes import changes, describe
from ustht_tui.tui.panes.base import Group
from ustht_tui.tui.panes.thoughts import day_titles
from ustht_tui.tui.panes.view import View

Row = Moment | health.Setup

_STATE_SIGNS = {"working": ("● ", "good"), "waiting": ("◐ ", "warning")}
_NO_TIME = "      "
_INDENT = 8  # the time and the sign
_REPLY_CHARACTERS = 400
_MESSAGE_CHARACTERS = 3000
_WRITING_SECONDS = 3  # by which an agent may log a call later than it wrote the file
_MAX_DIFF_LINES = 400


class Timeline:
    """Knows what each sentence became, and which edits wait, as of the last `groups`."""

    def __init__(self, view: View) -> None:
        assert view.agent_sync, "the store is loaded before any row is listed"
        self._view = view
        self._agents = view.agent_sync
        self._entries: dict[Said, Entry | None] = {}

    # Listing

    def groups(self, key: str) -> list[Group[Any]]:
        """A conversation's moments by day; none until they have been read."""
        sync = self._agents.conversations
        if not (sync.opened and sync.opened.key == key):
            return []
        captured = Captured(self._view.session.stores, self._agents.sources.heard)
        moments = [each for each in sync.moments if not isinstance(each, Wrote) or self._is_shown(each)]
        self._entries = {
            each: captured.entry_of(each.sentence.text, each.at) for each in moments if isinstance(each, Said)
        }
        days = [Group(day, list(members)) for day, members in groupby(moments, _day_of)]
        day_title = day_titles()
        only_today = {group.title for group in days} <= {"", date.today().isoformat()}
        return [Group("" if only_today or not day else day_title(day), members) for day, members in days]

    def _is_shown(self, wrote: Wrote) -> bool:
        """Whether the file is one that agents read as theirs, and the call can have changed it."""
        path = Path(wrote.write.path)
        in_store = any(store.holds(path) for store in self._view.session.stores)
        if not (in_store or self._view.change_sync.watches(path) or self.edit_of(wrote)):
            return False
        try:
            return path.stat().st_mtime > wrote.at - _WRITING_SECONDS
        except OSError:
            return self.edit_of(wrote) is not None

    def entry_of(self, said: Said) -> Entry | None:
        return self._entries.get(said)

    def edit_of(self, wrote: Wrote) -> Change | None:
        """The edit to that file which waits for review."""
        real = os.path.realpath(wrote.write.path)
        waiting = self._view.change_sync.changes
        return next((change for change in waiting if real in map(os.path.realpath, change.paths)), None)

    def setups(self) -> list[health.Setup]:
        """Those with an obstacle first, and then those of the agents that the person has."""
        return sorted(
            self._agents.setups,
            key=lambda setup: (not setup.is_cut_off, not health.is_on_this_machine(setup.agent)),
        )

    @property
    def needs_setting_up(self) -> bool:
        return bool(self._agents.to_set_up) or any(setup.is_cut_off for setup in self._agents.setups)

    def identity(self, row: Row) -> Hashable:
        if isinstance(row, health.Setup):
            return row.agent.name
        if isinstance(row, Said | Folded):  # so that the cursor goes to what an unfolding shows
            return (row.at, row.message, row.number)
        if isinstance(row, Told):
            return (row.telling.at, row.telling.text)
        return (row.at, self.words_of(row))

    # Conversations

    def name_of(self, listed: Listed) -> str:
        return listed.title or say("watch.untitled")

    def draw_conversation(self, listed: Listed, width: int) -> Text:
        """A sign for its state, its tool and its title; at the right its branch, and its state or its time."""
        sign = Text.assemble(_STATE_SIGNS.get(listed.state, ("○ ", "muted")))
        if listed.depth:
            left = Text.assemble(("  " * (listed.depth - 1) + "└ ", "muted"), sign)
        else:
            left = Text.assemble(sign, (f"{title_of(listed.tool)} ", "accent"))
        left.append_text(styled.line(self.name_of(listed), "" if listed.title else "muted"))
        right = styled.line(listed.place, "muted")
        right.truncate(max(8, width // 4), overflow="ellipsis")
        if listed.state:
            right.append(f" {say(f'watch.{listed.state}')}", "not dim" if listed.is_live else "muted")
        if not listed.is_live:
            right.append(f" {_day_or_time(listed.at)}", "muted")
        return styled.columns(left, right, width)

    def draw_setups(self, width: int) -> Text:
        """The row that opens the setups. It names the agents that are told nothing, or else those that have hooks."""
        setups = self._agents.setups
        cut_off = ", ".join(setup.agent.title for setup in setups if setup.is_cut_off)
        right = styled.line(", ".join(setup.agent.title for setup in setups if setup.hook_files), "muted")
        if cut_off:
            right = styled.line(say("reach.not_told", titles=cut_off), "warning")
        return styled.columns(Text.assemble(("+ ", "muted"), say("app.setups")), right, width)

    def describe_conversation(self, listed: Listed) -> list[RenderableType]:
        state = say(f"watch.{listed.state}") if listed.state else ""
        facts = styled.dotted(title_of(listed.tool), state, listed.place, short_when(listed.at))
        blocks: list[RenderableType] = [styled.text(self.name_of(listed), "bold"), styled.text(facts)]
        if listed.state == "quiet":
            blocks.append(styled.text(Message("watch.about_quiet"), "muted"))
        missed = sum(said.sentence.is_likely and not entry for said, entry in self._entries.items())
        if missed:
            blocks.append(styled.text(Message("watch.missed", count=missed), "accent"))
        blocks.append(styled.hints([(self._view.keymap.label("open"), Message("watch.to_timeline"))]))
        if not listed.heard:
            blocks.append(styled.text(Message("watch.unheard"), "muted"))
        if listed.log:
            blocks.append(styled.text(describe.place(self._view, listed.log), "muted"))
        return blocks

    # Rows below

    def words_of(self, row: Row) -> str:
        """What a row says, without its time and its sign."""
        if isinstance(row, health.Setup):
            return row.agent.title
        if isinstance(row, Said):
            return row.sentence.text
        if isinstance(row, Folded):
            return say("watch.folded", count=row.size)
        if isinstance(row, Wrote):
            path = Path(row.write.path)
            edit = self.edit_of(row)
            name = edit.name if edit and not edit.is_bulk else path.name
            return say("watch.wrote", name=name)
        if isinstance(row, Told):
            what: Message | str = Message("watch.entries", count=len(row.items))
            if len(row.items) == 1:
                what = row.items[0]
            return say("watch.told", why=", ".join(map(str, row.reasons)), what=what)
        if isinstance(row, Noted):
            return str(Message.from_json({"code": row.kind.code, "values": row.happening.values}))
        return str(row.message)

    def draw(self, row: Row, width: int, lines: int) -> Text:
        if isinstance(row, health.Setup):
            title = styled.line(row.agent.title, "" if row.hook_files else "muted")
            return styled.columns(title, styled.line(row.sentence, "muted"), width)
        clock = _NO_TIME
        if row.at and not (isinstance(row, Said | Folded) and row.number):
            clock = time.strftime("%H:%M ", time.localtime(row.at))
        sign, style, label = self._look_of(row)
        left = Text.assemble(
            (clock if row.at else "", "muted"), sign, " ", styled.line(self.words_of(row), style)
        )
        if not isinstance(row, Said | Remark):
            lines = 1
        return styled.columns(left, label, width, lines=lines, indent=_INDENT)

    def _look_of(self, row: Moment) -> tuple[Text, str, Text]:
        """A moment's sign, the style of its words, and its label."""
        if isinstance(row, Said):
            entry = self.entry_of(row)
            if entry:
                return Text("✓", "good"), "", styled.line(_whereabouts(entry), "good")
            if row.sentence.is_likely:
                return Text("◆", "accent"), "bold", styled.line(say("watch.likely"), "accent")
            return Text(" " if row.number else "❯", "muted"), "", Text()
        if isinstance(row, Told):
            return Text("→", "muted"), "muted", Text()
        if isinstance(row, Wrote):
            label = say("watch.to_review") if self.edit_of(row) else ""
            return Text("✎", "warning"), "", Text(label, "warning")
        if isinstance(row, Noted):
            return Text(row.kind.sign, row.kind.style), row.kind.style, Text()
        return Text("…", "muted"), "muted", Text()

    def describe(self, row: Row) -> list[RenderableType]:
        if isinstance(row, health.Setup):
            return _describe_setup(row)
        if isinstance(row, Said):
            return self._describe_said(row)
        if isinstance(row, Told):
            why = styled.text(", ".join(map(str, row.reasons)), "heading")
            return [why, *map(styled.text, row.lines)]
        if isinstance(row, Wrote):
            return self.diff_of(row)
        blocks: list[RenderableType] = [styled.text(self.words_of(row))]
        if row is EARLIER or isinstance(row, Folded):
            blocks.append(styled.hints([(self._view.keymap.label("open"), Message("watch.show"))]))
        if isinstance(row, Noted) and "id" in row.happening.values:
            blocks += self._describe_stop(row)
        return blocks

    def _describe_stop(self, noted: Noted) -> list[RenderableType]:
        """The rule whose guard it was, and for a call that was stopped, the key that lets it through."""
        id = str(noted.happening.values["id"]).partition("-")[0]
        filed = (entry for store in self._view.session.stores for entry in store.filed())
        guarded = (entry for entry in filed if entry.shape.guards)
        blocks: list[RenderableType] = [
            styled.text(entry.text, "bold") for entry in guarded if entry.id == id
        ]
        sync = self._agents.conversations
        stops = [each for each in sync.moments if isinstance(each, Noted) and "id" in each.happening.values]
        if noted.happening.kind == "stopped" and stops[-1:] == [noted]:
            blocks.append(styled.hints([(self._view.keymap.label("allow"), Message("offers.allow"))]))
        return blocks

    def _describe_said(self, said: Said) -> list[RenderableType]:
        """The sentence, what it became, and around it the agent's last words and the whole message."""
        blocks: list[RenderableType] = [styled.text(said.sentence.text, "bold")]
        entry = self.entry_of(said)
        if entry:
            blocks.append(styled.text(Message("watch.captured", where=_whereabouts(entry)), "good"))
        elif said.sentence.is_likely:
            blocks.append(styled.text(Message("watch.about_likely"), "accent"))
        if said.reply_before:
            reply = said.reply_before.strip()
            if len(reply) > _REPLY_CHARACTERS:
                reply = f"…{reply[-_REPLY_CHARACTERS:]}"
            blocks += [styled.heading(Message("watch.reply_before")), styled.text(reply, "muted")]
        if said.message.text.strip() != said.sentence.text:
            message = said.message.text[:_MESSAGE_CHARACTERS]
            blocks += [styled.heading(Message("watch.whole_message")), styled.text(message)]
        return blocks

    def diff_of(self, wrote: Wrote) -> list[RenderableType]:
        """The waiting edit's diff; once that is decided, what the call itself changed."""
        edit = self.edit_of(wrote)
        if edit:
            return changes.detail(self._view, edit)
        write = wrote.write
        old = (write.old or "").splitlines()[:_MAX_DIFF_LINES]
        new = (write.new or "").splitlines()[:_MAX_DIFF_LINES]
        # Leave out the diff's header, since the lines' numbers aren't known.
        lines = list(unified_diff(old, new, lineterm=""))[3:]
        place = styled.text(describe.place(self._view, Path(write.path)), "bold")
        return [place, styled.text(Message("watch.not_waiting"), "muted"), *styled.diff(lines)]


def _day_of(moment: Moment) -> str:
    return date.fromtimestamp(moment.at).isoformat() if moment.at else ""


def _day_or_time(at: float) -> str:
    is_today = date.fromtimestamp(at) == date.today()
    return time.strftime("%H:%M" if is_today else "%m-%d", time.localtime(at))


def _whereabouts(entry: Entry) -> str:
    """Where a thought is: in the inbox, in its dimension, or why it is not in force."""
    if entry.status == "pending":
        return say("app.inbox")
    if entry.status == "active":
        return str(entry.dimension)
    return say(f"thoughts.status_{entry.status}")


def _describe_setup(setup: health.Setup) -> list[RenderableType]:
    """What stands in its way, and the files that hold its hooks."""
    advice = [styled.text(obstacle.message, "warning") for obstacle in setup.obstacles]
    paths = dict.fromkeys([*(obstacle.path for obstacle in setup.obstacles), *setup.hook_files])
    files = [styled.text(path, "muted") for path in paths if path]
    return [*(advice or [styled.text(Message("watch.about_hooks"))]), *files]
