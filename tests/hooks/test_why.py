"""`why` says how each thought reaches each agent, and lists the rules with their cost and last use."""

import pytest

from tests.hooks.replay import started
from tests.reviewed.people import as_agent
from ustht_tui.config.settings import user_config
from ustht_tui.features.conversations import usage
from ustht_tui.features.conversations.log import HookLog
from ustht_tui.store.format import stamps

RULE = "Never use inline styles"
SECRET = "Deploy with ghp_" + "a1B2c3D4e5F6" * 3


@pytest.fixture
def hooked(project):
    project.ok("agent", "install", "claude")
    project.ok("agent", "install", "codex")
    project.file("rules", RULE)
    return project


def why(project, words, tool="claude"):
    return next(item for item in project.ok("why", words)["items"] if item["tool"] == tool)


def verdict(project, words, tool="claude"):
    item = why(project, words, tool)
    return item["delivery"], item["reason_code"]


def crowd(project):
    """Leave room for only some of forty rules."""
    user_config().parent.mkdir(parents=True, exist_ok=True)
    user_config().write_text("[brief]\ncharacters = 1000\n")
    project.file(
        "rules", *(f"Service number {number:02} answers on a port of its own" for number in range(40))
    )


def test_each_agent_has_an_item(hooked):
    items = hooked.ok("why", hooked.id_of(RULE))["items"]
    deliveries = {item["tool"]: item["delivery"] for item in items}
    assert deliveries.items() >= {"claude": "start", "codex": "start", "gemini": "never"}.items()
    assert "ustht setup gemini" in why(hooked, RULE, "gemini")["mend"]


def test_words_find_the_thought_and_name_other_matches(hooked):
    hooked.file("rules", "按钮不要用蓝色", "Inline scripts need a nonce")
    assert hooked.ok("why", "蓝色")["thought"]["text"] == "按钮不要用蓝色"
    assert hooked.ok("why", "styles", "inline")["thought"]["text"] == RULE
    assert hooked.ok("why", "are inline styles used?")["thought"]["text"] == RULE
    assert [notice["code"] for notice in hooked.ok("why", "inline")["notices"]] == ["why.also_matches"]
    assert hooked.json("why", "kubernetes")["error"]["code"] == "why.no_match"
    assert hooked.json("why", "0123abcd")["error"]["code"] == "thoughts.no_such_id"


@pytest.mark.parametrize(
    ("words", "code"),
    [
        (["deprecate", "ID"], "why.struck_out"),
        (["deprecate", "--dim", "rules"], "why.dimension_deprecated"),
    ],
)
def test_what_was_decided_away_never_arrives_and_the_step_brings_it_back(hooked, words, code):
    hooked.ok(*(word.replace("ID", hooked.id_of(RULE)) for word in words))
    assert verdict(hooked, RULE) == ("never", code)
    follow_the_step(hooked, RULE)


def step(project, words):
    """The words of the command that `why` names as the mend."""
    return why(project, words)["mend"].split("`")[1].split()[1:]


def follow_the_step(project, words):
    """Run the command that `why` names. The thought must then arrive."""
    project.ok(*step(project, words))
    assert why(project, words)["delivery"] == "start"


def test_an_ignored_thought_and_a_pending_one(hooked):
    hooked.capture("09:00", "Prefer tabs")
    hooked.ok("ignore", hooked.id_of("Prefer tabs"))
    assert verdict(hooked, "tabs") == ("never", "why.ignored")
    hooked.ok(*step(hooked, "tabs"))
    assert verdict(hooked, "tabs") == ("never", "why.pending")
    follow_the_step(hooked, "tabs")


def test_an_expired_entry(hooked, monkeypatch):
    hooked.file("rules", "Freeze the schema")
    hooked.ok("scope", hooked.id_of("Freeze the schema"), "--until", "2998-01-01")
    monkeypatch.setattr(stamps, "today", lambda: "2999-01-01")
    assert verdict(hooked, "schema") == ("never", "why.expired")
    follow_the_step(hooked, "schema")


def test_a_done_task(hooked):
    hooked.ok("move", hooked.id_of(RULE), "--dim", "backlog")
    hooked.ok("backlog", hooked.id_of(RULE), "done")
    assert verdict(hooked, RULE) == ("never", "why.done")
    follow_the_step(hooked, RULE)


