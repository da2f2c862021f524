"""What the doctor lists, what it only hints at, and what fails a project."""

import json
import subprocess
from base64 import urlsafe_b64encode

import pytest

from ustht_tui.library.weight import HINT_CODES, MINOR_CODES
from ustht_tui.text.secrets import has_secret

LONG = ("- " + "word " * 19 + "xy\n") * 400  # 40,000 bytes
KEY = "ghp_" + "q7Rw2Zk9Lm4Xv8Tb1Nc6Hy3Jd5Fs0PgAe2Ui"


@pytest.fixture(autouse=True)
def no_agent_on_the_path(monkeypatch):
    monkeypatch.setattr("ustht_tui.library.instructions.reach.shutil.which", lambda name: None)


def listed(repo):
    return sorted({item["code"] for item in repo.json("doctor")["items"] if not item["hint"]})


def test_every_weighed_code_has_a_sentence(repo):
    repo.ok("dismiss", *sorted(HINT_CODES | MINOR_CODES))


def test_what_keeps_a_rule_from_an_agent_comes_first_and_each_kind_counts_once(repo):
    repo.put("src/main.py", "")
    repo.put("AGENTS.md", "".join(f"See src/gone{n}.py\n" for n in range(30)) + LONG)
    repo.put(".claude/rules/release.md", "- A step\n" * 201)
    lines = repo.run("doctor").out.splitlines()
    assert [line for line in lines if not line.startswith(" ")] == [
        "skills.agents_file_cut (1)",
        "context.missing_path (30) · out of date",
        "0 errors, 2 warnings",
        "Not listed: 1 hint, 0 muted. `--all` lists them.",
    ]
    answer = repo.json("doctor")
    assert (answer["warnings"], answer["hints"]) == (32, 1)
    assert [item["code"] for item in answer["items"] if item["urgent"]] == ["skills.agents_file_cut"]


def test_the_files_of_an_agent_that_is_not_used_here_get_only_hints(repo, home):
    repo.put("AGENTS.md", LONG)
    repo.put(".agents/skills/ship/SKILL.md", "No frontmatter.\n")
    repo.put("GEMINI.md", "@./gone.md\n")
    repo.put(".cursorrules/style.md", "A folder, where Cursor expects a file.\n")
    (home / ".claude").mkdir(exist_ok=True)
    assert (listed(repo), repo.run("doctor").status) == ([], 0)
    assert repo.run("skills", "check").status == 1
    (home / ".codex").mkdir()
    assert listed(repo) == ["skills.agents_file_cut", "skills.no_frontmatter"]
    assert repo.run("doctor").status == 1


@pytest.mark.parametrize(("folder", "codes"), [("rules", []), ("notes", ["context.dead_import"])])
def test_a_dead_import_is_a_hint_if_the_file_that_it_means_loads_anyway(repo, home, folder, codes):
    (home / ".claude").mkdir(exist_ok=True)
    repo.put(".claude/CLAUDE.md", f"See @.claude/{folder}/style.md\n")
    repo.put(f".claude/{folder}/style.md", "Use tabs.\n")
    assert listed(repo) == codes
    assert ("--fix" in repo.run("doctor").err) == bool(codes)


def test_a_leak_is_listed_whoever_loads_the_file(repo, home):
    (home / ".claude").mkdir(exist_ok=True)
    repo.put(".cursor/rules/ci.mdc", f"---\nalwaysApply: true\n---\nPush with {KEY}\n")
    assert listed(repo) == ["skills.secret"]


