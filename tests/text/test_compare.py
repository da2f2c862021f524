import pytest
from hypothesis import given
from hypothesis import strategies as st

from ustht_tui.text.judging.compare import relate
from ustht_tui.text.judging.identity import identity_key, same_wording


@pytest.mark.parametrize(
    ("a", "b"),
    [
        ("Use MySQL", "use  mysql."),
        ("Use MySQL", " Ｕｓｅ　ＭｙＳＱＬ ！"),
        ("数据库用 MySQL", "数据库用MySQL。"),
        ("先测试，再合并", "先测试, 再合并"),
        ("tests, then docs", "tests,then docs"),
        ("café", "cafe\u0301"),
    ],
)
def test_case_width_spacing_and_closing_punctuation_do_not_count(a, b):
    assert identity_key(a) == identity_key(b)
    assert relate(a, b)[:2] == ("duplicate", 1.0)


@pytest.mark.parametrize(
    ("a", "b"),
    [
        ("Use C", "Use C++"),
        ("Use C", "Use C#"),
        ("Wait 1.5 s", "Wait 15 s"),
        ("a b", "ab"),
        ("sizes 1, 500", "sizes 1,500"),
        ("limit 10²", "limit 102"),
        ("offset -1", "offset 1"),
        ("Cap at 50%", "Cap at 50"),
        ("Never run git add .", "Never run git add"),
        ("?", "!"),
        ("Delete with git branch -d", "Delete with git branch -D"),
        ("Read API_URL", "Read api_url"),
        ("API_URL is required", "api_url is required"),
        ("Call `Close`", "Call `close`"),
        ("The field is userId", "The field is userid"),
        ("Edit README.md", "Edit readme.md"),
        ("Limit uploads to 5 MB", "Limit uploads to 5 Mb"),
        ("Time out at 5m", "Time out at 5M"),
        ("Dates read YYYY-MM-DD", "Dates read YYYY-mm-DD"),
        ("删除分支用-d", "删除分支用-D"),
    ],
)
def test_whatever_may_change_the_meaning_counts(a, b):
    assert identity_key(a) != identity_key(b)


@pytest.mark.parametrize(
    ("a", "b", "reason"),
    [
        ("use MySQL", "switch to PostgreSQL", "another choice: MySQL / PostgreSQL"),
        ("数据库用 MySQL", "数据库从 MySQL 换成 SQLite", "another choice: MySQL / SQLite"),
        ("Use tabs, not spaces", "Use spaces, not tabs", "another choice: tabs / spaces"),
        ("Maps are drawn with Foomap", "Maps are drawn with Barmap", "another choice: Foomap / Barmap"),
        ("Button radius 8px", "Button radius 4px", "another number: 8px / 4px"),
        ("Button radius 8px", "Change the button radius to 4px from 8px", "another number: 8px / 4px"),
        ("Accent colour #112233", "Accent colour #112244", "another number: #112233 / #112244"),
        ("Offset the badge by 2px", "Offset the badge by -2px", "another number: 2px / -2px"),
        ("重试三次", "重试五次", "another number: 三次 / 五次"),
        ("按钮用蓝色", "按钮不要用蓝色", "rules it out"),
        ("用分号", "不要用分号", "says no"),
        ("Delete old logs", "Don't delete old logs", "says no"),
        ("Uploads are at most 5 MB", "Uploads are at least 5 MB", "turned round"),
        ("Run the linter before the tests", "Run the linter after the tests", "turned round"),
        ("Prefer composition over inheritance", "Prefer inheritance over composition", "turned round"),
        ("Delete with git branch -d", "Delete with git branch -D", "-d / -D"),
        ("The firmware logs over UART", "The firmware logs over RTT instead of UART", "rules it out"),
        ("The firmware logs over UART", "Switch the firmware logs from UART to RTT", "rules it out"),
        (
            "The firmware logs over the debug probe",
            "never mind, stay on the debug probe for firmware logs",
            "change",
        ),
        ("Always remove dead code", "Never remove dead code", "says no"),
        (
            "Always mock the queue, since it is slow to start",
            "Never mock the queue: that hid a real outage",
            "says no",
        ),
        ("All code must pass `make lint`", "All code must pass `just lint`", "make lint / just lint"),
        ("先做报表再做搜索", "先做搜索再做报表", "turned round"),
    ],
)
def test_a_change_of_mind_is_never_a_duplicate(a, b, reason):
    assert relate(a, b).kind == relate(b, a).kind == "conflict"
    assert reason in str(relate(a, b).reason)


