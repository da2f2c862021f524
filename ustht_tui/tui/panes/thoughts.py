"""The three panes of the store: inbox, mdbase and ignored."""

import datetime
from collections.abc import Callable, Hashable, Iterable
from typing import Any

from rich.console import RenderableType
from rich.text import Text

from ustht_tui.commands.actions import Action
from ustht_tui.messages import Message, say
from ustht_tui.review.change import Change
from ustht_tui.store.entry import UNDATED, Entry
from ustht_tui.store.filtering import containing
from ustht_tui.store.format import stamps
from ustht_tui.store.format.raw import read_name
from ustht_tui.text.display import fold
from ustht_tui.text.secrets import is_withheld
from ustht_tui.tui import styled
from ustht_tui.tui.panes import changes, describe
from ustht_tui.tui.panes.base import Branch, Group, Pane
from ustht_tui.tui.panes.view import View, reveal_key
from ustht_tui.tui.sync.arrivals import identity

RELATION_SIGNS = {"duplicate": "=", "conflict": "≠", "alike": "≈"}


def day_titles() -> Callable[[str | None], str]:
    today = stamps.now().date()
    titles = dict.fromkeys((None, UNDATED), say("app.undated"))
    titles[today.isoformat()] = say("app.today")
    titles[(today - datetime.timedelta(1)).isoformat()] = say("app.yesterday")
    return lambda day: titles.get(day) or str(day)


class ThoughtPane(Pane[Any]):
    """Its rows are entries; the inbox also has the edits that wait."""

    def __init__(
        self, view: View, name: str, identity: Callable[[Any], Hashable] = identity, *, tree: bool = False
    ) -> None:
        super().__init__(view, name, identity, tree=tree)

    def matching(self, items: list[Any], term: str) -> list[Any]:
        return containing(items, term)

    def wording(self, entry: Entry) -> Text:
        style = "retired" if entry.is_retired else "muted" if entry.marks.state == "done" else ""
        return styled.line(entry.text, style, reveal=reveal_key(entry) in self.view.revealed)

    def sign(self, entry: Entry) -> Text:
        if is_withheld(entry.all_text):
            return Text("!", "error")
        return Text("!", "warning") if entry.marks.warning else Text(" ")

    def describe(self) -> list[RenderableType]:
        entry = self.rows.current
        return describe.entry(self.view, entry) if entry else describe.welcome(self.view)

    def parts(self) -> list[tuple[str, list[Entry]]]:
        return [
            (name, entries)
            for (place, name), entries in self.view.store_sync.activity.seen.items()
            if place == self.kind
        ]

    def summary(self) -> str:
        if not self.view.session.store.exists:
            return ""
        return f"{sum(len(entries) for _, entries in self.parts()):,}" if self.view.store_sync.loaded else "…"

    def advice(self) -> Message:
        label = self.view.keymap.label
        if not self.view.session.store.exists:
            return Message("app.no_store", key=label("new"))
        if not self.view.store_sync.loaded:
            return Message("app.loading")
        return Message(
            f"app.{self.kind}_empty", new=label("new"), approve=label("approve"), ignore=label("ignore")
        )


