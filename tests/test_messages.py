import ast
import pkgutil
import re
from importlib import import_module
from string import Formatter

import pytest

from tests import message_codes
from ustht_tui.messages import Message, catalog

AREAS = {
    m.name: import_module(f"{catalog.__name__}.{m.name}").MESSAGES
    for m in pkgutil.iter_modules(catalog.__path__)
}
CATALOGUE = {f"{area}.{name}": pair for area, messages in AREAS.items() for name, pair in messages.items()}
SPEAKERS = {"Message", "Refusal", "UsageError", "Conflict", "Stale", "Damaged", "say"}


def fields(template):
    return {name for _, name, _, _ in Formatter().parse(template) if name}


def calls():
    for place, node in message_codes.NODES:
        if isinstance(node, ast.Call) and getattr(node.func, "id", "") in SPEAKERS and node.args:
            yield place, node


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
            elif isinstance(code, ast.JoinedStr):
                assert message_codes.pattern_of(code) in message_codes.BUILT, place
    assert checked > 300


def test_every_f_string_that_builds_a_code_is_known():
    found, known = message_codes.patterns(), message_codes.BUILT
    new = {pattern: place for pattern, place in found.items() if pattern not in known}
    assert not new, f"Write these codes out, or add their values to BUILT in tests/message_codes.py: {new}"
    gone = known.keys() - found.keys()
    assert not gone, (
        f"Nothing builds these any more. Take them out of BUILT in tests/message_codes.py: {gone}"
    )


def test_the_catalog_holds_exactly_the_codes_that_are_used():
    used = message_codes.built_codes() | message_codes.written_codes()
    used |= dict.fromkeys(message_codes.STORED_ONLY, "stored history")
    missing = {code: place for code, place in used.items() if code not in CATALOGUE}
    assert not missing, (
        f"Add these to messages/catalog/: {missing}. "
        "A string that is no message code goes in NOT_CODES in tests/message_codes.py."
    )
    unused = sorted(CATALOGUE.keys() - used.keys())
    assert not unused, (
        f"Nothing says {unused}. Delete them, or see tests/message_codes.py: a code that an f-string builds "
        "goes in BUILT, and a released one that stored history may hold in STORED_ONLY."
    )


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
