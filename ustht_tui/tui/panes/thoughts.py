"""The three panes of the store: inbox (undecided thoughts), mdbase (filed ones) and ignored.

The inbox also lists each `Change`: someone else's edit that waits for the person to keep or revert it, or a lost
verdict, which is a decision that git took out of the store. A dimension is one topic's file in mdbase.
"""

import datetime
import os
from collections.abc import Callable, Hashable, Iterable
from functools import cached_property
from pathlib import Path
from typing import Any, ClassVar

from rich.console import RenderableType
from rich.text import Text

from ustht_tui.commands.actions import Action
from ustht_tui.messages import Message, say
from ustht_tui.review.change import Change
from ustht_tui.store.entry import UNDATED, Entry
from ustht_tui.store.filtering import containing
from ustht_tui.store.format import stamps
from ustht_tui.store.format.dimension import DimensionFile, Section
from ustht_tui.store.format.raw import read_name
from ustht_tui.store.store import Store
from ustht_tui.text.display import fold
from ustht_tui.text.secrets import is_withheld
from ustht_tui.tui import styled
from ustht_tui.tui.panes import changes, describe
from ustht_tui.tui.panes.base import Branch, Feed, Group, Pane
from ustht_tui.tui.panes.view import reveal_key
from ustht_tui.tui.sync.arrivals import identity

RELATION_SIGNS = {"duplicate": "=", "conflict": "≠", "alike": "≈"}
_BACKLOG_SIGNS = {"pending": "○ ", "doing": "◐ ", "done": "● "}
_PERSONAL = "~personal"  # the top of its branches in the tree: no dimension's name, and after them all
_NO_TIME = "     "  # as wide as a time
_TIME_WIDTH = len(_NO_TIME) + 1


def day_titles() -> Callable[[str | None], str]:
    """A function that gives a date's heading: "Today", "Yesterday", "Undated" or the date itself."""
    today = stamps.now().date()
    titles = dict.fromkeys((None, UNDATED), say("app.undated"))
    titles[today.isoformat()] = say("app.today")
    titles[(today - datetime.timedelta(1)).isoformat()] = say("app.yesterday")
    return lambda day: titles.get(day) or str(day)


class ThoughtPane(Pane[Any]):
    """A pane whose rows are the store's entries. The inbox also lists the edits that wait."""

    feeds: ClassVar[tuple[Feed, ...]] = (Feed.STORE,)
    wraps = True

    def identity(self, item: Any) -> Hashable:
        """What keeps the cursor on a row across reloads: an edit's id, or an entry's date, time and text.

        The project's folder is no part of it, since the first approval moves the store.
        """
        if isinstance(item, Change):
            return item.id
        return (item.date, item.time, item.text, item.store_folder == self._personal_folder)

    @cached_property
    def _personal_folder(self) -> str:
        return f"{self.view.session.personal.root}{os.sep}"

    def name_of(self, item: Entry | Change) -> str:
        return item.name if isinstance(item, Change) else item.text

    def matching(self, items: list[Any], term: str) -> list[Any]:
        """The entries that contain one word of the filter."""
        return containing(items, term)

    def wording(self, entry: Entry) -> Text:
        """The entry's text on one line, struck out if retired and dim if done."""
        style = ""
        if entry.is_retired:
            style = "retired"
        elif entry.marks.state == "done":
            style = "muted"
        return styled.line(entry.text, style, reveal=reveal_key(entry) in self.view.revealed)

    def sign(self, entry: Entry) -> Text:
        """The last column of its row: `!` for a likely secret, invisible text or a warning; `■` for a guard."""
        if is_withheld(entry.all_text):
            return Text("!", "error")
        if entry.marks.warning:
            return Text("!", "warning")
        if entry.shape.guards and entry.is_current:
            return Text("■", "accent")
        return Text(" ")

    def describe(self) -> list[RenderableType]:
        """The detail of the entry under the cursor, or the welcome text if there is none."""
        if self.rows.current:
            return describe.entry(self.view, self.rows.current)
        return describe.welcome(self.view)

    def parts(self) -> list[tuple[str, list[Entry]]]:
        """The entries that have been read for this pane, by day in the inbox, and else by file."""
        seen = self.view.store_sync.activity.seen
        return [(name, entries) for (place, name, _), entries in seen.items() if place == self.kind]

    def is_personal(self, entry: Entry) -> bool:
        """Whether to mark it as personal. Where all entries are, none is marked."""
        session = self.view.session
        return not session.store.is_personal and session.personal.holds(entry.path)

    def personal_mark(self, entry: Entry) -> Text:
        if self.is_personal(entry):
            return Text(f"{say('personal.label')} ", "good")
        return Text()

    def summary(self) -> str:
        """The number of entries, for the title; `…` while the store is loading."""
        if not self.view.session.store.exists:
            return ""
        if not self.view.store_sync.loaded:
            return "…"
        count = sum(len(entries) for _, entries in self.parts())
        return f"{count:,}"

    def advice(self) -> Message:
        """What the empty list says: there is no store, it is loading, or which keys fill this pane."""
        label = self.view.keymap.label
        if not self.view.session.store.exists:
            return Message("app.no_store", key=label("new"))
        if not self.view.store_sync.loaded:
            return Message("app.loading")
        if self.view.session.store.stands_in:
            return Message("waiting.hidden")
        return Message(
            f"app.{self.kind}_empty", new=label("new"), approve=label("approve"), ignore=label("ignore")
        )


