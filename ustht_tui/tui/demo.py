"""A throwaway project with a simulated agent. Its home folder is thrown away with it."""

import json
import os
import random
import re
import tempfile
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta
from itertools import cycle
from pathlib import Path

from ustht_tui.agents.claude import CLAUDE
from ustht_tui.agents.claude.projects import slug_of
from ustht_tui.agents.registry import HOME_VARIABLES
from ustht_tui.config.places import data_folder, template
from ustht_tui.config.themes import theme_files, user_themes
from ustht_tui.features.setup.install import plan_settings
from ustht_tui.files import disk
from ustht_tui.files.document import read_document
from ustht_tui.files.history import UNLISTED
from ustht_tui.files.plan import Plan
from ustht_tui.hook.answer import answer
from ustht_tui.messages import Message
from ustht_tui.session.file_changes import change_files
from ustht_tui.session.session import Session
from ustht_tui.session.store_changes import change_store, init_store
from ustht_tui.store.edit.index import update_index
from ustht_tui.store.format import stamps
from ustht_tui.store.store import Store
from ustht_tui.text.decisions import decisions_in

AGENT_SECONDS = 6.0
_FILE_START = re.compile(r"^=== (.+)\n", re.MULTILINE)


@contextmanager
def demo_session(real: Session) -> Iterator[Session]:
    """Only the person's theme, language and keys carry over."""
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
                session.settings.values[key], session.settings.origins[key] = (
                    real.settings.values[key],
                    origin,
                )
        _install_hooks(session.project)
        stop = threading.Event()
        agent = threading.Thread(target=_act_as_agent, args=(session.project, stop), daemon=True)
        agent.start()
        try:
            yield session
        finally:
            stop.set()
            agent.join()


@contextmanager
def _home_at(home: Path) -> Iterator[Path]:
    saved = dict(os.environ)
    for name in HOME_VARIABLES:
        os.environ.pop(name, None)
    folders = {
        "XDG_CONFIG_HOME": ".config",
        "XDG_STATE_HOME": ".local/state",
        "XDG_DATA_HOME": ".local/share",
    }
    os.environ.update(
        {name: str(home / inner) for name, inner in {**folders, "HOME": "", "USERPROFILE": ""}.items()}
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
    parts = _FILE_START.split(_with_dates(template("demo/store.txt") + template("demo/library.txt")))
    for name, text in zip(parts[1::2], parts[2::2], strict=True):
        place, _, inner = name.partition("/")
        path = places[place] / inner
        earlier = read_document(path).data if "/details/" in name else b""
        disk.write_state(path, earlier + text.encode())
    change_store(session, _index, stack=UNLISTED)
    session.store.journal.history.clear()
    return Session(project, readonly=readonly)


def _install_hooks(project: Path) -> None:
    plan = Plan(Message("files.some_change"))
    plan_settings(plan, project, CLAUDE, hooks_in=CLAUDE.hooks.files[0], server=False)
    change_files(Session(project), lambda: plan, stack=UNLISTED)


def _index(store: Store) -> Plan:
    plan = Plan(Message("files.some_change"))
    update_index(store, plan)
    return plan


def _with_dates(text: str) -> str:
    """`<day-3>` is three days ago, `<time-40>` forty minutes ago, and `<key>` looks like a secret."""
    now = stamps.now()
    midnight = now.replace(hour=0, minute=0)
    text = re.sub(r"<day-(\d+)>", lambda match: f"{now - timedelta(int(match[1])):%Y-%m-%d}", text)
    text = re.sub(
        r"<time-(\d+)>", lambda m: f"{max(midnight, now - timedelta(minutes=int(m[1]))):%H:%M}", text
    )
    return text.replace("<key>", f"sk-{random.Random(0).randbytes(20).hex()}")


def _act_as_agent(project: Path, stop: threading.Event) -> None:
    """Calls the real hooks with what its user types. What they don't capture it records itself, as the skill does."""
    store = Store(project)

    def call_hook(name: str, **fields: str) -> None:
        event = {"hook_event_name": name, "session_id": "demo", "cwd": str(project), **fields}
        answer([CLAUDE.name], json.dumps(event).encode, str(project))

    call_hook(CLAUDE.hooks.start_event)
    for thought in cycle(template("demo/agent.txt").splitlines()):
        if stop.wait(AGENT_SECONDS):
            return
        call_hook(CLAUDE.hooks.prompt_event, prompt=(prompt := thought.partition(" | ")[0]))
        store.refresh()
        if store.exists and store.define.skill and store.define.instant and not decisions_in(prompt):
            names = (
                f"raw/{stamps.today()}{f'-{number}' if number > 1 else ''}.md" for number in range(1, 10**4)
            )
            name = next(name for name in names if name not in store.files or not store.is_processed(name))
            with (store.root / name).open("a", encoding="utf-8") as file:
                file.write(f"- [{stamps.clock()}] {thought}\n")
