import pytest

from tests.hooks.replay import Agent, started
from ustht_tui.text.decisions import decisions_in

RULE = "From now on, never use inline styles."


@pytest.fixture
def agent(project):
    project.ok("instant", "on")
    return started(project)


@pytest.mark.parametrize(
    ("message", "found"),
    [
        (f"Fix the header. {RULE}", [RULE]),
        ("把标题改一下。以后提交信息一律用中文。", ["以后提交信息一律用中文。"]),
        ("Remember: the port is 4000. Now fix the error.", ["Remember: the port is 4000."]),
        ("记住：端口是 4000", ["记住：端口是 4000"]),
        ("修一下按钮，记住按钮是绿色的", ["记住按钮是绿色的"]),
        (
            "remember:\r\n- tabs in Go\r\n- spaces in YAML\r\n\r\nNow run the tests",
            ["tabs in Go", "spaces in YAML"],
        ),
        (
            "Always run `make a. b` first, e.g. before v1.2 ships.",
            ["Always run `make a. b` first, e.g. before v1.2 ships."],
        ),
        ("Fix the header, and from now on use tabs.", ["from now on use tabs."]),
        ("In API files, from now on use tabs.", ["In API files, from now on use tabs."]),
        ("修一下登录页，以后提交信息都用中文，然后跑一下测试", ["以后提交信息都用中文"]),
        ("<my-button> is our only button. Remember: no raw tags.", ["Remember: no raw tags."]),
        (f"@src/app.py is odd. {RULE}", [RULE]),
        ("Remember:\n```\nx\n```\nFix the footer please.", []),
        ("记住用户名的复选框坏了", []),
        ("ok, go on", []),
        ("Should we always use tabs?", []),
        ("记住了吗？", []),
        ("加一个记住密码的选项", []),
        ("```\n// always flush first\n```", []),
        ("```\nnever closed, and never typed", []),
        ("ERROR worker 3: always retry after a reset", []),
        ("    always indented like code", []),
        ("Remember: the database password is Tr0ub4dorHorse9", []),
        ("Remember: be kind\U000e0069\U000e0067", []),
        (f"[ustht]\n- {RULE}\n[/ustht]\nhello", []),
        (f"<hook_context>{RULE}</hook_context>\n\nNever log emails.", ["Never log emails."]),
    ],
)
def test_only_the_sentence_that_states_a_decision_is_taken(message, found):
    assert decisions_in(message) == found


@pytest.mark.parametrize("tool", ["claude", "codex", "gemini", "cursor"])
def test_a_decision_goes_to_the_inbox_and_the_prompt_is_stored_nowhere(project, tool, home):
    project.ok("instant", "on")
    told = started(project, tool).hears(f"Fix the zebra header. {RULE}")
    assert project.inbox() == [RULE] and "zebra" not in told
    files = [path for top in (home, project.path) for path in top.rglob("*") if path.is_file()]
    assert not [path for path in files if b"zebra" in path.read_bytes()]


def test_a_list_reaches_the_inbox_under_its_lead_in(project, agent):
    message = "Things you must not do:\n- use global variables\n- commit to main"
    agent.hears(message)
    assert project.inbox() == [message]


def test_with_instant_off_nothing_is_captured(project):
    started(project).hears("Remember: tabs")
    assert project.inbox() == []


@pytest.mark.parametrize("words", [RULE, "never use inline styles", "Never use inline styles."])
def test_the_agent_adding_the_same_words_makes_no_second_thought(project, agent, words):
    agent.hears(RULE)
    assert project.ok("add", words, "--dim", "ui/details")["id"] == project.id_of(RULE)
    assert [(item["text"], item["dimension"]) for item in project.items()] == [(RULE, "ui/details")]


def test_nor_does_it_once_the_person_has_decided_but_other_words_do(project, agent):
    agent.hears(RULE)
    project.ok("approve", project.id_of(RULE))
    assert not project.ok("add", RULE)["changed"]
    project.ok("add", "use inline styles")
    assert project.inbox() == ["use inline styles"]


def test_saying_it_again_adds_nothing_unless_it_was_set_aside(project, agent):
    project.file("rules", "Never log customer emails")
    for message in (RULE, RULE, "never log customer emails."):
        agent.hears(message)
    assert project.inbox() == [RULE]
    project.ok("ignore", project.id_of(RULE))
    agent.hears(RULE)
    assert project.inbox() == [RULE]


@pytest.mark.parametrize(
    "form",
    [
        "{} /ustht ignore",
        "{}\n/user-thoughts ignore ",
        "{} $ustht ignore",
        "{}／ustht ignore",
        "{} /ustht ignore吧",
        "/ustht ignore {}",
        "/ustht add {}",
    ],
)
def test_a_message_marked_ignore_or_meant_for_the_skill_is_not_captured(project, agent, form):
    agent.hears(form.format(RULE))
    assert project.items() == []


@pytest.mark.parametrize(
    "start",
    [
        "/ustht ignore start",
        "$ustht status && ignore start",
        "off the record /ustht ignore start",
        "/ustht ignore start以下别记",
    ],
)
def test_an_ignore_interval_holds_for_its_conversation(project, agent, start):
    agent.hears(start)
    agent.start("compact")
    project.ok("purge", "--history", "--yes")
    agent.hears("Remember: off the record")
    Agent(project, conversation="two").hears("Remember: elsewhere")
    agent.hears("/ustht ignore end")
    agent.hears("Remember: afterwards")
    assert project.inbox() == ["Remember: elsewhere", "Remember: afterwards"]


@pytest.mark.parametrize("form", ["/ustht ignore", "/ustht ignore --last"])
def test_a_bare_ignore_takes_back_what_was_just_captured_and_no_more(project, agent, form):
    agent.hears("Remember: earlier")
    agent.hears(RULE)
    assert "Don't run `ignore`" in agent.hears(form)
    assert agent.hears(form) == ""
    assert (project.inbox(), project.ignored()) == (["Remember: earlier"], [RULE])


@pytest.mark.parametrize(
    "unit", ["=", "id=0&", "QUJD", "?", " ", "\n", "`", "<a-b>\n", "请", "always ", "and "]
)
def test_a_huge_paste_is_read_to_its_end(unit):
    """With a pattern that isn't linear, this would never finish."""
    assert decisions_in(f"See {unit * 100_000} x\n\n{RULE}")[-1] == RULE


def test_an_interval_that_began_while_the_skill_was_off_holds(project, agent):
    project.ok("skill", "off")
    agent.hears("/ustht ignore start")
    project.ok("skill", "on")
    agent.hears("Remember: off the record")
    assert project.items() == []


def test_words_that_were_struck_out_or_differ_in_a_flag_are_added(project, agent):
    agent.hears(f"{RULE} Always use git branch -d")
    project.ok("sortin")
    project.ok("deprecate", project.id_of(RULE))
    for text in (RULE, "Always use git branch -D"):
        project.ok("add", text)
    assert project.inbox() == [RULE, "Always use git branch -D"]


def test_a_restated_thought_is_still_known_by_its_first_words(project, agent):
    agent.hears(RULE)
    project.ok("restate", project.id_of(RULE), "Styles live in CSS files")
    assert not project.ok("add", RULE)["changed"]
