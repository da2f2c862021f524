"""Projects that are real git checkouts."""

import subprocess

from tests.project import Project

_IDENTITY = ("-c", "user.name=Test", "-c", "user.email=test@example.invalid", "-c", "core.editor=true")


class Clone(Project):
    def git(self, *words, check=True):
        ran = subprocess.run(
            ["git", *_IDENTITY, *map(str, words)], cwd=self.path, capture_output=True, text=True
        )
        assert not (check and ran.returncode), ran.stdout + ran.stderr
        return ran.stdout

    def commit(self):
        self.git("add", "-A")
        self.git("commit", "-q", "--allow-empty", "-m", "Work")

    def clone(self, name):
        """A clone of this one, in a folder beside it."""
        self.git("clone", "-q", ".", f"../{name}")
        return Clone(self.path.with_name(name))

    def do(self, line):
        """A command, or several with `;` between. `@text` stands for that thought's id."""
        for command in line.split(";"):
            self.ok(*(self.id_of(word[1:]) if word[0] == "@" else word for word in command.split()))

    def diverge(self, ours, theirs):
        """Leaves `main` checked out, beside `other`."""
        self.commit()
        self.git("checkout", "-q", "-b", "other")
        self.do(theirs)
        self.commit()
        self.git("checkout", "-q", "main")
        self.do(ours)
        self.commit()

    def brief(self):
        return sorted(item["text"] for item in self.ok("brief")["items"])

    def findings(self):
        return [item["code"] for item in self.json("doctor")["items"]]

    def places(self):
        return sorted((item["text"], item["status"]) for item in self.items())


def start(path, level=None):
    path.mkdir()
    clone = Clone(path)
    clone.git("init", "-q", "-b", "main")
    clone.ok("init")
    if level:
        clone.ok("share", level)
    return clone
