import subprocess

import pytest

from tests.project import Project


class Repository(Project):
    def put(self, name, text):
        path = self.path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(text if isinstance(text, bytes) else text.encode())
        return path

    def text(self, name):
        return (self.path / name).read_bytes().decode()

    def skill(self, folder, about="Use when releasing.", before=""):
        name = str(folder).rpartition("/")[2]
        return self.put(
            f"{folder}/SKILL.md", f"{before}---\nname: {name}\ndescription: {about}\n---\nSteps.\n"
        )

    def below(self, name):
        (self.path / name).mkdir(parents=True, exist_ok=True)
        return Repository(self.path / name)

    def context(self, tool, *words):
        items = self.ok("context", tool, *words)["items"]
        return {item["name"] or item["path"].removeprefix(f"{self.path}/"): item for item in items}

    def faults(self):
        return [
            (item["code"].partition(".")[2], item["path"].removeprefix(f"{self.path}/"), item["line"])
            for item in self.json("doctor")["items"]
            if item["code"] != "reach.no_hooks"
        ]


@pytest.fixture
def repo(bare):
    subprocess.run(["git", "init", "-q", bare.path], check=True)
    return Repository(bare.path)
