import pytest

from ustht_tui.text.candidates import find_statements


def found(markdown):
    return [statement.text for statement in find_statements(markdown.split("\n"))]


@pytest.mark.parametrize(
    "text",
    [
        "Never push to main.",
        "Passwords **must** be hashed with `argon2`.",
        "We chose SQLite for the cache.",
        "Use tabs in Makefiles",
        "When the schema changes, run the generator.",
        "Don’t log request bodies.",
        "接口必须返回统一的错误码",
        "前端采用 Vue 3",
        "数据库用 PostgreSQL",
        "提交前先跑测试",
    ],
)
def test_a_decision_is_taken_word_for_word(text):
    assert found(f"# Notes\n\n- {text}") == found(text) == [text]


@pytest.mark.parametrize(
    "markdown",
    [
        "Heron is a small invoicing service.",
        "这是一个开票服务，用户可以在线查看发票。",
        "```\n# you must never do this\n```",
        "    must = never()",
        "| Flag | Meaning |\n|---|---|\n| -f | must exist |",
        "<!-- we must fix this -->",
        "---\ndescription: Always use this\n---\n",
        "The `must` helper panics.",
        "See [the guide](https://example.com/must-read).",
        "Should we use Redis?",
        "- ~~Never use Redis~~",
        "- [x] We must ship the beta",
        "You must run:\n\n```\nmake\n```",
        "## Licence\n\nThis notice shall be included in all copies.",
        "## Installation\n\nYou need to have Python. Use pip to install it.",
        "## Rules\n\n- `src/`: the code",
        "## 备选方案\n\n### MongoDB\n\n- 必须自己维护索引",
    ],
)
def test_code_and_reference_material_are_passed_over(markdown):
    assert found(markdown) == []


RECORD = """# 4. Queues

## Status

{}

## Context

We need to send mail later.

## Considered options

- Use RabbitMQ

## Decision

Jobs live in a table
of the main database.
"""


def test_a_decision_record_gives_its_decision_alone():
    (statement,) = find_statements(RECORD.format("Accepted").split("\n"))
    assert statement == ("Jobs live in a table of the main database.", 17, "decision")


@pytest.mark.parametrize("status", ["Superseded by [9](0009.md)", "Rejected", "已废弃"])
def test_a_withdrawn_record_gives_nothing(status):
    assert found(RECORD.format(status)) == []


def test_the_reasons_for_a_choice_are_not_decisions():
    assert found("## Decision\n\nOne binary, because\n\n- it is easier to ship") == ["One binary, because"]


def test_a_list_under_a_rules_heading_needs_no_cue():
    assert found("## Conventions\n\nSome words.\n\n1. Two-space indent") == ["Two-space indent"]


@pytest.mark.parametrize(
    ("markdown", "expected"),
    [
        ("Never:\n- commit build output", ["Never: commit build output"]),
        ("## Don'ts\n- Use global state\n- Never skip CI", ["Don'ts: Use global state", "Never skip CI"]),
        ("- 禁止：\n  - 使用全局变量\n- 天气不错", ["禁止：使用全局变量"]),
        ("Every pull request must:\n\n- pass CI", ["Every pull request must: pass CI"]),
        ("## Non-goals\n- Offline mode", ["Non-goals: Offline mode"]),
    ],
)
def test_an_item_keeps_the_words_that_give_it_its_meaning(markdown, expected):
    assert found(markdown) == expected


def test_a_wrap_in_chinese_leaves_no_space():
    assert found("所有金额必须\n以分为单位") == ["所有金额必须以分为单位"]


def test_a_long_paragraph_gives_only_its_deciding_sentences():
    assert found("The service is old. " * 30 + "Dates must be UTC. It grew.") == ["Dates must be UTC."]


def test_an_open_checkbox_is_work_to_do():
    assert find_statements(["- [ ] CSV export"]) == [("CSV export", 1, "todo")]
