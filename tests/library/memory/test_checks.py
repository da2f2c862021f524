import pytest

REASONS = "\n\n**Why:** it broke once.\n**How to apply:** in reviews."


@pytest.mark.parametrize(
    ("kind", "text", "codes"),
    [
        ("feedback", "Keep commits small.", ["no_how", "no_why"]),
        ("feedback", "Keep commits small.\n\n**Why:**\n\n**How to apply:** always", ["no_why"]),
        ("idea", "Text", ["unknown_type"]),
        ("project", "The parser is in `src/old/parser.py`.", ["missing_file"]),
        ("project", "```python\ndef area(r):\n    return r * r\n```", ["holds_code"]),
        ("project", "- 3f2a9c1 Fix login\n- 77be0d2 Add tests\n- 9a1c4e8 Bump", ["holds_history"]),
        ("project", "Currently debugging the login test.", ["passing_state"]),
        ("project", "正在调试登录接口", ["passing_state"]),
        ("reference", "The token is ghp_" + "aB3dE6gH9jK2mN5pQ8sT1vW4yZ7cF0hL3oR6", ["secret"]),
    ],
)
def test_a_fault_is_reported(claude, kind, text, codes):
    claude.save("note", text, kind)
    assert claude.codes() == codes


@pytest.mark.parametrize(
    ("kind", "text"),
    [
        ("feedback", "Keep commits small." + REASONS),
        ("feedback", "提交要小。\n\n原因：方便回滚\n如何应用：每次提交时"),
        ("feedback", 'Never deploy on Friday, and never write "yesterday" in a changelog.' + REASONS),
        ("project", "Invoices go out in the last week of each month, and the next month starts clean."),
        ("project", "The freeze starts Thursday (2026-06-04). Standup is every Monday. Use `date.today()`."),
        ("project", "当前天气接口每周四更新，线上周期是七天，之后天数不限。"),
        ("project", "Routes are in `src/app.py`, also called `web/src/main.ts`; `src/old.py` was removed."),
        (
            "reference",
            "See https://example.com/docs/a.html, other-repo/docs/b.md, /etc/x/y.conf and src/*.py.",
        ),
        ("reference", "Reach staging like this:\n\n```sh\nssh staging\nsudo -i\n```"),
        ("project", "Legal asked for the rewrite, which began with commit 3f2a9c1."),
        ("user", "Is currently working on observability, and new to React."),
    ],
)
def test_an_ordinary_memory_is_left_alone(claude, kind, text):
    for name in ("src/app.py", "packages/web/src/main.ts", "web/README"):
        (claude.project.path / name).parent.mkdir(parents=True, exist_ok=True)
        (claude.project.path / name).touch()
    claude.save("note", text, kind)
    assert claude.problems() == []


@pytest.mark.parametrize(
    ("text", "absolute"),
    [  # written on Wednesday 2026-06-03
        ("It broke yesterday.", "It broke 2026-06-02."),
        ("Ship by Friday, review next Monday", "Ship by 2026-06-05, review 2026-06-08"),
        ("It failed on Monday and last Wednesday", "It failed on 2026-06-01 and 2026-05-27"),
        ("Agreed last week, due next month", "Agreed the week of 2026-05-25, due 2026-07"),
        ("Since last\xa0year", "Since 2025"),
        ("Hired 3 days ago", "Hired 2026-05-31"),
        ("周四前冻结，下周一发布", "2026-06-04前冻结，2026-06-08发布"),
        ("两天前决定，上个月立项", "2026-06-01决定，2026-05立项"),
    ],
)
def test_a_relative_date_is_offered_and_written_as_an_absolute_one(claude, text, absolute):
    claude.save("note", text)
    offers = [problem["message"] for problem in claude.problems()]
    written = claude.ok("dates", "note")["dates"]
    assert all(date["absolute"] in offer for date, offer in zip(written, offers, strict=True))
    assert (claude.ok("show", "note")["body"], claude.problems()) == (absolute, [])


def test_duplicates_and_contradictions(claude):
    claude.save("a", "Use pnpm for installing packages")
    claude.save("b", "use pnpm for installing packages.")
    claude.save("c", "Buttons have an 8px radius")
    claude.save("d", "Buttons have a 4px radius")
    claude.save("e", "Invoices are numbered per year")
    assert [claude.codes(name) for name in "abcde"] == [
        ["duplicate"],
        ["duplicate"],
        ["conflict"],
        ["conflict"],
        [],
    ]


def test_a_numbered_series_is_no_contradiction(claude):
    for number in range(5):
        claude.save(f"n{number}", f"The reading room has {number} lamps")
    assert claude.problems() == []


def test_text_that_repeats_claude_md(claude):
    (claude.project.path / "CLAUDE.md").write_text("# Rules\n\n- Run the linter before every commit.\n")
    claude.save("lint", "Run the linter before every commit")
    assert [problem["message"][:25] for problem in claude.problems()] == ["This repeats CLAUDE.md:3,"]


def test_a_readme_needs_no_line_in_the_index(claude):
    claude.save("lint", "Run the linter before every commit")
    claude.write("README.md", "# Memory\n\nOne file for each topic.\n")
    assert "not_indexed" not in claude.codes()
    claude.project.run("memory", "index")
    assert "README" not in claude.read("MEMORY.md")


def test_index_faults_and_the_exit_status(claude):
    claude.save("lost", "Text", index=False)
    assert (claude.codes(), claude.project.run("memory", "check").status) == (["no_index"], 0)
    claude.write(
        "MEMORY.md", f"- [Gone](gone.md)\n{'long ' * 50}\n[site](https://example.com/a.md) `[x](y.md)`\n"
    )
    assert claude.codes() == ["dead_index_link", "long_index_line", "not_indexed"]
    assert claude.project.run("memory", "check").status == 1