class InboxPane(ThoughtPane):
    """What waits for a verdict: lost verdicts, edits to mdbase and the library, and pending thoughts by day."""

    feeds = (Feed.STORE, Feed.CHANGES)

    @property
    def is_on_change(self) -> bool:
        """Whether the cursor is on a waiting edit."""
        return isinstance(self.rows.current, Change)

    @property
    def targets_a_change(self) -> bool:
        """Whether the cursor or a mark is on a waiting edit."""
        return self.is_on_change or not self.rows.marked.isdisjoint(self.view.change_sync.changes)

    @property
    def wants_tall_detail(self) -> bool:
        return self.is_on_change

    def branch_of(self, target: object) -> str | None:
        """An empty string for a pending thought, which this pane lists without a tree; None for anything else."""
        if isinstance(target, Entry) and target.status == "pending":
            return ""
        return None

    def groups(self) -> Iterable[Group[Any]]:
        """Lost verdicts, edits to mdbase, edits to the library, and then each day's pending thoughts."""
        sync = self.view.change_sync
        yield Group(say("reviewed.lost_title"), sync.lost)
        yield Group(say("reviewed.title"), sync.in_store)
        yield Group(say("changes.title"), sync.edits)
        day_title = day_titles()
        for day, entries in self.parts():
            if entries and self.is_personal(entries[0]):
                yield Group(styled.dotted(say("personal.label"), day_title(day)), entries)
            elif entries:
                yield Group(day_title(day), entries)

    def matching(self, items: list[Any], term: str) -> list[Any]:
        """Those of a group's rows that contain the word. An edit is searched by its place and its text."""
        if items and isinstance(items[0], Change):
            return [item for item in items if term in fold(f"{item.place}\n{item.added}\n{item.body}")]
        return super().matching(items, term)

    def summary(self) -> str:
        """The number of pending thoughts, and of edits if there are any."""
        count = len(self.view.change_sync.changes)
        if not count:
            return super().summary()
        return styled.dotted(super().summary(), say("changes.count", count=count))

    def hint_for(self, action: Action) -> Message | None:
        """An action's label in the footer. On an edit, verdicts are renamed and actions for thoughts are hidden."""
        if not self.is_on_change:
            return action.short_label
        if action.id in changes.FOR_THOUGHTS or action.id == "sortin":
            return None
        if self.rows.current in self.view.change_sync.lost:
            return changes.LOST_LABELS.get(action.id, action.short_label)
        return changes.LABELS.get(action.id, action.short_label)

    def label_for(self, action: Action) -> Message | None:
        """An action's label in the help. On an edit it follows the footer."""
        hint = self.hint_for(action)
        if hint == action.short_label:
            return action.label
        return hint

    def describe(self) -> list[RenderableType]:
        if isinstance(self.rows.current, Change):
            return changes.detail(self.view, self.rows.current)
        return super().describe()

    def draw(self, item: Entry | Change, width: int) -> Text:
        """An edit's row, or a thought's: time, a dot if it is new, text, dimension and sign."""
        if isinstance(item, Change):
            return changes.row(item, width, min(2, self.rows.max_lines))
        left = _time_column(item)
        if identity(item) in self.view.store_sync.arrivals.unseen:
            left.append("● ", "good")
        left.append_text(self.wording(item))
        right = Text.assemble(self.personal_mark(item), self._destination(item), " ", self.sign(item))
        return styled.columns(left, right, width, lines=self.rows.max_lines, indent=_TIME_WIDTH)

    def _destination(self, entry: Entry) -> Text:
        """The dimension that approving would file it in, with `?` if that is a guess."""
        if not self.view.store_sync.loaded:
            return styled.line(entry.dimension or "…", "accent")
        route = self.view.session.store_of(entry.path).router.route(entry)
        if route.guessed:
            return styled.line(f"{route.dimension}?", "muted")
        return styled.line(route.dimension, "accent")

    def sign(self, entry: Entry) -> Text:
        """A warning's sign, or else that of the entry's closest relation to another."""
        sign = super().sign(entry)
        neighbours = self.view.store_sync.neighbours
        if sign.plain == " " and neighbours and entry.text in neighbours.signs:
            return Text(RELATION_SIGNS[neighbours.signs[entry.text]], "warning")
        return sign


