import pytest

from ustht_tui.agents.claude.projects import slug_of

PACKAGE = {"package.json": '{"scripts": {"test": "vitest"}}', "pnpm-lock.yaml": "", "Makefile": "test:\n"}
LONG = "- " + "word " * 19 + "xy\n"  # 100 bytes


def plant(repo, files):
    for name, text in {**PACKAGE, "src/main.py": "", **files}.items():
        repo.put(name, text)


@pytest.mark.parametrize(
    ("files", "fault"),
    [
        ({"CLAUDE.md": "Text\n@docs/gone.md\n"}, ("dead_import", "CLAUDE.md", 2)),
        ({"GEMINI.md": "@./gone.md\n"}, ("dead_import", "GEMINI.md", 1)),
        ({"CLAUDE.md": "@a.md\n", "a.md": "@b.md\n", "b.md": "@a.md\n"}, ("circular_import", "b.md", 1)),
        (
            {"CLAUDE.md": "@1.md\n", "6.md": ""} | {f"{n}.md": f"@{n + 1}.md\n" for n in range(1, 6)},
            ("deep_import", "4.md", 1),
        ),
        ({"AGENTS.md": "Ours\n", "AGENTS.override.md": "Mine\n"}, ("never_read", "AGENTS.md", 1)),
        ({"AGENTS.md": "Ours\n", "CLAUDE.md": "Other\n"}, ("never_read", "AGENTS.md", 1)),
        ({"AGENTS.md": LONG * 200, "api/AGENTS.md": LONG * 200}, ("agents_file_cut", "api/AGENTS.md", 128)),
        ({"CLAUDE.md": "Routes are in `src/routes.py`.\n"}, ("missing_path", "CLAUDE.md", 1)),
        ({"CLAUDE.md": "Never edit `src/legacy/db.py`.\n"}, ("missing_path", "CLAUDE.md", 1)),
        ({"CLAUDE.md": "部署用 scripts/deploy.sh。\n"}, ("missing_path", "CLAUDE.md", 1)),
        ({"CLAUDE.md": "```sh\n./release.sh\n```\n"}, ("missing_path", "CLAUDE.md", 2)),
        ({".claude/rules/ci.md": "Run `make lint` first.\n"}, ("missing_target", ".claude/rules/ci.md", 1)),
        ({"AGENTS.md": "```bash\npnpm run lint\n```\n"}, ("missing_script", "AGENTS.md", 2)),
        ({"AGENTS.md": "Set up with `npm install`.\n"}, ("wrong_manager", "AGENTS.md", 1)),
        ({"AGENTS.md": "Always use yarn, never pnpm.\n"}, ("wrong_manager", "AGENTS.md", 1)),
        (
            {"CLAUDE.md": "- Never commit to main.\n", ".claude/rules/git.md": "Never commit to main\n"},
            ("said_twice", ".claude/rules/git.md", 1),
        ),
    ],
)  # fmt: skip
def test_a_planted_fault_is_found_once(repo, files, fault):
    plant(repo, files)
    assert repo.faults() == [fault]


@pytest.mark.parametrize(
    "files",
    [
        {"CLAUDE.md": "Ask @alice about @types/node, `@gone.md`, @~/.claude/mine.md and @CLAUDE.local.md\n"},
        {"CLAUDE.md": "@AGENTS.md\n", "AGENTS.md": "Never commit directly to main.\n"},
        {"CLAUDE.md": "Never commit directly to main.\n", "AGENTS.md": "Never commit directly to main.\n"},
        {"AGENTS.md": "Use pnpm, never `npm install`. Run `make test`, `pnpm run test` and `npm install -g x`.\n"},
        {"AGENTS.md": "Logs go to `src/logs/app.log`. Please make sure of it.\n", ".gitignore": "*.log\n"},
        {"AGENTS.md": "On Windows it runs `npm install keyring`. Its plan is .tasks/plan.md.\n", ".tasks/x": ""},
        {"AGENTS.md": "See `src/cache.json`, `src/data/maps/` and `src/main.probe`.\n"},
        {"AGENTS.md": "Create `src/new.py`.\nSee `lib/db.py`.\n", "api/lib/db.py": ""},
    ],
)  # fmt: skip
def test_sound_files_are_left_in_peace(repo, files):
    plant(repo, files)
    assert repo.faults() == []


