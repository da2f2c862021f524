import os
import re
import shlex
import subprocess
from pathlib import Path

import pytest

from tests.project import USTHT
from tests.reference import DOCS, PAGES
from tests.terminal import Terminal
from ustht_tui.config.settings import OPTIONS

ROOT = DOCS.parent
READMES = ["README.md", "README.zh.md"]


@pytest.mark.parametrize("name", PAGES)
def test_the_generated_pages_are_current(name):
    assert (DOCS / name).read_text(encoding="utf-8") == PAGES[name](), "run `make docs`"


@pytest.mark.parametrize("readme", READMES)
def test_the_commands_in_the_readme_run(readme, bare, home):
    """Those that install are run by test_install.py, and `make test` is what runs this."""
    blocks = re.findall(r"```sh\n(.*?)```", (ROOT / readme).read_text(encoding="utf-8"), re.DOTALL)
    lines = [line for block in blocks for line in block.splitlines()]
    environment = {**os.environ, "PATH": f"{Path(USTHT).parent}{os.pathsep}{os.environ['PATH']}"}
    for line in lines:
        words = shlex.split(line, comments=True)
        if words in (["ustht"], ["ustht", "demo"]):
            with Terminal(words, cwd=bare.path, env=environment) as terminal:
                terminal.until("Inbox")
                terminal.send("\x03")
                assert terminal.wait() == 0, terminal.text()
        elif words == ["ustht", "setup"]:
            (home / ".claude").mkdir()
            with Terminal(words, cwd=bare.path, env=environment) as terminal:
                terminal.until("[y/N]")
                terminal.send("y\n")
                assert terminal.wait() == 0, terminal.text()
        elif words[0] == "make":
            subprocess.run([*words, "--dry-run"], cwd=ROOT, check=True, capture_output=True)
        elif words != ["pipx", "install", "."]:
            subprocess.run(line, shell=True, cwd=bare.path, env=environment, check=True, capture_output=True)
    assert bare.filed()


def test_every_link_between_pages_leads_somewhere():
    for page in (*(ROOT / name for name in READMES), *DOCS.glob("*.md")):
        prose = re.sub(r"```.*?```|`[^`\n]*`", "", page.read_text(encoding="utf-8"), flags=re.DOTALL)
        for target in re.findall(r"\]\((?!https?:)([^)#]+)", prose):
            assert (page.parent / target).exists(), f"{page.name}: {target}"


def test_every_setting_is_in_the_manual():
    manual = (DOCS / "config.md").read_text(encoding="utf-8")
    assert [key for key in OPTIONS if f"`{key}`" not in manual] == []