@pytest.mark.parametrize(
    "files",
    [
        {".claude/skills/react/AGENTS.md": LONG, ".claude/skills/react/SKILL.md": "Steps.\n"},
        {".claude/skills/add/SKILL.md": "Steps.\n", ".claude/skills/add/files/x/SKILL.md": "Steps.\n"},
        {"CLAUDE.md": "Read [the plan](private/plan.md).\n", ".gitignore": "/private\n"},
        {".cursor/rules/README.md": "What these rules are for.\n"},
        {".claude/skills/shared/util.sh": "true\n"},
        {".claude/memory/MEMORY.md": "- A line\n" * 300},
        {"CLAUDE.md": "Claude's own text.\n" * 100, "AGENTS.md": "For the others.\n"},
        {".claude/skills/add/SKILL.md": "`git show b:scripts/a.py > scripts/a.py`, then run scripts/a.py\n"},
        {".claude/skills/add/SKILL.md": "Create `scripts/a.py`.\n\n创建 scripts/b.py。\n"},
        {"CLAUDE.md": "See [the server](../server/README.md).\n"},
        {"CLAUDE.md": "Run `pytest tests/test_filename.py`.\n"},
        {"CLAUDE.md": "It fetches the addon by `npm install` into its cache.\n", "pnpm-lock.yaml": ""},
        {"CLAUDE.md": "These were removed:\n\n- `src/red_team.py`\n"},
        {
            "CLAUDE.md": "## Roadmap\n\n### Export\n\nIt goes in `src/export.py`; see [this](docs/export.md).\n"
        },
        {"CLAUDE.md": "推荐使用 npm 脚本。Use npm workspaces.\n", "pnpm-lock.yaml": ""},
        {".claude/skills/ship/SKILL.md": "`cd api && pnpm release` runs `scripts/release.sh`.\n"},
        {".claude/commands/ship.md": "Deploy by `scripts/deploy.sh`.\n"},
        {".claude/skills/ship/SKILL.md": "---\nversion: 1\nversion: 2\n---\nSteps.\n"},
        {
            ".claude/skills/scan/SKILL.md": "Steps.\n",
            ".claude/skills/scan/scan.test.ts": f"secret = '{KEY[4:]}'\n",
        },
        {"tool/bundle/AGENTS.md": "See [the manifest](manifest.json).\n"},
        {"CLAUDE.md": "Pasted\u200b\u200b from a page.\n"},
        {"CLAUDE.md": "Write only below @./docs/plans/\n"},
        {"CLAUDE.md": "Mock `src/db.js`.\n", "src/db.ts": ""},
        {"CLAUDE.md": "Types go in `src/api.ts` or `src/api/`.\n", "src/api/user.ts": ""},
        {".claude/skills/pdf/SKILL.md": "Example: `scripts/rotate.py`\n"},
    ],
)
def test_what_projects_do_on_purpose_is_no_warning(repo, files):
    repo.put("src/main.py", "")
    for name, text in files.items():
        repo.put(name, text)
    assert listed(repo) == []


def test_a_missing_file_is_a_warning_only_if_the_project_had_it(repo):
    def commit():
        git = ["git", "-C", repo.path, "-c", "user.name=a", "-c", "user.email=a@example.com"]
        subprocess.run([*git, "add", "-A"], check=True)
        subprocess.run([*git, "commit", "-qm", "Change"], check=True)

    for name in ("src/main.py", "src/moved.py", "src/today.py", "docs/plan.md"):
        repo.put(name, "Text\n")
    repo.put("api/CLAUDE.md", "src/moved.py\nsrc/today.py\nsrc/never.py\n[a](../docs/plan.md)\n[b](b.md)\n")
    commit()
    (repo.path / "src/moved.py").rename(repo.path / "src/here.py")
    (repo.path / "docs/plan.md").unlink()
    commit()
    (repo.path / "src/today.py").unlink()
    hints = {item["line"]: item["hint"] for item in repo.json("doctor")["items"]}
    assert hints == {1: False, 2: False, 3: True, 4: False, 5: True}


def test_instructions_without_any_code_may_name_the_code_of_another_project(repo):
    repo.put("CLAUDE.md", "Routes are in `src/routes.py`.\n")
    assert listed(repo) == []


@pytest.mark.parametrize(
    ("text", "code"),
    [
        ("## Removed\n\n`src/a.py`\n\n## Layout\n\n`src/b.py`\n", "context.missing_path"),
        ("These were removed:\n\n- `src/a.py`\n\nRoutes are in `src/b.py`.\n", "context.missing_path"),
        ("# The app template\n\nRoutes are in `src/b.py`.\n", "context.missing_path"),
        ("Be brief." + "\u200b\u200c" * 8, "invisible.in_line"),
        ("Be brief.\U000e0068\U000e0069", "invisible.in_line"),
    ],
)
def test_the_excuses_reach_no_further(repo, text, code):
    repo.put("src/main.py", "")
    repo.put("CLAUDE.md", text)
    assert [item["code"] for item in repo.json("doctor")["items"] if not item["hint"]] == [code]


def test_a_lone_memory_file_in_a_repository_has_no_limit(repo):
    repo.put("MEMORY.md", "- A note.\n" * 300)
    assert listed(repo) == []
    repo.put("memory/2026-01-05.md", "A workspace has a log.\n")
    assert "memory.past_cut" in listed(repo)


