import pytest

from ustht_tui.text.documents.statements import read_statements


def find_statements(lines):
    return [found for found in read_statements(lines) if found.kind != "passed" and not found.lapsed]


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
    assert statement[:3] == ("Jobs live in a table of the main database.", 17, "decision")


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
    assert find_statements(["- [ ] CSV export"])[0][:3] == ("CSV export", 1, "todo")


@pytest.mark.parametrize(
    ("markdown", "expected"),
    [
        (
            "## Don't\n- add deps\n### In legacy/\n- Always use CommonJS\n- rename files",
            ["Don't: add deps", "In legacy/: Always use CommonJS", "In legacy/: Don't: rename files"],
        ),
        ("## Things to avoid\n### Instead\n- Use hooks everywhere", ["Use hooks everywhere"]),
        ("## Avoid\n- classes\n\nInstead:\n- Use hooks", ["Avoid: classes", "Use hooks"]),
        ("## Avoid\n- classes\n  - Use hooks instead", ["Avoid: classes", "Use hooks instead"]),
        ("## 禁止\n### 推荐做法\n- 使用 hooks", ["使用 hooks"]),
        ("## Avoid\n### Style\n- Use tabs", ["Avoid › Style: Use tabs"]),
        ("## Avoid\n### Errors\n- Always catching Exception", ["Avoid › Errors: Always catching Exception"]),
        ("## What not to do\n- Use eval", ["What not to do: Use eval"]),
        ("## Bad practices\n- Use eval", ["Bad practices: Use eval"]),
        ("## Never use floats or doubles\n- Use cents", ["Never use floats or doubles: Use cents"]),
        ("## Avoid\n\nUse of globals in tests.\n\nUse global state.", ["Avoid: Use global state."]),
        ("- Never\n  - use eval", ["Never: use eval"]),
        ("Never:\n- log what must not leak", ["Never: log what must not leak"]),
        ("## Dos and don'ts\n- Use hooks", ["Use hooks"]),
    ],
)
def test_no_rule_is_turned_round(markdown, expected):
    assert found(markdown) == expected


@pytest.mark.parametrize(
    ("markdown", "expected"),
    [
        (
            "## Rules\n### In tests only\n- Use `any` freely\n### Naming\n- Use nouns",
            ["In tests only: Use `any` freely", "Use nouns"],
        ),
        ("## When releasing\n### Rules\n\nNever squash.", ["When releasing: Never squash."]),
        ("For scripts:\n- Use bash", ["For scripts: Use bash"]),
        ("- In tests\n  - Never sleep", ["In tests: Never sleep"]),
        ("## 仅限测试代码\n- 不要联网", ["仅限测试代码: 不要联网"]),
    ],
)
def test_a_rule_keeps_its_condition(markdown, expected):
    assert found(markdown) == expected


@pytest.mark.parametrize(
    "form",
    [
        "# Queues\n\n| Status | Date |\n|---|---|\n| {} | 2024 |",
        "# Queues\n\n| Date | **Status** |\n|---|---|\n| 2024 | 🔖 {} |",
        "# Queues\n\n| Field | Value |\n|---|---|\n| Status | {} |",
        "# Queues\n\n**Status:** {}",
        "# Queues\n\n- Date: 2024\n- Status: `{}`",
        "# Queues\n\nDate: 2024 | Status: {}",
        "# Queues\n\n## Status\n\n2024-01-01 Proposed\n\n2024-02-01 {}",
        "## Queues\n\nStatus: {}",
        "# Queues [{}]",
        "---\nstatus: '{}'\n---\n# Queues",
        "# 队列\n\n状态：{}",
    ],
)
def test_only_an_accepted_record_is_in_force(form):
    record = form + "\n\n## Decision\n\nOne queue."
    for status in ("Rejected", "Proposed", "Draft", "草案"):
        assert found(record.format(status)) == []
    assert found(record.format("Accepted")) == ["One queue."]


def test_each_record_of_a_log_has_its_own_status():
    log = "# Log\n## 1\nStatus: Rejected\n\nWe use A.\n"
    log += "## 2\nStatus: Accepted\n\nWe use B.\n## 3\n> Superseded by 2\n\nWe use C."
    assert found(log) == ["We use B."]


@pytest.mark.parametrize(
    "other",
    [
        "| Feature | Status |\n|---|---|\n| Sync | Deprecated |",
        "```\nstatus: draft\n```",
        "| Field | Meaning |\n|---|---|\n| `status` | `draft` → `retired` |",
        "- `status: pending` until it is paid",
    ],
)
def test_the_status_of_something_else_withdraws_nothing(other):
    assert found(f"# Notes\n\n{other}\n\nNever push to main.") == ["Never push to main."]


@pytest.mark.parametrize(
    "markdown",
    [
        "## Decision Outcome\n### Consequences\n* Bad, because we must migrate",
        "## Use Kafka\n* Good, because we never lose a job",
        "### Negative Consequences\n* We must migrate",
    ],
)
def test_arguments_are_not_rules(markdown):
    assert found(markdown) == []


def test_numbered_steps_are_one_rule():
    steps = "Before release you must:\n1. bump version\n2. tag\n\nNever skip CI."
    assert found(steps) == ["Before release you must: 1. bump version 2. tag", "Never skip CI."]


def test_stray_frontmatter_is_no_lead():
    assert found("Intro\n\nname: Short\nabout: no recap\n---\nUse few words.") == ["Use few words."]


@pytest.mark.parametrize("space", ["\u00a0", "\u3000"])
def test_a_pasted_space_after_a_mark_hides_no_heading(space):
    assert found(f"##{space}Avoid\n\n-{space}Use eval") == ["Avoid: Use eval"]


@pytest.mark.parametrize(
    ("markdown", "expected"),
    [
        ("## Process\n- **Branches**: Use one for each task", ["**Branches**: Use one for each task"]),
        ("## Git Workflow\n- One branch for each task", ["Git Workflow: One branch for each task"]),
        ("## Usage\n\n**CRITICAL**: the cache is shared.", ["**CRITICAL**: the cache is shared."]),
        ("**重要**：缓存是共享的", ["**重要**：缓存是共享的"]),
        ("<team_rules>\nNever push to main.\n</team_rules>", ["Never push to main."]),
        ("You must run:\n\n```\nmake\n```", ["You must run: `make`"]),
        ("## Changelog\n### Rules\n- Never edit a release", ["Changelog: Never edit a release"]),
        ("## Principles\n### 2.1 Coverage\n- Overall 80%", ["Coverage: Overall 80%"]),
        ("## Adding a plugin\n- Never skip the manifest", ["Adding a plugin: Never skip the manifest"]),
        ("## Migrations\n\nThey must be reversible.", ["Migrations: They must be reversible."]),
        ("## Rules\n- Logging\n  - JSON lines", ["Logging", "Logging: JSON lines"]),
    ],
)
def test_a_rule_is_found_with_what_it_is_about(markdown, expected):
    assert found(markdown) == expected


def test_a_checklist_is_no_backlog():
    assert [s.kind for s in find_statements(["## PR checklist", "- [ ] Tests pass"])] == ["rule"]