@pytest.mark.parametrize(
    ("a", "b"),
    [
        ("Sessions last 1 hour", "A session expires after 60 minutes"),
        ("Never merge without a review", "Review before merging"),
        ("Indent with tabs instead of spaces", "Use tabs for indentation"),
        ("Before merging, run the tests", "Run the tests before merging"),
        ("Drop the legacy API", "Delete the old API"),
        ("The sidebar is on the left", "侧边栏放左边"),
        ("每页二十五条", "每页 25 条"),
    ],
)
def test_a_rewording_is_a_duplicate_but_not_identical(a, b):
    assert relate(a, b).kind == "duplicate"
    assert relate(a, b).score < 1


@pytest.mark.parametrize(
    ("a", "b"),
    [
        ("The login page is dark", "The checkout page is light"),
        ("Use Redis for the cache", "Use Kafka for the queue"),
        ("图标 16px", "头像 32px"),
        ("", "Use MySQL"),
        ("Lint: `uv run --frozen ruff check`", "Test: `uv run --frozen pytest`"),
    ],
)
def test_another_subject_is_unrelated(a, b):
    assert relate(a, b) is None


def test_a_reason_quotes_nothing_of_a_secret():
    relation = relate(
        "use postgres with password Tr0ub4dorHorse9", "use postgres with password C0rrectStaple77"
    )
    assert relation.reason.code == "judgement.alike"


def test_long_texts_that_differ_only_at_the_end_are_not_duplicates():
    opening = "Keep the importer strict about dates and currencies. " * 20
    assert relate(opening + "Allow blanks.", opening + "Refuse blanks.") is None


WORDS = [
    "not",
    "from",
    "to",
    "instead",
    "8",
    "px",
    "a",
    "week",
    "MySQL",
    "SQLite",
    "换成",
    "不",
    "十",
    ",",
    "#fff",
]
sentences = st.lists(st.sampled_from(WORDS) | st.text(max_size=6), max_size=10).map(" ".join)


@given(sentences, sentences)
def test_any_two_texts_can_be_compared(a, b):
    assert relate(a, a).score == 1
    if relation := relate(a, b):
        assert (relation.score == 1) == same_wording(a, b)
        assert relation.reason.render("en") != relation.reason.render("zh")


@pytest.mark.parametrize(
    ("plain", "marked"),
    [
        ("Never commit to main.", "**Never commit to main.**"),
        ("Never commit to main.", "_Never_ commit to *main*."),
        ("Never commit to main.", "__Never commit to main__."),
        ("Never commit to main.", "**Never commit to _main_**"),
        ("Never commit to main.", "<b>Never</b> commit to <code>main</code>"),
        ("Never commit to main.", "*Never commit to main."),  # the first of two sentences in italics
        ("Never commit to main.", "Never commit to main.*"),
        ("Keep the secrets in .env", "**Keep the secrets in `.env`**"),
        ("Files are at most 1MB.", "***Files are at most 1MB.***"),
        ("Call Close when done", "Call `Close` when done"),
        ("Name it user_id", r"Name it user\_id"),
        ("Note: use pnpm", "**Note:** use [pnpm](https://pnpm.io/installation)"),
        ("Follow the style guide", "Follow the [style guide][style]"),
        ("Follow the style guide", "Follow the [[style guide]]"),
        ("See https://example.com/a", "See <https://example.com/a>"),
        ("Ignore **/*.ts and src/**", "Ignore `**/*.ts` and `src/**`"),
        ("Keep __init__.py empty", "Keep `__init__.py` empty"),
        ("注意：按钮不要用蓝色。", "**注意：**按钮*不要*用`蓝色`。"),
    ],
)
def test_markup_does_not_make_two_wordings_differ(plain, marked):
    for relation in (relate(plain, marked), relate(marked, plain)):
        assert (relation.kind, relation.score, relation.sure) == ("duplicate", 1.0, True)
    assert identity_key(plain) != identity_key(marked)  # stored keys are made from it


@pytest.mark.parametrize(
    ("a", "b"),
    [
        ("Call `Close` when done", "Call **`close`** when done"),
        ("Follow the [guide](docs/a.md)", "Follow the [guide](docs/b.md)"),
        ("Use tabs", "~~Use tabs~~"),
        ("Ignore src/**/*.ts", "Ignore src/*.ts"),
        ("Ignore *.log and *.tmp", "Ignore .log and .tmp"),
        ("Keep __init__.py empty", "Keep init.py empty"),
        ("Name it a_b_c", "Name it abc"),
        ("Pass *args and **kwargs", "Pass args and kwargs"),
        ("Write `**bold**`", "Write `bold`"),
    ],
)
def test_marks_that_mean_something_count(a, b):
    relation = relate(a, b)
    assert relation is None or relation.score < 1


def test_emphasis_hides_no_contradiction():
    relation = relate("__Always__ squash before merging", "_Never_ squash before merging")
    assert (relation.kind, relation.sure) == ("conflict", True)
