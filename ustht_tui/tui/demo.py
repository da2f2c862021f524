"""A throwaway project with two simulated agents. Its home folder is thrown away with it."""

import os
import random
import re
import tempfile
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta
from pathlib import Path

from ustht_tui.agents.claude.projects import slug_of
from ustht_tui.agents.registry import HOME_VARIABLES
from ustht_tui.config.places import data_folder, template
from ustht_tui.config.themes import theme_files, user_themes
from ustht_tui.features.setup.install import plan_setup
from ustht_tui.features.setup.notes import Notes
from ustht_tui.features.setup.place import Place
from ustht_tui.files import disk
from ustht_tui.files.document import read_document
from ustht_tui.files.history import UNLISTED
from ustht_tui.files.plan import Plan
from ustht_tui.messages import Message
from ustht_tui.session.file_changes import change_files
from ustht_tui.session.session import Session
from ustht_tui.session.store_changes import change_store, init_store
from ustht_tui.store.edit.index import update_index
from ustht_tui.store.format import stamps
from ustht_tui.store.store import Store
from ustht_tui.tui import demo_agents

_FILE_START = re.compile(r"^=== (.+)\n", re.MULTILINE)


@contextmanager
def demo_session(real: Session) -> Iterator[Session]:
    """A session on a new demo project, with its agents running. Only theme, language and keys carry over."""
    theme = theme_files().get(real.settings.theme)
    with (
        tempfile.TemporaryDirectory(prefix="ustht-demo-") as folder,
        _home_at(Path(folder).resolve()) as home,
    ):
        if theme:
            disk.write_state(user_themes() / theme.name, read_document(theme).data)
        session = build(home / "heron", readonly=real.readonly)
        for key, origin in real.settings.origins.items():
            if key in ("theme", "language") or key.startswith("keys."):
                session.settings.values[key] = real.settings.values[key]
                session.settings.origins[key] = origin
        _install_hooks(session.project)
        stop = threading.Event()
        agent = threading.Thread(target=demo_agents.act, args=(session.project, stop), daemon=True)
        agent.start()
        try:
            yield session
        finally:
            stop.set()
            agent.join()


@contextmanager
def _home_at(home: Path) -> Iterator[Path]:
    """Point the environment's home and XDG folders at `home` for a while."""
    saved = dict(os.environ)
    for name in HOME_VARIABLES:
        os.environ.pop(name, None)
    os.environ.update(
        HOME=str(home),
        USERPROFILE=str(home),
        XDG_CONFIG_HOME=str(home / ".config"),
        XDG_STATE_HOME=str(home / ".local/state"),
        XDG_DATA_HOME=str(home / ".local/share"),
    )
    try:
        yield home
    finally:
        os.environ.clear()
        os.environ.update(saved)


def build(project: Path, *, readonly: bool = False) -> Session:
    """Lay the demo's files out in a new project and in the current home folder."""
    disk.make_folders(project / ".ustht")
    session = Session(project)
    init_store(session, "en")
    places = {
        "home": Path.home(),
        "project": project,
        "data": data_folder(),
        "memory": Path.home() / ".claude/projects" / slug_of(project) / "memory",
    }
    for name, text in _demo_files():
        place, _, inner = name.partition("/")
        path = places[place] / inner
        data = text.encode()
        if "/details/" in name:  # a dimension keeps the heading that `init` gave it
            data = read_document(path).data + data
        disk.write_state(path, data)
    change_store(session, _index, stack=UNLISTED)
    session.store.journal.history.clear()
    return Session(project, readonly=readonly)


def _demo_files() -> Iterator[tuple[str, str]]:
    """The name and text of each file in the templates, where each follows a line `=== PLACE/PATH`."""
    templates = _with_dates(template("demo/store.txt") + template("demo/library.txt"))
    _, *parts = _FILE_START.split(templates)
    return zip(parts[::2], parts[1::2], strict=True)


def _install_hooks(project: Path) -> None:
    plan = Plan(Message("files.some_change"))
    session = Session(project)
    for agent in demo_agents.AGENTS:
        place = Place(agent, project)
        plan_setup(plan, place, Notes(place), session.settings, hooks_in=place.hook_names[0], server=False)
    change_files(session, lambda: plan, stack=UNLISTED)


def _index(store: Store) -> Plan:
    """Plan to bring mdbase's index up to date."""
    plan = Plan(Message("files.some_change"))
    update_index(store, plan)
    return plan


def _with_dates(text: str) -> str:
    """Fill in `<day-3>` (three days ago), `<time-40>` (forty minutes ago, but today) and `<key>` (a fake secret)."""
    now = stamps.now()
    midnight = now.replace(hour=0, minute=0)

    def days_ago(match: re.Match[str]) -> str:
        return f"{now - timedelta(days=int(match[1])):%Y-%m-%d}"

    def minutes_ago(match: re.Match[str]) -> str:
        return f"{max(midnight, now - timedelta(minutes=int(match[1]))):%H:%M}"

    text = re.sub(r"<day-(\d+)>", days_ago, text)
    text = re.sub(r"<time-(\d+)>", minutes_ago, text)
    return text.replace("<key>", f"sk-{random.Random(0).randbytes(20).hex()}")
