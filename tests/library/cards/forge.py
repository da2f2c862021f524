"""A card repository with a remote."""

import json
import subprocess
import sys
from pathlib import Path

from tests.library.cards.samples import put, v3


def git(folder, *words):
    return subprocess.run(
        ["git", *words], cwd=folder, check=True, capture_output=True, text=True
    ).stdout.strip()


class Forge:
    """A bare repository, the person's clone of it, and a stand-in `gh`."""

    def __init__(self, folder, project):
        self.remote, self.clone, self.project = folder / "remote.git", folder / "clone", project
        self.gh, self.file = folder / "bin/gh", folder / "gh.json"
        git(folder, "init", "-q", "--bare", "-b", "main", self.remote)
        git(folder, "clone", "-q", self.remote, self.clone)
        git(self.clone, "symbolic-ref", "HEAD", "refs/heads/main")
        self.commit(self.clone, "ai/cards/first.md", v3("first", "Pin tool versions."))
        script = Path(__file__).with_name("stand_in_gh.py")
        put(self.gh, f'#!/bin/sh\nexec "{sys.executable}" -IS "{script}" "$@"\n').chmod(0o755)
        put(
            self.file,
            json.dumps({"remote": str(self.remote), "requests": [], "calls": [], "checks": ["pass"]}),
        )

    def commit(self, clone, name, text, branch="main"):
        put(clone / name, text)
        git(clone, "add", name)
        git(clone, "commit", "-qm", f"Change {name}")
        git(clone, "push", "-q", "origin", f"HEAD:refs/heads/{branch}")

    def colleague_commits(self, name, text, branch="main"):
        other = self.clone.with_name("other")
        git(self.remote, "clone", "-q", self.remote, other)
        self.commit(other, name, text, branch)

    @property
    def state(self):
        return json.loads(self.file.read_text())

    def set(self, **values):
        put(self.file, json.dumps({**self.state, **values}))

    def publish(self, flag="--yes"):
        return self.project.json("drafts", "publish", "stale-lock", "--root", self.clone, flag)

    def branches(self):
        return git(self.remote, "branch", "--format=%(refname:short)").split()

    def files(self, branch="main"):
        return git(self.remote, "ls-tree", "-r", "--name-only", branch).split()
