import json

import pytest

from tests.library.cards.samples import put
from ustht_tui.library.cards.listing import load_cards


def ids(answer):
    return [item["id"] for item in answer["items"]]


def test_consult_skips_retired_cards_and_marks_drafts(bare, library):
    library.card()
    library.card("older-lock", status="retired")
    library.card("pin-versions", description="Pin tool versions.", trigger="CI drifts.")
    library.draft("lock-owner", description="Find which process holds index.lock.")
    answer = bare.ok("cards", "consult", "git says index.lock exists")
    assert [(i["id"], i["status"]) for i in answer["items"]] == [
        ("stale-lock", "valid"),
        ("lock-owner", "unpublished"),
    ]
    assert "draft-source" not in answer["items"][1]["body"]
    assert "unpublished draft" in bare.run("cards", "consult", "index.lock").out


def test_consult_says_when_nothing_matches(bare, library):
    library.card()
    assert bare.run("cards", "consult", "how to use the kubernetes ingress on a machine")[:2] == (
        0,
        "No card matches “how to use the kubernetes ingress on a machine”.\n",
    )


def test_consult_reads_chinese(bare, library):
    library.card(summary_zh="删除残留的锁文件")
    library.card("ports", summary_zh="端口被占用时先找进程")
    assert ids(bare.ok("cards", "consult", "启动时端口占用怎么办")) == ["ports"]


def test_the_mode_and_the_record_order_equal_matches(bare, library):
    library.card("one", type="research")
    library.card("two")
    assert ids(bare.ok("cards", "consult", "lock", "--mode", "engineering")) == ["two", "one"]
    bare.ok("cards", "mode", "research")
    assert ids(bare.ok("cards", "consult", "lock")) == ["one", "two"]
    library.counts(two=(3, 3, 0))
    assert ids(bare.ok("cards", "consult", "lock", "--mode", "general")) == ["two", "one"]


def test_a_long_card_is_cut_to_its_description_to_fit(bare, library):
    library.card(fix="word " * 2000)
    answer = bare.ok("cards", "consult", "lock", "--budget", 100)
    assert (answer["items"][0]["body"], 0 < answer["tokens"] <= 100) == (None, True)
    assert bare.ok("cards", "consult", "lock", "--budget", 3)["omitted"] == 1
    assert bare.run("cards", "consult", "lock", "--budget", 0).status == 2


def test_a_mode_is_inferred_once(bare, library):
    lock = library.drafts.with_name("repo-modes.yaml")
    put(bare.path / "paper.tex", "")
    assert bare.ok("--readonly", "cards", "mode")["origin"] == "guess"
    assert not lock.exists()
    assert bare.ok("cards", "consult", "anything")["mode"] == "research"
    (bare.path / "paper.tex").rename(bare.path / "Makefile")
    assert [bare.ok("cards", "mode")[key] for key in ("mode", "inferred")] == ["research", True]


@pytest.mark.parametrize("start", ["", "# mine\n---\n"])
def test_locking_edits_its_own_lines_through_a_symlink(bare, library, tmp_path, start):
    others = f'{start}version: 1\nrepos:\n  "/other":  # keep\n    mode: "research"\n  "{bare.path}":\n'
    real = put(tmp_path / "modes.yaml", f'{others}    mode: "general"\n    inferred: true\n')
    library.drafts.parent.mkdir(parents=True)
    library.drafts.with_name("repo-modes.yaml").symlink_to(real)
    assert bare.ok("cards", "mode", "engineering")["inferred"] is False
    assert real.read_text() == f'{others}    mode: "engineering"\n    reason: Chosen with ustht cards mode.\n'


@pytest.mark.parametrize(
    "text", ["", "repos:\n", "repos: {}\n", "# nothing yet\n", "repos:\n  PATH: general\n"]
)
def test_locking_works_on_a_sparse_file(bare, library, text):
    put(library.drafts.with_name("repo-modes.yaml"), text.replace("PATH", str(bare.path)))
    assert bare.ok("cards", "mode", "research")["mode"] == "research"


def test_a_broken_lock_file_is_left_alone(bare, library):
    lock = put(library.drafts.with_name("repo-modes.yaml"), "repos:\n  /a: [\n")
    assert bare.json("cards", "mode", "research")["error"]["code"] == "cards.not_rewritten"
    assert bare.ok("cards", "consult", "lock")["mode"] == "general"
    assert lock.read_text() == "repos:\n  /a: [\n"


def test_a_line_in_the_guide_wins(bare):
    put(bare.path / "AGENTS.md", "# Guide\n\n- lihan-cards mode: research\n")
    answer = bare.ok("cards", "mode", "general")
    assert (answer["mode"], answer["notices"][0]["code"]) == ("research", "cards.mode_overridden")


def test_the_overview_shows_the_research_profile(bare, library):
    put(library.drafts.with_name("research_profile.yaml"), "gpu:\n  hosts: [alpha, beta]\n  port: 22\n")
    overview = load_cards(bare.session().settings, None).overview
    assert overview[-1].lines == ("gpu.hosts: alpha, beta", "gpu.port: 22")


def claude(session, name="Read", **input):
    block = {"type": "tool_use", "name": name, "input": input}
    return {"type": "assistant", "sessionId": session, "message": {"content": [block]}}


def codex(type, **payload):
    return {"type": "response_item", "payload": {"type": type, **payload}}


def log(path, *records):
    put(path, "".join(json.dumps(record) + "\n" for record in records) + '{"type": "assistant", "tool_use"')


def test_mining_counts_conversations_by_their_tool_inputs(bare, library, home):
    for id in ("lock", "lock-two", "named", "popular"):
        library.card(id)
    library.counts(popular=(9, 1, 0))
    opened = claude("a", file_path="/site/ai/cards/lock.md")
    output = {"type": "user", "message": {"content": [{"type": "tool_result", "tool_use": "cards/named.md"}]}}
    log(
        home / ".claude/projects/p/a.jsonl",
        opened,
        opened,
        output,
        claude("a", "Write", path="cards/named.md"),
    )
    log(
        home / ".claude/projects/p/a/subagents/x.jsonl",
        opened,
        claude("a", command="ustht cards show popular"),
    )
    log(home / ".claude/projects/p/b.jsonl", claude("b", file_path="C:\\site\\cards\\lock.md"), ["tool_use"])
    meta = {"type": "session_meta", "payload": {"id": "c"}}
    call = codex("function_call", arguments=json.dumps({"command": ["cards.py", "get", "lock-two"]}))
    log(home / ".codex/sessions/2025/03/01/rollout-1.jsonl", meta, call)
    shell = codex("local_shell_call", action={"command": ["cat", "ai/cards/lock.md"]})
    log(home / ".codex/archived_sessions/rollout-1.jsonl", meta, call, shell)

    assert bare.ok("cards", "mine")["logs"] == 5
    consulted = {id: row["consulted"] for id, row in library.rows("stats").items()}
    assert consulted == {"popular": 9, "lock": 3, "lock-two": 1}
    assert bare.ok("cards", "mine")["changed"] is False
