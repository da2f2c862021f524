import pytest

from tests.library.cards.samples import LOCK, SOURCE, TODAY, files_in, flat, put, v3
from ustht_tui.library.cards.card import read_card
from ustht_tui.library.cards.drafts import plan_from_thought
from ustht_tui.library.cards.listing import load_drafts
from ustht_tui.session.file_changes import change_files

WHOLE = (
    "--description", "Rule: quote $paths # always", "--trigger", "A path has a space.", "--fix", "Quote $fix.",
    "--reuse", "In shells.", "--verify", "shellcheck *.sh", "--expected", "0", "--failure-next", "Read it.",
)  # fmt: skip


def codes(answer):
    return [problem["code"].removeprefix("cards.") for problem in answer["items"]]


def test_a_draft_with_every_flag_can_be_published_as_it_is(bare, library):
    answer = bare.ok("drafts", "new", "quote-paths", *WHOLE)
    assert (answer["path"], answer["problems"]) == (str(library.drafts / "quote-paths.md"), [])
    bare.ok("drafts", "publish", "quote-paths", "--yes")
    card = bare.ok("cards", "show", "quote-paths")
    assert card["description"] == "Rule: quote $paths # always"
    assert "Quote $fix." in card["body"]
    assert "<!--" not in card["body"]


def test_a_bare_template_is_not_ready(bare):
    bare.ok("drafts", "new", "later")
    assert set(codes(bare.json("drafts", "check"))) == {"field_missing", "section_empty"}
    assert bare.json("drafts", "publish", "later", "--yes")["error"]["code"] == "publish.unfit"


@pytest.mark.parametrize("id", ["../up", "Two Words", "a--b", "x" * 65])
def test_an_id_is_kebab_case(bare, id):
    assert bare.json("drafts", "new", id)["error"]["code"] == "cards.bad_id"


def test_a_lesson_is_written_once(bare, library):
    library.draft()
    assert bare.json("drafts", "new", "stale-lock", "--force")["error"]["code"] == "cards.draft_exists"
    again = ("drafts", "new", "other-name", "--description", LOCK.upper())
    assert "drafted already" in bare.json(*again)["error"]["message"]
    bare.ok("drafts", "reject", "stale-lock")
    assert "rejected" in bare.json(*again)["error"]["message"]
    reworded = bare.ok(
        "drafts", "new", "git-lock", "--description", "When index.lock exists, delete the stale file"
    )
    assert reworded["notices"][0]["code"] == "cards.like_rejected"
    assert bare.ok(*again, "--force")["notices"][0]["code"] == "cards.was_rejected"


def test_rejecting_is_undone_with_its_count(bare, library):
    before = library.draft().read_bytes()
    bare.ok("drafts", "reject", "stale-lock")
    assert (listed := bare.ok("drafts"))["items"] == []
    assert listed["rejected"] == 1
    bare.ok("undo")
    assert (library.drafts / "stale-lock.md").read_bytes() == before
    assert bare.ok("drafts")["rejected"] == 0


def test_changing_the_type_changes_one_word(bare, library):
    before = library.draft().read_text()
    bare.ok("drafts", "type", "stale-lock", "principle")
    assert (library.drafts / "stale-lock.md").read_text() == before.replace("engineering", "principle")
    path = put(library.drafts / "seed.md", flat())
    bare.ok("drafts", "type", "team-seed-runs", "engineering")
    assert path.read_text() == flat().replace("domain: research", "domain: coding")


@pytest.mark.parametrize(
    ("fields", "code", "severity"),
    [
        ({"type": "incident"}, "field_choice", "error"),
        ({"verify_expected": None}, "field_missing", "error"),
        ({"tags": "[a, b]"}, "field_not_text", "error"),
        ({"description": "long " * 300}, "field_long", "error"),
        ({"last_verified": "2999-01-01"}, "date_future", "error"),
        ({"created": "1/3/2025"}, "date_form", "error"),
        ({"fix": "TODO"}, "section_empty", "error"),
        ({"fix": "Use ghp_" + "Zq7Lm2Xv9Rt4" * 3}, "secret", "error"),
        ({"trigger": "The build broke yesterday."}, "trigger_one_off", "warning"),
        ({"trigger": "今天构建失败了"}, "trigger_one_off", "warning"),
        ({"verify_command": "check that it works"}, "verify_vague", "warning"),
        ({"fix": "Look in /home/kit/work."}, "private", "warning"),
        ({"fix": "连接192.168.4.20即可"}, "private", "warning"),
    ],
)
def test_the_checklist_finds(bare, library, fields, code, severity):
    library.draft(**fields)
    answer = bare.json("drafts", "check")
    assert (codes(answer), answer["items"][0]["severity"]) == ([code], severity)


def test_public_addresses_and_fenced_headings_are_no_fault(bare, library):
    fix = "Use 127.0.0.1, 10.0.0.0/8, git@github.com and /home/user.\n\n```\n## Trigger\n" + SOURCE + "```"
    library.draft(fix=fix)
    assert bare.ok("drafts", "check")["items"] == []
    bare.ok("drafts", "publish", "stale-lock", "--yes")
    assert (library.cards / "stale-lock.md").read_text().count("draft-source") == 1


