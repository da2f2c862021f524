import os
import re
import shlex
import shutil
import subprocess
from pathlib import Path

import pytest

from tests.manual import make_example
from tests.project import USTHT
from tests.reference import DOCS, PAGES
from tests.terminal import Terminal
from tests.test_messages import CATALOGUE
from ustht_tui.commands.parser import parser_for
from ustht_tui.commands.table import all_commands
from ustht_tui.config.settings import OPTIONS, user_config

ROOT = DOCS.parent
READMES = ["README.md", "README.zh.md"]
MANUAL = sorted(page.relative_to(ROOT).as_posix() for page in DOCS.rglob("*.md"))


def read(page):
    return (ROOT / page).read_text(encoding="utf-8")


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", read(page), re.DOTALL)


def prose(page):
    return re.sub(r"```.*?```", "", read(page), flags=re.DOTALL)


def with_ustht():
    """An environment whose PATH has ustht, the example's programs and the system's."""
    folders = [
        str(Path(USTHT).parent),
        str(Path.home() / "bin"),
        str(Path(shutil.which("git")).parent),
        os.defpath,
    ]
    return {**os.environ, "PATH": os.pathsep.join(folders)}


def run_line(line, folder):
    if line.startswith("make "):
        words = shlex.split(line, comments=True)
        subprocess.run([*words, "--dry-run"], cwd=ROOT, check=True, capture_output=True)
        return
    ran = subprocess.run(
        line, shell=True, cwd=folder, env=with_ustht(), capture_output=True, encoding="utf-8"
    )
    assert ran.returncode == 0, f"{line}\n{ran.stdout}{ran.stderr}"


def run_in_terminal(words, folder, *, until, then):
    with Terminal(words, cwd=folder, env=with_ustht()) as terminal:
        terminal.until(until)
        terminal.send(then)
        assert terminal.wait() == 0, terminal.text()


def run_examples(page, folder):
    for line in "".join(blocks(page, "sh")).splitlines():
        words = shlex.split(line, comments=True)
        if words in (["ustht"], ["ustht", "demo"]):
            run_in_terminal(words, folder, until="Inbox", then="\x03")
        elif words == ["ustht", "setup"]:
            run_in_terminal(words, folder, until="[y/N]", then="y\n")
        elif words != ["pipx", "install", "."]:  # test_install.py runs that
            run_line(line, folder)


@pytest.mark.parametrize("name", PAGES)
def test_the_generated_pages_are_current(name):
    assert (DOCS / name).read_text(encoding="utf-8") == PAGES[name](), "run `make docs`"


@pytest.mark.parametrize("readme", READMES)
def test_the_commands_in_the_readme_run(readme, bare, home):
    (home / ".claude").mkdir()
    run_examples(readme, bare.path)
    assert bare.filed()


@pytest.mark.parametrize("page", [page for page in MANUAL if blocks(page, "sh")])
def test_the_examples_in_the_manual_run(page, bare, home):
    make_example(bare, home)
    run_examples(page, bare.path)


def test_the_settings_in_the_examples_are_valid(project):
    user_config().parent.mkdir(parents=True, exist_ok=True)
    examples = [block for page in MANUAL for block in blocks(page, "toml") if "[colors]" not in block]
    assert examples
    for example in examples:
        user_config().write_text(example, encoding="utf-8")
        assert not project.ok("config").get("problems"), example


def test_the_flags_that_the_text_names_exist():
    usage = " ".join(parser_for(command).format_usage() for command in all_commands())
    flags = {"--help", *re.findall(r"--[a-z][a-z-]+", usage)}
    for page in (*READMES, *MANUAL):
        for span in re.findall(r"`(ustht [^`\n]*)`", prose(page)):
            assert set(re.findall(r"--[a-z][a-z-]+", span)) <= flags, f"{page}: {span}"


def anchors(page):
    headings = re.findall(r"^#+ (.*)", prose(page), re.MULTILINE)
    return [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]


@pytest.mark.parametrize("page", [*READMES, *MANUAL])
def test_every_link_leads_to_a_page_and_a_heading(page):
    text = re.sub(r"`[^`\n]*`", "", prose(page))
    for link in re.findall(r"\]\((?!https?:)([^)]+)\)", text):
        name, _, anchor = link.partition("#")
        target = (ROOT / page).parent / (name or Path(page).name)
        assert target.exists(), link
        if anchor:
            assert anchor in anchors(target), link


def test_the_readme_lists_every_page():
    assert [page for page in MANUAL if f"({page})" not in read("README.md")] == []


def test_the_pages_that_the_code_names_exist():
    for source in (ROOT / "ustht_tui").rglob("*.py"):
        for page in re.findall(r"(?<![\w/`@])docs/[\w/]+\.md", read(source)):
            assert page in MANUAL, source


def test_the_checks_in_the_reference_exist():
    codes = re.findall(r"`([a-z]+\.\w+)`", read("docs/reference/checks.md"))
    assert codes
    assert [code for code in codes if code not in CATALOGUE] == []


def test_every_setting_is_in_the_manual():
    assert [key for key in OPTIONS if f"`{key}`" not in read("docs/reference/config.md")] == []
