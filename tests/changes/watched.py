"""A project whose agents' files are edited behind ustht's back."""

import json
import subprocess
from pathlib import Path

from tests.project import USTHT, Project
from ustht_tui.agents.claude.memory import MEMORY

RULES = "# Heron\n\n- Use tabs\n- Keep functions short\n\n## Tests\n\n- Run them before a commit\n"
INDEX = "# Memory\n\n- [Editor](editor.md) — the user works in Helix\n"
TOKEN = "ghp_" + "a1B2c3D4e5F6g7H8i9J0k1L2m3N4o5P6q7R8"


def put(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return path


def append(path, text):
    with path.open("a", encoding="utf-8") as file:
        file.write(text)


def document(name, body):
    return f"---\nname: {name}\ndescription: About {name}\ntype: user\n---\n\n{body}\n"


class Watched(Project):
    def __init__(self, path):
        super().__init__(path)
        self.rules, self.skills = path / "CLAUDE.md", path / ".claude/skills"
        self.memory = MEMORY.folder(path)
        self.index = self.memory / "MEMORY.md"

    def furnish(self):
        put(self.rules, RULES)
        put(self.index, INDEX)
        put(self.memory / "editor.md", document("editor", "The user works in Helix."))
        put(self.path / ".claude/rules/style.md", "Never use blue buttons.\n")
        self.add_skill("deploy")
        assert self.waiting() == []
        return self

    def add_skill(self, name, folder=None):
        folder = (folder or self.skills) / name
        put(folder / "SKILL.md", document(name, "1. Build\n2. Ship"))
        put(folder / "scripts/run.sh", "make\n").chmod(0o755)
        return folder

    def remember(self, name, text):
        put(self.memory / f"{name}.md", document(name, text))
        append(self.index, f"- [{name}]({name}.md) — {text}\n")

    def changes(self):
        return self.ok("changes", "list")["items"]

    def waiting(self):
        return [(item["kind"], Path(item["path"]).name) for item in self.changes()]

    def id(self, name):
        return next(item["id"] for item in self.changes() if Path(item["path"]).name == name)

    def changed_lines(self):
        lines = (line for item in self.changes() for line in item["diff"].split("\n"))
        return [line for line in lines if line[0] in "+-" and line[:4] not in ("+++ ", "--- ")]

    def hook(self, event):
        ran = subprocess.run([USTHT, "hook", "claude"], input=json.dumps(event).encode(), capture_output=True)
        return ran.stdout.decode()

    def git(self, *words, check=True):
        identity = ["-c", "user.name=Test", "-c", "user.email=test@example.invalid"]
        subprocess.run(["git", *identity, *map(str, words)], cwd=self.path, check=check, capture_output=True)

    def commit(self):
        self.git("add", "-A")
        self.git("commit", "-m", "Work")