class InboxPane(ThoughtPane):
    def __init__(self, view: View) -> None:
        super().__init__(view, "inbox", lambda item: item.id if isinstance(item, Change) else identity(item))

    @property
    def is_on_change(self) -> bool:
        return isinstance(self.rows.current, Change)

    @property
    def targets_a_change(self) -> bool:
        """Whether the cursor or a mark is on one."""
        return self.is_on_change or not self.rows.marked.isdisjoint(self.view.change_sync.changes)

    def groups(self) -> Iterable[Group[Any]]:
        sync = self.view.change_sync
        yield Group(say("reviewed.lost_title"), sync.lost)
        yield Group(say("reviewed.title"), sync.in_store)
        yield Group(say("changes.title"), sync.edits)
        day_title = day_titles()
        yield from (Group(day_title(day), entries) for day, entries in self.parts() if entries)

    def matching(self, items: list[Any], term: str) -> list[Any]:
        if items and isinstance(items[0], Change):
            return [item for item in items if term in fold(f"{item.place}\n{item.added}\n{item.body}")]
        return super().matching(items, term)

    def summary(self) -> str:
        count = len(self.view.change_sync.changes)
        return " · ".join(
            filter(None, (super().summary(), say("changes.count", count=count) if count else ""))
        )

    def hint_for(self, action: Action) -> Message | None:
        if not self.is_on_change:
            return action.short_label
        if action.id in (*changes.FOR_THOUGHTS, "sortin"):
            return None
        labels = changes.LOST_LABELS if self.rows.current in self.view.change_sync.lost else changes.LABELS
        return labels.get(action.id, action.short_label)

    def describe(self) -> list[RenderableType]:
        shown = self.rows.current
        return changes.detail(self.view, shown) if isinstance(shown, Change) else super().describe()

    def draw(self, item: Entry | Change, width: int) -> Text:
        if isinstance(item, Change):
            return changes.row(item, width)
        sync = self.view.store_sync
        route = self.view.session.store.router.route(item) if sync.loaded else None
        dimension = f"{route.dimension}{'?' * route.guessed}" if route else item.dimension or "…"
        new = Text("● ", "good") if identity(item) in sync.arrivals.unseen else Text()
        left = Text.assemble((f"{item.time or '     '} ", "muted"), new, self.wording(item))
        style = "muted" if route and route.guessed else "accent"
        return styled.columns(left, Text.assemble(styled.line(dimension, style), " ", self.sign(item)), width)

    def sign(self, entry: Entry) -> Text:
        sign = super().sign(entry)
        relation = (
            neighbours.signs.get(entry.text) if (neighbours := self.view.store_sync.neighbours) else None
        )
        return Text(RELATION_SIGNS[relation], "warning") if relation and sign.plain == " " else sign


class IgnoredPane(ThoughtPane):
    def __init__(self, view: View) -> None:
        super().__init__(view, "ignored")

    def groups(self) -> Iterable[Group[Entry]]:
        day_title = day_titles()
        return (Group(day_title(read_name(name).day), entries) for name, entries in reversed(self.parts()))

    def draw(self, item: Entry, width: int) -> Text:
        left = Text.assemble((f"{item.time or '     '} ", "muted"), self.wording(item))
        return styled.columns(left, self.sign(item), width)


class MdbasePane(ThoughtPane):
    def __init__(self, view: View) -> None:
        super().__init__(view, "mdbase", tree=True)

    def list_branches(self) -> list[Branch]:
        if not self.view.store_sync.loaded:
            return []
        files, branches = self.view.session.store.dimension_files(), []
        paths = {tuple(file.dimension.split("/")) for file in files}
        for path in sorted({whole[:depth] for whole in paths for depth in range(1, len(whole) + 1)}):
            name = "/".join(path)
            size = sum(len(file.entries) for file in files if _is_under(file.dimension, name))
            retired = any(file.deprecated for file in files if file.dimension == name)
            label = "  " * (len(path) - 1) + path[-1] + "/" * (path not in paths)
            branches.append(Branch(name, label, size, "~" * retired, retired))
        return (
            [Branch("", say("app.all"), sum(len(file.entries) for file in files)), *branches] if files else []
        )

    def groups(self) -> Iterable[Group[Entry]]:
        day_title = day_titles()
        for file in self.view.session.store.dimension_files() if self.view.store_sync.loaded else ():
            if not _is_under(file.dimension, self.branch):
                continue
            if file.dimension != self.branch:
                yield Group(file.dimension, file.entries)
                continue
            for section in file.sections:
                date, state = section.context.date, section.entries and section.entries[0].marks.state
                titles = (
                    state and say(f"thoughts.state_{state}"),
                    day_title(date) if date else section.heading.title,
                )
                yield Group(" · ".join(dict.fromkeys(title for title in titles if title)), section.entries)

    def draw(self, item: Entry, width: int) -> Text:
        state = {"pending": "○ ", "doing": "◐ ", "done": "● "}.get(item.marks.state or "", "")
        status = "" if item.status == "active" else say(f"thoughts.status_{item.status}")
        status = say("shaping.expired_label") if item.is_expired else status or "@" * item.shape.is_scoped
        right = Text.assemble((status, "muted"), self.sign(item))
        sync = self.view.change_sync
        if item in sync.unreviewed:
            right = Text.assemble((f"{say('reviewed.label')} ", "warning"), right)
        elif sync.pulled and item.id in sync.pulled:
            right = Text.assemble(("↓", "good"), right)
        return styled.columns(Text.assemble((state, "accent"), self.wording(item)), right, width)

    def describe(self) -> list[RenderableType]:
        if self.branch and (self.on_tree or not self.rows.current):
            return describe.dimension(self.view, self.branch)
        return super().describe()


def _is_under(dimension: str, branch: str) -> bool:
    return not branch or f"{dimension}/".startswith(f"{branch}/")
