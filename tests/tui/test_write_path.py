"""The app changes files only by running commands: it names no function that applies a change."""

import ast
from pathlib import Path

import pytest

import ustht_tui
from ustht_tui.commands.parser import UsageError, find_command
from ustht_tui.commands.table import find_app_command

PACKAGE = Path(ustht_tui.__file__).parent
APP_COMMANDS = ("new-thought", "save-file", "save-setting", "fix-store")
# They finish or repair earlier changes, and nobody asks for them. Calling one doesn't make a writer.
UPKEEP = {
    "recover",
    "settle",
    "flush",
    "restore_and_back_up",
    "drop_lapsed",
    "finish_interrupted",
    "put_in_place",
}
UPKEEP.add("make_on_first_use")  # an empty store outside the project, for the app to watch
COMMAND_RUNNER = "ustht_tui.commands.execution"  # the way that is allowed
DEMO = "ustht_tui.tui.demo"  # it builds its own throwaway project


def parse_modules():
    trees = {}
    for path in PACKAGE.rglob("*.py"):
        name = ".".join(path.relative_to(PACKAGE.parent).with_suffix("").parts).removesuffix(".__init__")
        trees[name] = ast.parse(path.read_text(encoding="utf-8"))
    return trees


def imported_names(tree):
    """The dotted path of each name that a module imports, also inside its functions."""
    return {
        alias.asname or alias.name: f"{node.module}.{alias.name}"
        for node in ast.walk(tree)
        if isinstance(node, ast.ImportFrom)
        for alias in node.names
    }


def uses(node, module, imported):
    """The dotted paths that a definition mentions, and `APPLY` if it applies a plan to a journal."""
    found = set()
    for inner in ast.walk(node):
        if isinstance(inner, ast.Name):
            found.add(imported.get(inner.id, f"{module}.{inner.id}"))
        elif isinstance(inner, ast.Attribute):
            if inner.attr == "apply" and "journal" in ast.unparse(inner.value).lower():
                found.add("APPLY")
            elif isinstance(inner.value, ast.Name) and inner.value.id in imported:
                found.add(f"{imported[inner.value.id]}.{inner.attr}")
    return found


def direct_writes(trees):
    """For each module of the app, the functions and classes that it uses which apply a change, however deep."""
    used_by = {}
    app_uses = {}
    for module, tree in trees.items():
        imported = imported_names(tree)
        if module.startswith("ustht_tui.tui."):
            app_uses[module] = uses(tree, module, imported)
            continue
        if module == COMMAND_RUNNER:
            continue
        for node in tree.body:
            if isinstance(node, ast.FunctionDef | ast.ClassDef) and node.name not in UPKEEP:
                used_by[f"{module}.{node.name}"] = uses(node, module, imported)
    writers = {"APPLY"}
    while more := {name for name, used in used_by.items() if used & writers} - writers:
        writers |= more
    return {module: sorted(used & writers) for module, used in app_uses.items() if used & writers}


def test_nothing_in_the_app_but_the_demo_applies_a_change_itself():
    trees = parse_modules()
    trees["ustht_tui.tui.planted"] = ast.parse(
        "from ustht_tui.features.triage import hand_edit\nsave = hand_edit.apply_hand_edit"
    )
    found = direct_writes(trees)
    assert found.pop("ustht_tui.tui.planted") == ["ustht_tui.features.triage.hand_edit.apply_hand_edit"]
    offenders = {module: names for module, names in found.items() if not module.startswith(DEMO)}
    assert not offenders, "Run a command instead: `invoke`, or `invoke_for_app` with an `@app_command`."


@pytest.mark.parametrize("name", APP_COMMANDS)
def test_an_app_command_is_in_the_table_but_cannot_be_typed(name):
    assert find_app_command(name).writes
    with pytest.raises(UsageError):
        find_command([name])