def test_a_chinese_summary_is_asked_for_only_where_cards_have_one(bare, library):
    library.draft()
    library.card("first", summary_zh="先固定版本")
    assert codes(bare.ok("drafts", "check")) == ["summary_zh"]


@pytest.mark.parametrize("content", [b"", b"just notes\n", b"---\nname: [\n---\n", b"\0\xff\xfe\xfd\xfc" * 9])
def test_a_broken_draft_is_listed_and_can_be_rejected(bare, library, content):
    path = put(library.drafts / "broken.md", content)
    (item,) = bare.ok("drafts")["items"]
    assert "error" in [problem["severity"] for problem in item["problems"]]
    assert bare.run("drafts", "show", item["id"]).status == 0
    bare.ok("drafts", "reject", item["id"])
    assert not path.exists()


def test_details_show_similar_cards_and_the_diff(bare, library):
    library.card(fix="The old way.")
    library.card("index-lock", description="Delete index.lock when git says that the file exists.")
    library.card("pin-versions", description="Pin tool versions in CI.")
    library.draft()
    _, similar, replaces, _ = load_drafts(bare.session().settings, None).items[0].details()
    assert [line.values["id"] for line in similar.lines] == ["index-lock"]
    assert {"-The old way.", "+Remove it."} <= set(replaces.diff)


def test_a_promoted_thought_keeps_its_wording(bare):
    text, session = '按钮: "不要" 用蓝色 # $id \\1\n  second line', bare.session()
    plan = change_files(session, lambda: plan_from_thought(session.settings, "no-blue", text, "a --> b"))
    draft = read_card(plan.changes[0].path)
    assert (plan.result["id"], draft.section("fix"), draft.head.strict) == ("no-blue", text, True)
    assert draft.lines[-1].count("-->") == 1


def test_publishing_with_nothing_configured(bare, library):
    draft = library.draft()
    before = draft.read_bytes()
    bare.ok("drafts", "publish", "stale-lock", "--yes")
    assert (library.cards / "stale-lock.md").read_text() == v3(last_verified=f'"{TODAY()}"')
    assert library.rows("registry")[0]["summary"] == LOCK
    assert library.rows("stats") == {"stale-lock": {"consulted": 0, "helped": 0, "no_effect": 0}}
    assert (draft.exists(), bare.ok("drafts")["accepted"]) == (False, 1)
    bare.ok("undo")
    assert (draft.read_bytes(), files_in(library.cards), bare.ok("drafts")["accepted"]) == (before, {}, 0)


def test_publishing_asks_first(bare, library, home):
    library.draft()
    before = files_in(home)
    asked = bare.run("drafts", "publish", "stale-lock")
    assert (asked.status, asked.out) == (1, bare.run("drafts", "publish", "stale-lock", "--dry").out)
    assert "Publishing stale-lock will:" in asked.out
    assert bare.run("--readonly", "drafts", "publish", "stale-lock", "--yes").status == 1
    assert files_in(home) == before


@pytest.mark.parametrize("encode", [str.encode, lambda text: text.replace("\n", "\r\n").encode("utf-16")])
def test_publishing_a_file_into_a_repository_layout(bare, tmp_path, encode):
    put(tmp_path / "site/ai/cards/first.md", v3("first"))
    path = put(tmp_path / "anywhere/stale-lock.md", encode(v3() + SOURCE.strip()))
    bare.ok("drafts", "publish", path, "--root", tmp_path / "site/ai/cards", "--yes")
    assert (tmp_path / "site/ai/cards/stale-lock.md").read_bytes() == v3(
        last_verified=f'"{TODAY()}"'
    ).encode()
    assert bare.ok("cards", "registry", "--check", "--root", tmp_path / "site")["items"] == []
    assert (tmp_path / "site/static/ai/stats.json").exists()


def test_a_revision_keeps_the_counts_and_retires_what_it_supersedes(bare, library, tmp_path):
    library.card(fix="The old way.")
    library.card("older")
    library.counts(**{"stale-lock": (4, 2, 1)})
    put(tmp_path / "queue/stale-lock.md", v3(supersedes="older"))
    assert bare.ok("drafts", "publish", "stale-lock", "--drafts", tmp_path / "queue", "--yes")["replaces"]
    assert [(i["id"], i["status"], i["score"]) for i in bare.ok("cards")["items"]] == [
        ("stale-lock", "valid", 1),
        ("older", "retired", 0),
    ]


def test_an_unknown_registry_stops_the_whole_publish(bare, library):
    draft = library.draft()
    put(library.cards / "registry.json", '{"assets": {"list": []}}')
    assert bare.json("drafts", "publish", "stale-lock", "--yes")["error"]["code"] == "cards.not_rewritten"
    assert draft.exists()
    assert not (library.cards / "stale-lock.md").exists()


def test_a_card_is_not_published_over_itself(bare, library):
    card = library.card()
    assert bare.json("drafts", "publish", card, "--yes")["error"]["code"] == "publish.inside_library"
    assert card.exists()
