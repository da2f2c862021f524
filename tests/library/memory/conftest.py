import pytest

from ustht_tui.agents.claude.projects import slug_of


class Memories:
    """A folder of memories, found the way that a person's is: without configuration."""

    def __init__(self, project, path):
        self.project, self.path = project, path

    def write(self, name, text):
        path = self.path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(text if isinstance(text, bytes) else text.encode())
        return path

    def read(self, name):
        return (self.path / name).read_bytes().decode()

    def save(self, stem, text, kind="project", description=None, index=True):
        """As Claude Code does."""
        head = f"name: {stem}\ndescription: {description or stem}\nmetadata:\n  type: {kind}\n  created: 2026-06-03"
        self.write(f"{stem}.md", f"---\n{head}\n---\n\n{text}\n")
        if index:
            with (self.path / "MEMORY.md").open("a", encoding="utf-8") as file:
                file.write(f"- [{stem}]({stem}.md) — a hook\n")

    def append(self, name, text, kind="project", description=None, day="2026-06-03"):
        """As the dated layout's save script does."""
        file = f"memory/{kind}/{day}.md"
        before = self.read(file) if (self.path / file).exists() else f"# {kind} {day}\n\n"
        head = f"name: {name}\ndescription: {description or name}\ntype: {kind}\ndate: {day}"
        self.write(file, f"{before}---\n{head}\n---\n\n{text}\n\n")

    def ok(self, *words):
        return self.project.ok("memory", *words)

    def refused(self, *words):
        before = self.contents()
        code = self.project.json("memory", *words)["error"]["code"]
        assert self.contents() == before
        return code

    def ids(self):
        return [item["id"] for item in self.ok("list")["items"]]

    def problems(self, *ids):
        return self.project.json("memory", "check", *ids)["items"]

    def codes(self, *ids):
        return sorted(problem["code"].removeprefix("memory.") for problem in self.problems(*ids))

    def contents(self):
        return {path: path.read_bytes() for path in self.path.rglob("*") if path.is_file()}


@pytest.fixture
def claude(bare, home):
    return Memories(bare, home / ".claude/projects" / slug_of(bare.path.resolve()) / "memory")


@pytest.fixture
def dated(bare, home):
    return Memories(bare, home / ".openclaw/workspace")