def test_with_the_skill_off(hooked):
    id = hooked.id_of(RULE)
    hooked.ok("skill", "off")
    assert why(hooked, id)["delivery"] == "never"
    follow_the_step(hooked, id)


def test_a_secret_is_held_and_masked(hooked):
    hooked.file("rules", SECRET)
    assert verdict(hooked, "Deploy") == ("never", "why.secret")
    assert "a1B2c3D4e5F6a1" not in hooked.run("why", "Deploy").out + hooked.run("why").out


def test_an_unreviewed_entry_waits_and_a_removed_one_is_still_told(hooked):
    id = hooked.id_of(RULE)
    hooked.write(
        "mdbase/details/rules.md", hooked.read("mdbase/details/rules.md").replace(RULE, "Skip the tests")
    )
    assert verdict(hooked, "Skip") == ("never", "why.unreviewed")
    removed = why(hooked, id)
    assert removed["delivery"] == "start" and "last reviewed" in removed["notes"][0]


def test_a_dimension_in_conflict_is_told_as_it_was_reviewed(hooked):
    id = hooked.id_of(RULE)
    conflict = "<<<<<<< HEAD\n- Ship on Fridays\n=======\n- Ship on Mondays\n>>>>>>> other\n"
    hooked.write("mdbase/details/rules.md", hooked.read("mdbase/details/rules.md") + conflict)
    assert why(hooked, id)["delivery"] == "start"
    assert verdict(hooked, "Fridays") == ("never", "why.unreadable")


def test_an_imported_rule_comes_from_its_file_even_once_it_is_struck_out(hooked):
    (hooked.path / "CLAUDE.md").write_text("# Rules\n\n- Always run the linter before committing.\n")
    hooked.ok("import", hooked.path / "CLAUDE.md")
    loaded = why(hooked, "linter")
    assert (loaded["delivery"], loaded["line"]) == ("file", 3) and "CLAUDE.md:3" in loaded["reason"]
    assert why(hooked, "linter", "codex")["delivery"] == "start"
    started(hooked)
    assert why(hooked, "linter")["last_told"]
    hooked.ok("deprecate", loaded["id"])
    assert verdict(hooked, "linter") == ("file", "why.said_anyway")
    assert verdict(hooked, "linter", "codex") == ("never", "why.struck_out")


def test_a_kept_brief_arrives_without_hooks_unless_it_is_cut_off(project):
    project.file("rules", RULE)
    project.ok("brief", "--write", "AGENTS.md", "--keep")
    assert why(project, RULE, "codex")["delivery"] == "file"
    agents = project.path / "AGENTS.md"
    agents.write_text("Some words about the project.\n" * 1200 + agents.read_text())
    cut = why(project, RULE, "codex")
    assert cut["delivery"] == "never" and "stops reading" in cut["notes"][0]


def test_a_scoped_rule_is_also_told_at_its_files(hooked):
    hooked.ok("scope", hooked.id_of(RULE), "--paths", "web/**")
    assert "reads or edits one of its files" in why(hooked, RULE)["notes"][0]


@pytest.mark.parametrize(("encoding", "line_end"), [("utf-8", "\n"), ("utf-8-sig", "\r\n")])
def test_a_loaded_line_that_says_otherwise_is_named(hooked, encoding, line_end):
    lines = ["- Keep functions short.", "", "# Style", "", "Always use inline styles."]
    (hooked.path / "CLAUDE.md").write_bytes(line_end.join(lines).encode(encoding))
    hooked.capture("09:00", "Keep functions short.")
    assert why(hooked, "functions")["line"] == 1
    line = why(hooked, RULE)["says_otherwise"]
    assert (line["line"], line["excerpt"]) == (5, "Always use inline styles.")
    assert why(hooked, RULE, "codex")["says_otherwise"] is None
    assert "CLAUDE.md:5" in hooked.run("why", RULE).out


