import pytest

from ustht_tui.features.scripts.commands import run_script
from ustht_tui.features.scripts.complete import complete
from ustht_tui.session.session import APP, SHELL


@pytest.mark.parametrize("prefix", ["", "/ustht ", "/user-thoughts ", "ustht ", "/ustht\u3000"])
def test_a_chain_runs_in_order_with_any_prefix(project, prefix):
    answer = project.ok("run", f"{prefix}instant on&&add Use pnpm --dim rules && {prefix}sortin")
    assert [step["command"] for step in answer["steps"]] == ["instant", "add", "sortin"]
    assert project.filed("rules") == ["Use pnpm"]


@pytest.mark.parametrize(
    "typed", ["mdbase show rules", "mdbase show --rules", "ｍｄｂａｓｅ\u3000show\u3000rules"]
)
def test_the_last_commands_items_are_the_runs(project, typed):
    project.file("rules", "Never push to main")
    assert project.ok("run", f"status && {typed}")["items"] == project.ok("mdbase", "show", "rules")["items"]


@pytest.mark.parametrize(
    ("typed", "kept"),
    [
        ("don't touch the users' data", None),
        ("'til Friday, don't deploy", None),
        ('Label it "Save", not "OK"', None),
        ('"Save" beats "OK"', None),
        ('the 13" screen matters', None),
        ("按钮文字用“确定”，不用「好的」", None),
        ("标题写“甲 && 乙”就行", None),
        ("第一\u3000第二  third", None),
        ("run `lint && test` first", None),
        (r"keep C:\new\table and $HOME", None),
        ("never pass --force or --dry to the deploy script", None),
        ("check space with df -h", None),
        ("-1 means unknown", None),
        ('"lint && test"', "lint && test"),
        ("'don't && do'", "don't && do"),
        (r'"say \"hi\""', 'say "hi"'),
        ("“整句加了引号”", "整句加了引号"),
        ("-- never use --force", "never use --force"),
        ("--dim rules flags first", "flags first"),
        ("flags last --dim=rules", "flags last"),
    ],
)
def test_free_text_is_kept_as_typed(project, typed, kept):
    assert len(project.ok("run", f"add {typed} && raw")["steps"]) == 2
    assert project.inbox() == [kept or typed]


def test_edit_and_ignore_take_free_text_too(project):
    project.capture("10:00", "old")
    project.ok("run", f"edit {project.id_of('old')} it's \"new\" && ignore --text that's all")
    assert (project.inbox(), project.ignored()) == (['it\'s "new"'], ["that's all"])


@pytest.mark.parametrize(
    ("typed", "kept"),
    [
        ("今天天气不错/ustht ignore", "今天天气不错"),
        ("it's lint && test /user-thoughts\u3000ignore ", "it's lint && test"),
        ("undo is a nice word /ustht ignore", "undo is a nice word"),
        ("status && add lunch --dim plans /ustht ignore", "lunch"),
    ],
)
def test_text_that_ends_in_ignore_is_never_a_command_or_a_thought(project, typed, kept):
    project.ok("add", "stays")
    project.ok("run", typed)
    assert (project.inbox(), project.ignored()) == (["stays"], [kept])


@pytest.mark.parametrize("typed", ["ignore", "/ustht ignore", "/ustht raw && /ustht ignore"])
def test_bare_ignore_takes_back_the_last_thought(project, typed):
    project.capture("10:00", "first")
    project.capture("10:01", "last")
    project.ok("run", typed)
    assert project.ignored() == ["last"]


def test_a_failure_stops_the_chain_and_what_was_done_is_told(project):
    ran = project.run("run", "add one && approve ffffffff && add two")
    assert (ran.status, project.inbox()) == (1, ["one"])
    assert "Added: one" in ran.out and "ffffffff" in ran.err


@pytest.mark.parametrize(
    ("typed", "hint"),
    [
        ("sortn", "sortin"),
        ("add two --dmi rules", "--dim"),
        ("add --dim rules", "TEXT"),
        ("watch", "shell"),
        ("raw -C ..", "-C"),
        ("", "missing"),
    ],
)
def test_wrong_usage_exits_2(project, typed, hint):
    for script in (typed, f"add one && {typed} && add three"):
        ran = project.run("run", script)
        assert ran.status == 2 and hint in ran.err
    assert project.inbox() == ["one"] and "Added: one" in ran.out + ran.err


def test_an_interval_ignores_what_arrives_and_ends_with_the_run(project):
    project.ok("run", "add a && ignore start && add b && ignore end && add c && ignore start && add d")
    project.ok("add", "e")
    assert (project.inbox(), project.ignored()) == (["a", "c", "e"], ["b", "d"])


def test_an_open_interval_is_swept_before_the_run_ends(project):
    session = project.session()
    session.caller = APP
    run_script(session, "ignore start")
    assert session.interval  # the app's interval outlives the line that opened it
    project.capture("10:00", "from an agent")
    session.caller = SHELL
    run_script(session, "status")
    assert (project.ignored(), session.interval, session.caller.runs_several) == (
        ["from an agent"],
        None,
        False,
    )


def test_dry_holds_for_the_whole_run_or_for_one_command(project):
    before = project.contents()
    assert project.ok("run", "add a && instant on && raw", "--dry")["dry"]
    assert project.contents() == before
    mixed = project.run("run", "add a && sortin --dry")
    assert project.inbox() == ["a"]
    assert "\n+- a\n" in mixed.out and "nothing was written" not in mixed.err


def test_help_is_at_hand(project):
    assert "--dim" in project.run("run", "add --help").out
    assert "sortin" in project.run("run", "help").out


@pytest.mark.parametrize(
    ("typed", "lines"),
    [
        ("sor", ["sortin"]),
        ("/ust", ["/ustht"]),
        ("/ustht raw && mdb", ["/ustht raw && mdbase"]),
        ("mdbase ", ["mdbase show", "mdbase export"]),
        ("mdbase show ui/", ["mdbase show ui/details", "mdbase show ui/outline"]),
        ("mdbase show --ru", ["mdbase show --rules"]),
        ("add it's late --dim de", ["add it's late --dim dev-stack"]),
        ("resort --re", ["resort --reverse", "resort --reject", "resort --reconsider"]),
        ("skill o", ["skill on", "skill off"]),
        ("ignore s", ["ignore show", "ignore start"]),
        ("backlog 1234 do", ["backlog 1234 doing", "backlog 1234 done"]),
        ("agent install cl", ["agent install claude"]),
        ("wat", []),
        ("nonsense ", []),
    ],
)
def test_completion_gives_whole_lines(project, typed, lines):
    assert complete(project.session(), typed) == lines


def test_completion_needs_no_store(bare):
    assert "init" in complete(bare.session(), "")
    assert complete(bare.session(), "move 1 --dim ") == []
