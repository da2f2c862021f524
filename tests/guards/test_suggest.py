"""The guards that a wording suggests."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.evaluation.score_guards import read_set, stops
from ustht_tui.text.guard import Guard
from ustht_tui.text.guarding.suggest import suggest_guards

LINT = Guard("needs", "make lint", before="git commit")
NO_LOG = Guard("text", "console.log", within="src/")


@pytest.mark.parametrize(
    ("rule", "guard"),
    [
        ("Use pnpm, never npm", Guard("command", "npm")),
        ("用 pnpm，不要用 npm", Guard("command", "npm")),
        ("Don't use `npm`, `pnpm` is faster", Guard("command", "npm")),
        ("不要用 npm，pnpm 更快", Guard("command", "npm")),
        ("Never force push", Guard("command", "git push --force")),
        ("Never push to main", Guard("command", "git push origin main")),
        ("Never commit unless I ask", Guard("command", "git commit", remind=True)),
        ("Use `uv run pytest`, never bare `pytest`", Guard("command", "pytest", unless="uv run")),
        ("Don't edit `dist/`", Guard("path", "dist/")),
        ("Don't edit dist/, edit src/ instead", Guard("path", "dist/")),
        ("不要修改 dist/ 目录下的文件", Guard("path", "dist/")),
        ("`api.ts` is generated from `api.yaml`. Do not edit it by hand.", Guard("path", "api.ts")),
        ("gen/ 是自动生成的，不要手动修改", Guard("path", "gen/")),
        ("No `console.log` in `src/`", NO_LOG),
        ("In src/, never use console.log", NO_LOG),
        ("`src/` 里不要用 console.log", NO_LOG),
        ("不要在 `src/` 中使用 `console.log`", NO_LOG),
        ("Use `log.info()` instead of `print()`", Guard("text", "print(")),
        ("Avoid `setTimeout`", Guard("text", "setTimeout", remind=True)),
        ("Run `make lint` before committing", LINT),
        ("Don't forget to run make lint before you commit", LINT),
        ("Never commit without running `make lint`", LINT),
        ("提交前必须运行 `make lint`", LINT),
        ("Run `make lint` before `git push`", LINT._replace(before="git push")),
    ],
)
def test_a_plain_rule_suggests_its_guard(rule, guard):
    assert suggest_guards(rule) == (guard,)


@pytest.mark.parametrize(
    "rule",
    [
        "Keep functions short",
        "Do not create project files by hand",
        "No push notifications",
        "Use `console.log` for scripts",
        "Don't use anything but pnpm",
        "Don't edit anything outside `src/`",
        "不要修改 `src/` 以外的文件",
        "Don't change the port in `config.yaml`",
        "不要修改 `package.json` 中的版本号",
        "Don't create files in `src/`",
        "Don't delete `yarn.lock`",
        "Don't use `parseInt()` when a literal will do",
        "When offline, don't run `npm install`",
        "No need to run `make lint` before committing",
        "提交前不用跑 `make lint`",
        "Run `make lint` or `make check` before committing",
        "Edit `schema.sql` to change the client; never edit it by hand",
        "Should we stop using npm?",
        "Never run `mysql -uroot -pHunter2024x`",
    ],
)
def test_no_guard_fits(rule):
    assert suggest_guards(rule) == ()


@pytest.mark.parametrize(
    ("rule", "recommended"),
    [
        ("Always use pnpm", "$ pnpm install"),
        ("Use `rg` instead of `grep`", "$ rg TODO"),
        ("Never run `npm install`; use `npm install --save-exact`", "$ npm install --save-exact zod"),
        ("Never `git push --force`, use `git push --force-with-lease`", "$ git push --force-with-lease"),
        ("Use `python -m pytest`, not `pytest`", "$ python -m pytest"),
        ("不要用 `pip`，用 `uv pip install`", "$ uv pip install rich"),
        ("Use `Number.isNaN` instead of `isNaN`", "a.js: Number.isNaN(a)"),
        ("Don't edit `api/`. Edit `api/spec.yaml`", "api/spec.yaml: a"),
        ("Never use `unwrap()`. In tests, use `unwrap()`", "tests/a.rs: a.unwrap()"),
    ],
)
def test_what_the_rule_recommends_is_never_stopped(rule, recommended):
    assert not stops(suggest_guards(rule), recommended)


PIECES = [
    "never ",
    "不要",
    "use ",
    "edit ",
    "`",
    "npm ",
    "src/",
    " with the ",
    "--x",
    ", ",
    "\ue001",
    "\n",
    "**",
]


@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=3), max_size=30).map("".join))
def test_any_text_gives_guards_with_patterns_or_none(rule):
    assert all(guard.pattern for guard in suggest_guards(rule))


def test_spellings_and_near_misses_keep_their_scores():
    data = read_set("spellings.json")
    guards = [Guard("command", data["guard"])]
    assert sum(stops(guards, f"$ {line}") for line in data["spellings"]) >= 19
    assert not any(stops(guards, f"$ {line}") for line in data["near_misses"])


@pytest.mark.parametrize(
    ("rule", "guard"),
    [
        ("以后不要再用 npm 安装依赖", Guard("command", "npm")),
        ("npm 不要用", Guard("command", "npm")),
        ("请使用 uv 管理依赖", Guard("command", "pip install")),
        ("不要强制 push", Guard("command", "git push --force")),
        ("不要直接往 main 推送", Guard("command", "git push origin main")),
        ("不要帮我 commit", Guard("command", "git commit")),
        ("未经允许不要提交代码", Guard("command", "git commit", remind=True)),
        ("不要把 .env 提交到 git", Guard("command", "git add .env")),
        ("别动 dist 目录", Guard("path", "dist/")),
        ("不要对 `schema.sql` 做任何修改", Guard("path", "schema.sql")),
        ("src 目录下禁止使用 console.log", NO_LOG),
        ("CSS 里不要用 !important", Guard("text", "!important", "*.{css,scss,less}")),
        ("先跑 `make lint` 再提交", LINT),
        ("`make lint` 通过后才能提交", LINT),
        ("没跑 `make lint` 不要提交", LINT),
    ],
)
def test_chinese_says_it_in_any_order(rule, guard):
    assert suggest_guards(rule) == (guard,)


@pytest.mark.parametrize(
    "rule",
    [
        "可以不用 `make lint`",
        "不是不能用 npm",
        "npm 不能用了",
        "组件不要直接调用 `fetch()`",
        "不要改 dist 目录的结构",
        "不要提交没测过的代码",
        "先提交再跑 `make deploy`",
    ],
)
def test_chinese_that_permits_or_narrows_gets_none(rule):
    assert suggest_guards(rule) == ()


@pytest.mark.parametrize(
    "command",
    ["go get", "go mod tidy", "git cherry-pick", "git stash pop", "gh pr merge", "docker system prune -a",
     "npm audit fix --force", "npm run dev", "npx prisma db push", "make release", "docker"],
)  # fmt: skip
@pytest.mark.parametrize("wording", ["Never run {}", "Don't use {}.", "不要运行 {}", "禁止执行{}命令"])
def test_a_well_known_command_needs_no_code_marks(wording, command):
    assert suggest_guards(wording.format(command)) == (Guard("command", command),)


@pytest.mark.parametrize(
    ("rule", "patterns"),
    [
        ("Never run go get or go mod vendor", ["go get", "go mod vendor"]),
        ("Never use go run or go get", ["go run", "go get"]),
        ("Use go install instead of go get", ["go get"]),
        ("Run go mod tidy before committing", ["go mod tidy"]),
        ("提交前先跑 go mod tidy", ["go mod tidy"]),
        ("Don't run python directly", ["python"]),
        ("Use docker, and run pytest before committing", ["pytest"]),
        ("Never go get coffee", []),
        ("Don't use black", []),
        ("Don't use docker volumes", []),
        ("Don't run make all the time", []),
        ("不要用 docker 部署", []),
    ],
)
def test_without_code_marks_only_a_command_counts(rule, patterns):
    assert [guard.pattern for guard in suggest_guards(rule)] == patterns
