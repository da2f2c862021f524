"""What is particular to an agent stays in its adapter."""

import ast
import re
import subprocess
import sys
from pathlib import Path

import pytest

import ustht_tui
from ustht_tui.agents import NAMES
from ustht_tui.agents.loading.readers import chain_of
from ustht_tui.agents.registry import KNOWN_AGENTS

PACKAGE = Path(ustht_tui.__file__).parent
# `cursor` in lower case, inside a longer name or text, is the one on the screen.
UNMISTAKABLE = "|".join(name for name in NAMES if name != "cursor")
NAME = re.compile(rf"(?i:{UNMISTAKABLE})|^cursor$|\.cursor|CURSOR|\bCursor\b")
NAME_IN_IDENTIFIER = re.compile(rf"(?i:{UNMISTAKABLE})|CURSOR")
EXEMPT = {
    "agents/__init__.py": "the list of the adapters",
    "messages/catalog/": "sentences for people",
    "tui/demo.py": "sample data",
    "tui/demo_agents.py": "simulated agents",
    "tui/editor.py": "Cursor as the person's text editor",
    "text/documents/cues.py": "words that are common in headings",
    "text/typed.py": "openings of messages that no person wrote, whichever agent passes them on",
}


def names_in(source):
    """The strings and identifiers that name an agent. Comments and docstrings may."""
    nodes = list(ast.walk(ast.parse(source)))
    docstrings = {node.value for node in nodes if isinstance(node, ast.Expr)}
    found = []
    for node in nodes:
        if isinstance(node, ast.Constant):
            if isinstance(node.value, str) and node not in docstrings and NAME.search(node.value):
                found.append(node.value)
        elif isinstance(node, ast.ImportFrom) and NAME.search(node.module or ""):
            found.append(node.module)
        else:
            identifiers = (getattr(node, field, None) for field in ("id", "attr", "name", "arg"))
            found += [
                name for name in identifiers if isinstance(name, str) and NAME_IN_IDENTIFIER.search(name)
            ]
    return found


def test_only_an_adapter_names_an_agent():
    exempt = (*EXEMPT, *(f"agents/{name}/" for name in NAMES))
    found = {}
    for path in PACKAGE.rglob("*.py"):
        name = path.relative_to(PACKAGE).as_posix()
        source = path.read_text(encoding="utf-8")
        if not name.startswith(exempt) and any(agent in source.lower() for agent in NAMES):
            found[name] = names_in(source)
    assert {name: words for name, words in found.items() if words} == {}


@pytest.mark.parametrize(
    "source",
    [
        'tool == "cursor"',
        "agent is CODEX",
        'home / f"{x}/.gemini"',
        "from ustht_tui.agents.cursor import rules",
        "def claude_folder(): ...",
    ],
)
def test_each_way_of_naming_an_agent_is_noticed(source):
    assert names_in(source)


def test_every_adapter_is_listed():
    folders = {path.parent.name for path in PACKAGE.glob("agents/*/instructions.py")}
    assert folders == set(NAMES)


@pytest.mark.parametrize("name", NAMES)
def test_an_adapter_has_the_parts_that_it_lists(name, tmp_path):
    agent = KNOWN_AGENTS[name]
    own_file = tmp_path / agent.instruction_files[0]
    own_file.parent.mkdir(exist_ok=True)
    own_file.write_text("- Use tabs\n")
    assert agent.name == name
    assert [(row.path, row.loaded) for row in chain_of(name, tmp_path).rows] == [(own_file, "start")]
    assert agent.skills.settings_class(tmp_path).start == tmp_path
    assert agent.typed_message("Use tabs", "id", None, str(tmp_path)) == "Use tabs"
    for part in ("prompts", "logs", "memory", "calls"):
        assert (PACKAGE / "agents" / name / f"{part}.py").exists() == (part in agent.parts)
    assert agent.logs is None or agent.logs.tool == name


def test_reading_an_event_imports_nothing_slow():
    script = """
import sys
from ustht_tui.agents.event import read_event
from ustht_tui.agents.registry import AGENTS
for agent in AGENTS.values():
    data = '{"hook_event_name": "%s", "session_id": "a", "prompt": "go on"}' % agent.hooks.prompt_event
    assert read_event(agent, data.encode()).persons_message(".") == "go on"
print(*{"typing", "pathlib", "dataclasses", "ustht_tui.messages"} & set(sys.modules))
"""
    ran = subprocess.run(
        [sys.executable, "-S", "-c", script], cwd=PACKAGE.parent, capture_output=True, text=True
    )
    assert (ran.stdout.strip(), ran.stderr) == ("", "")
