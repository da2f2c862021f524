import ast
import pkgutil
import re
from importlib import import_module
from pathlib import Path
from string import Formatter

import pytest

import ustht_tui
from ustht_tui.messages import Message, catalog
from ustht_tui.workspace.actions import ACTIONS

AREAS = {
    m.name: import_module(f"{catalog.__name__}.{m.name}").MESSAGES
    for m in pkgutil.iter_modules(catalog.__path__)
}
CATALOGUE = {f"{area}.{name}": pair for area, messages in AREAS.items() for name, pair in messages.items()}
SPEAKERS = {"Message", "Refusal", "UsageError", "Conflict", "Stale", "Damaged", "say"}


def fields(template):
    return {name for _, name, _, _ in Formatter().parse(template) if name}


def calls():
    for path in Path(ustht_tui.__file__).parent.rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.Call) and getattr(node.func, "id", "") in SPEAKERS and node.args:
                yield f"{path.name}:{node.lineno}", node


@pytest.mark.parametrize("area", AREAS)
def test_every_sentence_is_translated_with_the_same_values(area):
    for name, (english, chinese) in AREAS[area].items():
        assert fields(english) == fields(chinese), name
        assert english and chinese, name
        is_sentence = len(re.findall(r"\b[a-z]{2,}\b", re.sub(r"\{.*?\}", "", english))) > 1
        assert not is_sentence or re.search("[\u4e00-\u9fff]", chinese), name


def test_every_code_in_the_source_exists_and_is_given_its_values():
    checked = 0
    for place, call in calls():
        first, given = call.args[0], {keyword.arg for keyword in call.keywords}
        for code in (first.body, first.orelse) if isinstance(first, ast.IfExp) else (first,):
            if isinstance(code, ast.Constant):
                assert code.value in CATALOGUE, place
                assert None in given or fields(CATALOGUE[code.value][0]) <= given, place
                checked += 1
    assert checked > 300


def test_every_action_has_its_labels():
    assert [a.id for a in ACTIONS if a.label.code not in CATALOGUE] == []
    assert [a.id for a in ACTIONS if a.footer and a.short_label.code not in CATALOGUE] == []


def test_counts_take_the_english_plural():
    assert [Message("thoughts.several", count=n).render("en") for n in (1, 1200)] == [
        "1 thought",
        "1,200 thoughts",
    ]


def test_the_locale_chooses_the_language_and_json_never_varies(project, monkeypatch):
    english = project.run("approve", "nothing", "--json").out
    monkeypatch.setenv("LANG", "zh_CN.UTF-8")
    assert "没有编号" in project.run("approve", "nothing").err
    assert project.run("approve", "nothing", "--json").out == english
