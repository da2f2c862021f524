"""Cards in both shapes, and a library to put them in."""

import json

from ustht_tui.library.cards.card import utc_today

TODAY = utc_today
LOCK = "Delete a stale lock file. Use when git says that index.lock exists."
SOURCE = "<!-- draft-source: codex 2025-03-02 a commit was interrupted -->\n"


def v3(id="stale-lock", description=LOCK, trigger="git refuses to run.", fix="Remove it.", **metadata):
    fields = {
        "id": id,
        "type": "engineering  # a fix, not a fact",
        "title": id.replace("-", " ").capitalize(),
        "tags": "tools,upkeep",
        "created": '"2025-03-01"',
        "last_verified": '"2025-03-02"',
        "status": "valid",
        "context_cost": "low",
        "produces": "checklist",
        "verify_command": "Commit again and read the answer.",
        "verify_expected": "A new commit.",
        "verify_failure_next": "Look for a running process.",
        **metadata,
    }
    listed = "".join(f"  {key}: {value}\n" for key, value in fields.items() if value is not None)
    body = f"## Trigger\n\n{trigger}\n\n## Fix\n\n{fix}\n\n## Reuse Rule\n\nOnly on one's own machine.\n"
    return f"---\nname: {id}\ndescription: {description}\nmetadata:\n{listed}---\n\n{body}"


def flat(id="team-seed-runs", status="valid", command="Compare two runs."):
    return f"""---
id: {id}
kind: card
domain: research
visibility: team
status: {status}
title: Seed every run
summary: Fix the random seed before comparing
  two experiments.
tags:
  - experiments
context_cost: low
routes:
  - codex
verify:
  command: {command}
  expected: The same numbers.
  failure_next: Look for another generator.
---

## Trigger

Two runs differ.

## Fix

Seed them.

## Reuse Rule

Not for timing.
"""


def put(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(text if isinstance(text, bytes) else text.encode())
    return path


def files_in(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


class Library:
    """The usual places of a person who has configured nothing."""

    def __init__(self, home):
        self.home = home
        self.drafts = home / ".config/lihan-cards/drafts"
        self.cards = home / ".local/share/ustht/cards"

    def draft(self, id="stale-lock", **fields):
        return put(self.drafts / f"{id}.md", f"{v3(id, **fields)}\n{SOURCE}")

    def card(self, id="stale-lock", **fields):
        return put(self.cards / f"{id}.md", v3(id, **fields))

    def counts(self, **by_id):
        rows = {
            id: dict(zip(("consulted", "helped", "no_effect"), row, strict=True)) for id, row in by_id.items()
        }
        put(self.cards / "stats.json", json.dumps({"schema_version": 1, "cards": rows}, indent=2))

    def rows(self, name):
        return json.loads((self.cards / f"{name}.json").read_text())["cards"]

    def configure(self, text):
        put(self.home / ".config/ustht/config.toml", text)
