"""Shared code asks a library kind what is particular to it, and never goes by its name."""

import ast
import subprocess
import sys
from pathlib import Path

import pytest

import ustht_tui
from ustht_tui.commands.actions import BY_ID
from ustht_tui.commands.table import commands_for
from ustht_tui.library.kinds import KINDS

PACKAGE = Path(ustht_tui.__file__).parent
# What is compared with a word that only looks like a kind's name. mdbase has a dimension `rules`, `assist` has
# a job of that name, and the doctor's search for clashes calls one sort of statement `memory`.
OTHER_MEANINGS = ("dimension", "wish.job", "later.kind")
# It is below the library, and knows no kinds: there `memory` and `rules` are the agents' own folders.
AGENTS = PACKAGE / "agents"


def is_own_file(path, name):
    """Whether the file is in the kind's own folder, or holds the commands of a kind from that folder."""
    folder = Path(sys.modules[type(KINDS[name]).__module__].__file__).parent
    return path.is_relative_to(folder) or path.stem in (f"{name}_commands", f"{folder.name}_commands")


def names_in(node, constants):
    """The kinds' names that an operand spells out: alone, in a collection, or through a module's constant."""
    if isinstance(node, ast.Name) and node.id in constants:
        return names_in(constants[node.id], {})
    if isinstance(node, ast.Tuple | ast.List | ast.Set):
        return {name for element in node.elts for name in names_in(element, constants)}
    if isinstance(node, ast.Constant) and node.value in KINDS:
        return {node.value}
    return set()


def branches_on_names(code):
    """Each line that compares something with a kind's name, with that name."""
    tree = ast.parse(code)
    constants = {
        ast.unparse(node.targets[0]): node.value for node in tree.body if isinstance(node, ast.Assign)
    }
    for node in ast.walk(tree):
        if isinstance(node, ast.Compare):
            operands = [node.left, *node.comparators]
        elif isinstance(node, ast.MatchValue):
            operands = [node.value]
        elif isinstance(node, ast.Call) and ast.unparse(node.func).endswith((".startswith", ".endswith")):
            operands = node.args
        else:
            continue
        if any(ast.unparse(operand).endswith(OTHER_MEANINGS) for operand in operands):
            continue
        for operand in operands:
            for name in names_in(operand, constants):
                yield node.lineno, name


def test_only_a_kinds_own_code_compares_its_name():
    found = [
        f"{path.relative_to(PACKAGE)}:{line}: {name}"
        for path in sorted(PACKAGE.rglob("*.py"))
        for line, name in branches_on_names(path.read_text("utf-8"))
        if not is_own_file(path, name) and not path.is_relative_to(AGENTS)
    ]
    assert found == []


@pytest.mark.parametrize(
    "code",
    [
        'item.source == "memory"',
        '"memory" in listings',
        'source not in ("mdbase", "memory")',
        'PRIVATE = ["memory"]\nsource in PRIVATE',
        'command.name.startswith("memory")',
        'match source:\n    case "memory": pass',
    ],
)
def test_each_way_of_comparing_a_name_is_noticed(code):
    assert [name for _, name in branches_on_names(code)] == ["memory"]


@pytest.mark.parametrize("kind", KINDS.values(), ids=KINDS)
def test_what_a_kind_names_exists(kind):
    verbs = {command.name.partition(" ")[2] for command in commands_for(kind.name)}
    assert {"list", "show", "check"} <= verbs
    assert kind.can_merge == ("merge" in verbs)
    assert ("repair" in kind.actions) == (kind.repair_verb in verbs)
    assert {*kind.compared_with, kind.overlaps, kind.drafted_in} <= {*KINDS, None}
    for id in kind.footer:
        assert kind.name in BY_ID[id].scopes
    for id in kind.actions:
        assert set(BY_ID[id].command.split()[:1]) <= verbs


def test_listing_the_kinds_imports_none_of_their_code():
    code = "import sys, ustht_tui.library.kinds; print(*sys.modules)"
    imported = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout
    below = [module.split(".")[2:] for module in imported.split() if module.startswith("ustht_tui.library.")]
    assert {parts[1] for parts in below if len(parts) > 1} == {"kind"}
    assert ["item"] not in below