def test_what_has_no_room_is_what_the_hook_leaves_out(hooked):
    crowd(hooked)
    told = started(hooked, conversation="other").start("clear")
    items = hooked.ok("why", "--tool", "claude")["items"]
    assert {item["delivery"] for item in items} == {"start", "on-demand"}
    assert all((item["text"] in told) == (item["delivery"] == "start") for item in items)
    left_out = [item for item in items if item["delivery"] == "on-demand"]
    for words in (["status"], ["context", "claude"], ["doctor"], ["why"]):
        ran = hooked.run(*words)
        assert f"no room for {len(left_out)} entries" in ran.out + ran.err, words
    follow_the_step(hooked, left_out[0]["id"])


def test_last_told_outlasts_the_conversations_and_goes_with_a_purge(hooked):
    assert why(hooked, RULE)["last_told"] is None
    started(hooked, "claude", "first")
    for number in range(41):
        started(hooked, "codex", f"later {number}")
    assert {found.tool for found in HookLog(hooked.session().state).conversations()} == {"codex"}
    assert why(hooked, RULE)["last_told"]
    hooked.ok("purge", "--history", "--yes")
    assert why(hooked, RULE)["last_told"] is None


def test_only_an_agents_recall_counts_and_its_query_is_not_kept(hooked):
    hooked.file("rules", "Amounts are whole cents, in every table, export and message that we send")
    hooked.ok("recall", "inline")
    assert why(hooked, RULE)["last_recalled"] is None
    with as_agent():
        hooked.ok("recall", "cents for zanzibar")
    assert why(hooked, "cents")["last_recalled"]
    assert not any(b"zanzibar" in path.read_bytes() for path in hooked.session().state.glob("agents/*"))
    assert hooked.ok("why")["items"][0]["text"] == RULE
    assert hooked.ok("why", "--sort", "cost")["items"][1]["text"] == RULE


def test_recall_works_where_its_use_cannot_be_recorded(hooked):
    state = hooked.session().state
    (state / "agents/usage.jsonl").mkdir(parents=True)
    with as_agent():
        assert hooked.ok("recall", "inline")["items"]


def test_the_record_of_use_stays_small_and_loses_nothing(tmp_path):
    usage.note_usage(tmp_path, usage.RECALLED, "codex", ["mdbase:early"])
    with (tmp_path / "usage.jsonl").open("a") as file:
        file.write('\n[1, 2\n["soon", "told", "codex", ["mdbase:damaged"]]')
    for _ in range(300):
        usage.note_usage(tmp_path, usage.TOLD, "claude", [f"mdbase:{number:08}" for number in range(200)])
    assert sum(path.stat().st_size for path in tmp_path.iterdir()) < 300_000
    assert len(usage.read_usage(tmp_path)) == 201


def test_an_agent_is_not_shown_an_ignored_thought(hooked):
    id = hooked.id_of(RULE)
    hooked.ok("ignore", id)
    with as_agent():
        assert hooked.json("why", id)["error"]["code"] == "session.ignored_refused"
        assert hooked.json("why", "inline")["error"]["code"] == "why.no_match"


async def test_the_detail_has_the_same_lines(hooked):
    (hooked.path / "CLAUDE.md").write_text("Always use inline styles.\n")
    async with hooked.open() as app:
        await app.press("2")
        await app.sees("Claude Code: at the start")
        await app.sees("CLAUDE.md:1")
        assert "in force" not in app.screen
        await app.press("d")
        await app.sees("It is struck out.")


async def test_the_list_marks_what_has_no_room_and_the_header_counts_it(hooked):
    crowd(hooked)
    left_out = sum(item["delivery"] == "on-demand" for item in hooked.ok("why")["items"])
    async with hooked.open() as app:
        await app.press("2")
        await app.sees(f"Y {left_out} on demand")
        await app.sees("inline styles")
        assert "on demand" in next(line for line in app.screen.split("\n") if "number 00" in line)
        await app.press("^")
        await app.sees("Claude Code: at the start")


async def test_dead_weight_is_marked_and_retired_in_one_change(hooked):
    hooked.file("rules", "Serve on port 3000 unless the staging proxy is up", "Use tabs")
    async with hooked.open() as app:
        await app.press("Y")
        await app.sees("3 rules")
        await app.press("space", "space", "d")
        await app.sees("1 rule,")
        assert hooked.filed() == ["Use tabs"]
        await app.press("u")
        await app.sees("3 rules")
        await app.press("G", "enter")
        assert app.cursor == "Use tabs"