class IgnoredPane(ThoughtPane):
    """Ignored thoughts, the latest day first."""

    def branch_of(self, target: object) -> str | None:
        """An empty string for an entry that is neither pending nor filed; None for anything else."""
        if isinstance(target, Entry) and target.status != "pending" and not target.in_mdbase:
            return ""
        return None

    def groups(self) -> Iterable[Group[Entry]]:
        day_title = day_titles()
        for name, entries in reversed(self.parts()):
            yield Group(day_title(read_name(name).day), entries)

    def draw(self, item: Entry, width: int) -> Text:
        left = _time_column(item).append_text(self.wording(item))
        right = self.personal_mark(item) + self.sign(item)
        return styled.columns(left, right, width, lines=self.rows.max_lines, indent=_TIME_WIDTH)


class MdbasePane(ThoughtPane):
    """Filed entries, with a tree of their dimensions."""

    has_tree = True

    def branch_of(self, target: object) -> str | None:
        """The dimension of a filed entry; None for anything else."""
        if isinstance(target, Entry) and target.in_mdbase:
            return self.branch_for(target.path, target.dimension or "")
        return None

    def branch_for(self, path: Path, dimension: str) -> str:
        """The tree's name for the dimension with this file."""
        return self._prefix(self.view.session.store_of(path)) + dimension

    def _prefix(self, store: Store) -> str:
        return "" if store is self.view.session.store else f"{_PERSONAL}/"

    @property
    def open_dimension(self) -> tuple[Store, str]:
        """The store of the tree's open branch, and the dimension's name there. It is empty for a whole store."""
        session = self.view.session
        top, _, below = self.branch.partition("/")
        if top == _PERSONAL:
            return session.personal, below
        return session.store, self.branch

    def _files(self) -> list[tuple[str, DimensionFile]]:
        """Each dimension file with its name in the tree. Of the personal store's, only those with entries."""
        session = self.view.session
        files = [(file.dimension, file) for file in session.store.dimension_files()]
        for store in session.stores[1:]:
            in_use = (file for file in store.dimension_files() if file.entries)
            files += [(self._prefix(store) + file.dimension, file) for file in in_use]
        return files

    def list_branches(self) -> list[Branch]:
        """The row for all entries, then each dimension and each folder of dimensions, indented by depth."""
        if not self.view.store_sync.loaded:
            return []
        files = self._files()
        if not files:
            return []
        file_paths = {tuple(name.split("/")) for name, _ in files}
        folder_paths = {path[:depth] for path in file_paths for depth in range(1, len(path))}
        branches = [Branch("", say("app.all"), sum(len(file.entries) for _, file in files))]
        for path in sorted(file_paths | folder_paths):
            name = "/".join(path)
            label = "  " * (len(path) - 1) + _title(path[-1])
            if path not in file_paths:
                label += "/"
            size = sum(len(file.entries) for other, file in files if _is_under(other, name))
            if any(file.deprecated for other, file in files if other == name):
                branches.append(Branch(name, label, size, sign="~", retired=True))
            else:
                branches.append(Branch(name, label, size))
        return branches

    def groups(self) -> Iterable[Group[Entry]]:
        """The open dimension by section, and each dimension below it as one group."""
        if not self.view.store_sync.loaded:
            return
        day_title = day_titles()
        for name, file in self._files():
            if name == self.branch:
                for section in file.sections:
                    yield Group(_section_title(section, day_title), section.entries)
            elif _is_under(name, self.branch):
                yield Group(_title(name), file.entries)

    def draw(self, item: Entry, width: int) -> Text:
        """An entry's row: state and text, then whether it is unreviewed, pulled (`↓`) or on demand, status and sign."""
        backlog_sign = _BACKLOG_SIGNS.get(item.marks.state or "", "")
        left = Text.assemble((backlog_sign, "accent"), self.wording(item))
        right = self.personal_mark(item)
        sync = self.view.change_sync
        if item in sync.unreviewed:
            right.append(f"{say('reviewed.label')} ", "warning")
        elif sync.pulled and item.id in sync.pulled:
            right.append("↓", "good")
        left_out = self.view.delivery_sync.left_out
        if left_out and item.in_force and item.id in left_out:
            right.append(f"{say('why.on_demand')} ", "warning")
        right.append(_status_label(item), "muted")
        right.append_text(self.sign(item))
        return styled.columns(left, right, width, lines=self.rows.max_lines, indent=2)

    def describe(self) -> list[RenderableType]:
        """The detail of the cursor's entry; of the open dimension if the cursor is in the tree or on nothing."""
        if self.branch and (self.on_tree or not self.rows.current):
            return describe.dimension(self.view, *self.open_dimension)
        return super().describe()