def web_token(**claims):
    parts = [json.dumps(part).encode() for part in ({"alg": "HS256"}, {**claims, "iat": 1716239022})]
    return ".".join([*(urlsafe_b64encode(part).decode().rstrip("=") for part in parts), "q7Rw2Zk9Lm4Xv8Tb"])


@pytest.mark.parametrize(
    ("line", "is_listed"),
    [
        (f"export GH={KEY}", True),
        (web_token(role="service_role"), True),
        (web_token(role="anon"), False),
        (web_token(sub="1234567890"), False),
        ("The staging password is Vx9!mqT4rw", True),
        (f"```ts\nconst token = '{KEY}'\n```", True),
        ("-----BEGIN RSA PRIVATE KEY-----\n" + "q7Rw2Zk9" * 8 + "\n-----END RSA PRIVATE KEY-----", True),
        (
            "-----BEGIN RSA PRIVATE KEY-----\nMIIEq7Rw2Zk9Lm4Xv8Tb1Nc6Hy3J\n-----END RSA PRIVATE KEY-----",
            False,
        ),
        ("```ts\nconst form = { password: 'Vx9mqT4rwLk2' }\n```", False),
        ("mysql -u app -pVx9mqT4rwLk2", True),
        (f"Rotated: {KEY[:-2]}ab...", False),
        ("Token: `0x7aB3c91De45F02b8A6c7d1E93f5B24a8C60d7E19`", False),
        ("The `JWT Auth account` (ID: `7kQwErVBNmZxHJTP`)", False),
        ("signIn({ username: 'ann', password: 'pass123' })", False),
        ("Vx9mqT4rwLk2 is the node behind the login", False),
        ("postgres://app:hunter22@localhost/app", False),
        ('"api_key": "phc_q7Rw2Zk9Lm4Xv8Tb1Nc6Hy3Jd5Fs0PgAe2Ui"', False),
        ("OPENAI_API_KEY=sk-1234567890abcdefGHIJ", False),
    ],
)
def test_a_secret_that_looks_made_up_is_left_out(repo, line, is_listed):
    repo.put("CLAUDE.md", f"{line}\n")
    assert [item["code"] for item in repo.json("doctor")["items"]] == ["skills.secret"] * is_listed
    assert [item["code"] for item in repo.json("instructions", "check")["items"]] == ["skills.secret"]


@pytest.mark.parametrize(
    "line",
    [
        'grep -rn "password=" src/',
        "The check of the password: unhealthy; see the log",
        "It lives in `src/credential-store/file-store.ts`",
        "See [1Password setup](1password_setup.md)",
        "One pass in priority order: fixed-by-merged-PR",
        "const pass = result === expected;",
        'const status = check.passed ? "pass" : "fail";',
        'Each commit must pass: "Can I revert this alone?"',
    ],
)
def test_talk_and_code_are_no_secrets(line):
    assert not has_secret(line)


def test_an_instruction_file_that_an_agent_would_garble_is_listed(repo):
    repo.put("CLAUDE.md", "Use tabs.\n".encode("utf-16"))
    assert listed(repo) == ["skills.not_utf8"]


def test_an_unfinished_draft_fails_no_project(repo):
    repo.ok("drafts", "new", "pin-versions")
    answer = repo.ok("doctor")
    assert answer["errors"] == 0
    assert {(item["severity"], item["hint"]) for item in answer["items"]} == {("warning", True)}
    assert repo.run("drafts", "check").status == 1


def test_a_draft_names_each_error_once(repo):
    repo.ok("drafts", "new", "pin-versions")
    shown = repo.run("drafts", "show", "pin-versions").out
    problems = repo.ok("drafts", "show", "pin-versions")["problems"]
    assert {shown.count(problem["message"]) for problem in problems} == {1}


def test_status_counts_the_edits_that_wait(repo):
    repo.ok("init")
    repo.put("CLAUDE.md", "Use tabs.\n")
    assert repo.ok("changes")["items"] == []
    assert repo.ok("status")["edits"] == 0
    repo.put("CLAUDE.md", "Use tabs.\nPush to main.\n")
    assert repo.ok("status")["edits"] == 1
    assert "health.edits_wait" in [notice["code"] for notice in repo.ok("status")["notices"]]
