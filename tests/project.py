"""A real project folder, driven the way people and agents drive one."""

import io
import json
import os
import sysconfig
import time
from contextlib import asynccontextmanager, redirect_stderr, redirect_stdout
from pathlib import Path
from typing import NamedTuple

from ustht_tui import system
from ustht_tui.cli.main import run
from ustht_tui.config.places import ledger_path
from ustht_tui.session.session import Session

DAY = "2026-06-01"
USTHT = str(Path(sysconfig.get_path("scripts"), system.script_name("ustht")))


class Ran(NamedTuple):
    status: int
    out: str
    err: str


class Project:
    def __init__(self, path):
        self.path = path
        self.store = path / ".ustht"

    def run(self, *words):
        out, err = io.StringIO(), io.StringIO()
        with redirect_stdout(out), redirect_stderr(err):
            status = run(["-C", str(self.path), *map(str, words)])
        return Ran(status, out.getvalue(), err.getvalue())

    def json(self, *words):
        return json.loads(self.run("--json", *words).out)

    def ok(self, *words):
        """The JSON of a command that must succeed."""
        answer = self.json(*words)
        assert "error" not in answer, answer["error"]
        return answer

    def write(self, name, content):
        """A file in the store, written too long ago to pass for a race with a change, however slow the test is."""
        path = self.store / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        os.utime(path, (time.time() - 30, time.time() - 30))
        return path

    def read(self, name):
        return (self.store / name).read_bytes().decode()

    def capture(self, time, text, dimension=None, day=DAY):
        """Append a raw line, as an agent does."""
        (self.store / "raw").mkdir(exist_ok=True)
        with (self.store / f"raw/{day}.md").open("a", encoding="utf-8") as file:
            file.write(f"- [{time}] {text}{f' | suggested-dim:{dimension}' if dimension else ''}\n")

    def file(self, dimension, *texts, day=DAY):
        """Append entries to a dimension, as the skill's sortin does, and count them as reviewed."""
        self.file_unreviewed(dimension, *texts, day=day)
        self.count_as_reviewed()

    def count_as_reviewed(self):
        """Accept mdbase as it is, with no change to undo. Before the first look there is no need."""
        session = self.session()
        if ledger_path(session.state).exists():
            session.read_store()
            reviewer = session.reviewer()
            with reviewer.looking() as look:
                reviewer.accept(look.ledger, look.waiting)

    def file_unreviewed(self, dimension, *texts, day=DAY):
        path = self.store / (
            "mdbase/backlog.md" if dimension == "backlog" else f"mdbase/details/{dimension}.md"
        )
        with path.open("a", encoding="utf-8") as file:
            file.write(f"\n## {day}\n\n" + "".join(f"- {text}\n" for text in texts))

    def items(self):
        commands = (["raw"], ["mdbase", "show", "--all"], ["ignore", "show"])
        return [item for words in commands for item in self.ok(*words)["items"]]

    def id_of(self, text):
        return next(item["id"] for item in self.items() if item["text"] == text)

    def inbox(self):
        return [item["text"] for item in self.ok("raw")["items"]]

    def ignored(self):
        return [item["text"] for item in self.ok("ignore", "show")["items"]]

    def filed(self, dimension="--all", status="active"):
        return [
            item["text"] for item in self.ok("mdbase", "show", dimension)["items"] if item["status"] == status
        ]

    def contents(self, folder=""):
        """The bytes of every file but ustht's own."""
        paths = (
            path for path in (self.store / folder).rglob("*") if path.is_file() and ".tui" not in path.parts
        )
        return {path.relative_to(self.store).as_posix(): path.read_bytes() for path in paths}

    def session(self, **options):
        return Session(self.path, **options)

    @asynccontextmanager
    async def open(self, size=(120, 36), **options):
        from tests.tui.driver import drive

        async with drive(self.session(**options), size) as app:
            yield app