def _title(branch: str) -> str:
    """A branch's name as it is shown."""
    return branch.replace(_PERSONAL, say("personal.label"), 1)


def _time_column(entry: Entry) -> Text:
    return Text.assemble((f"{entry.time or _NO_TIME} ", "muted"))


def _section_title(section: Section, day_title: Callable[[str | None], str]) -> str:
    """The section's date or heading, after its backlog state if it has one."""
    date = section.context.date
    title = day_title(date) if date else section.heading.title
    state = section.entries[0].marks.state if section.entries else None
    if not state:
        return title
    state_title = say(f"thoughts.state_{state}")
    if state_title == title:
        return title
    return styled.dotted(state_title, title)


def _status_label(entry: Entry) -> str:
    """The label of a filed entry that is expired, no longer active, pinned (`^`) or limited in scope (`@`)."""
    if entry.is_expired:
        return say("shaping.expired_label")
    if entry.status != "active":
        return say(f"thoughts.status_{entry.status}")
    label = ""
    if entry.shape.pinned:
        label += "^"
    if entry.shape.is_scoped:
        label += "@"
    return label


def _is_under(dimension: str, branch: str) -> bool:
    """Whether the dimension is this branch or lies below it. All lie below the unnamed branch."""
    return not branch or f"{dimension}/".startswith(f"{branch}/")