def test_thoughts_and_memories_are_held_against_the_files(repo, home):
    plant(repo, {"CLAUDE.md": "- Use tabs for indentation.\n- 按钮不要用蓝色\n"})
    memory = home / ".claude/projects" / slug_of(repo.path) / "memory"
    repo.put(memory / "style.md", "Use spaces for indentation.\n")
    repo.put(memory / "MEMORY.md", "- [style](style.md)\n")
    repo.ok("init")
    for minute, text in enumerate(["按钮不要用蓝色", "提交前运行 make lint", "Config is in src/config.py"]):
        repo.capture(f"09:0{minute}", text, "rules")
    repo.ok("sortin")
    assert sorted(code for code, *_ in repo.faults()) == [
        "missing_path",
        "missing_target",
        "said_twice",
    ]


@pytest.mark.parametrize(
    "marked",
    ["**Never commit files over 1MB.**", "_Never_ commit [files](https://example.com/a) over `1MB`."],
)
def test_a_rule_in_other_markup_is_said_twice_and_contradicts_nothing(repo, marked):
    plant(repo, {"CLAUDE.md": "- Never commit files over 1MB.\n"})
    repo.ok("init")
    repo.capture("09:00", marked, "rules")
    repo.ok("sortin")
    assert [code for code, *_ in repo.faults()] == ["said_twice"]


def test_too_many_descriptions_are_one_warning(repo):
    for number in range(30):
        repo.skill(f".claude/skills/s{number}", "Use when " + "word " * 120)
    assert repo.faults() == [("over_budget", ".claude/skills", None)]


def test_what_is_certain_is_fixed_and_can_be_undone(repo):
    before = "@style.md\r\n请看 @docs/api.md。\r\n@规范.md\r\n@gone.md\r\n"
    plant(repo, {"CLAUDE.local.md": before, "AGENTS.md": "Ours\n", "规范.md": "a\n"})
    for name in ("docs/style.md", "docs/api.md"):
        repo.put(name, "Text\n")
    skill = repo.skill(".agents/skills/ship", before="\ufeff")
    assert repo.context("codex")["ship"]["loaded"] == "never"
    assert sum(item["fixable"] for item in repo.json("doctor")["items"]) == 5
    repo.ok("doctor", "--fix")
    assert repo.faults() == [("dead_import", "CLAUDE.local.md", 4)]
    after = "@docs/style.md\r\n请看 @docs/api.md 。\r\n@./规范.md\r\n@gone.md\r\n\r\n@AGENTS.md\r\n"
    assert (repo.text("CLAUDE.local.md"), skill.read_bytes()[:3]) == (after, b"---")
    repo.ok("undo")
    assert repo.text("CLAUDE.local.md") == before


def test_text_that_determinflow_rejects_is_not_written(repo):
    repo.put("config/skills_config.json", "{}")
    error = repo.json("skills", "new", "setup", "--text", "Never run chmod 777 here.")["error"]
    assert (error["code"], "chmod 777" in error["message"]) == ("skills.scan_rejects", True)
    assert not (repo.path / "data").exists()


def test_a_broken_compressed_log_is_not_skipped_in_silence(stocked, home):
    (home / ".codex/sessions").mkdir(parents=True)
    (home / ".codex/sessions/rollout.jsonl.zst").write_bytes(b"\x28\xb5\x2f\xfd")
    assert "files.unreadable" in [notice["code"] for notice in stocked.ok("cards", "mine")["notices"]]


def test_a_pair_that_may_stand_is_not_raised_again(repo):
    plant(repo, {"CLAUDE.md": "Never commit to main.\n", ".claude/rules/git.md": "Never commit to main.\n"})
    (warning,) = repo.json("doctor")["items"]
    repo.ok("dismiss", warning["message"].rpartition(" ")[2].strip("`."))
    assert repo.faults() == []
