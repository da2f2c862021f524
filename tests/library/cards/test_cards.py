import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.library.cards.samples import TODAY, flat, put, v3
from ustht_tui.library.cards.listing import load_cards
from ustht_tui.text.json_text import rewrite


def ids(answer):
    return [item["id"] for item in answer["items"]]


def test_cards_are_grouped_by_type_and_ranked(bare, library):
    for id in ("weak", "strong", "unused"):
        library.card(id)
    library.card("gone", status="retired")
    library.card("belief", type="principle")
    put(library.cards / "deep/er/seed.md", flat())
    put(library.cards / "README.md", "# Cards")
    library.counts(weak=(3, 1, 2), strong=(3, 3, 1), gone=(9, 9, 0))
    assert ids(bare.ok("cards")) == ["belief", "strong", "unused", "weak", "gone", "team-seed-runs"]
    assert {item["code"] for item in bare.ok("cards", "check")["items"]} == {"cards.duplicate"}  # one sample
    items = load_cards(bare.session().settings, None).items
    assert [str(item.badge) for item in items[1:5]] == ["+2", "0", "-1", "retired +9"]


def test_a_repeated_id_stays_reachable(bare, library):
    put(library.cards / "a/seed.md", flat())
    second = put(library.cards / "b/seed.md", flat())
    assert ids(bare.ok("cards")) == ["team-seed-runs", "team-seed-runs~2"]
    bare.ok("cards", "status", "team-seed-runs~2", "stale")
    assert second.read_text() == flat(status="stale")


def test_check_finds_a_secret_in_a_card(bare, library):
    library.card(fix="Use ghp_" + "Zq7Lm2Xv9Rt4" * 3)
    for words in ([], ["stale-lock"]):
        assert [p["code"] for p in bare.json("cards", "check", *words)["items"]] == ["cards.secret"]
    assert "Zq7Lm2Xv9Rt4" not in bare.run("cards", "consult", "stale lock", "--json").out


def test_a_status_change_refreshes_the_date_and_the_registry(bare, library):
    path = put(library.cards / "stale-lock.md", v3().replace("\n", "\r\n"))
    bare.ok("cards", "registry")
    bare.ok("cards", "status", "stale-lock", "stale")
    assert (
        path.read_bytes() == v3(status="stale", last_verified=f'"{TODAY()}"').replace("\n", "\r\n").encode()
    )
    assert library.rows("registry")[0]["status"] == "stale"
    assert bare.ok("cards", "status", "stale-lock", "stale")["changed"] is False
    bare.ok("undo")
    assert library.rows("registry")[0]["status"] == "valid"


def test_superseding_links_version_3_and_only_retires_a_flat_card(bare, library):
    old, new = library.card("old"), library.card("new")
    seed = put(library.cards / "seed.md", flat())
    bare.ok("cards", "supersede", "old", "new")
    bare.ok("cards", "supersede", "team-seed-runs", "new")
    assert old.read_text() == v3("old", status="retired", last_verified=f'"{TODAY()}"', superseded_by="new")
    assert new.read_text() == v3("new", supersedes="old,team-seed-runs")
    assert seed.read_text() == flat(status="retired")
    assert bare.json("cards", "supersede", "new", "old")["error"]["code"] == "cards.successor_retired"
    assert bare.json("cards", "supersede", "new", "new")["error"]["code"] == "cards.supersedes_itself"


@pytest.mark.parametrize(
    "text",
    [
        '{\n\t"v": 1.50,\n\t"cards": {\n\t\t"stale-lock": {"consulted": 0, "helped": 4, "no_effect": 0}\n\t}\n}',
        '{"stale-lock": {"consulted": 2.0, "helped": 4, "no_effect": 0}}\r\n',
        '\ufeff{"cards": [{"id": "stale-lock", "consulted": 0, "helped": 4, "no_effect": 0}]}\n',
    ],
)
def test_feedback_changes_one_number_in_any_known_envelope(bare, library, text):
    library.card()
    path = put(library.cards / "stats.json", text)
    assert bare.ok("cards", "feedback", "stale-lock", "helped")["score"] == 5
    assert path.read_bytes() == text.replace("4", "5").encode()


@pytest.mark.parametrize("text", ["{oops", "3", '{"totals": {"a": 1}}', '{"stale-lock": {"helped": "two"}}'])
def test_unknown_stats_are_reported_and_left_alone(bare, library, text):
    library.card()
    path = put(library.cards / "stats.json", text)
    assert len(bare.ok("cards")["problems"]) == 1
    assert bare.json("cards", "feedback", "stale-lock", "no-effect")["error"]["code"] == "cards.not_rewritten"
    assert path.read_text() == text


_KEYS = st.sampled_from(["id", "a", "字", 'q"'])
_JSON = st.recursive(
    st.none() | st.integers(2, 4) | st.sampled_from(["a", "],", "字"]),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(_KEYS, inner, max_size=3),
    max_leaves=8,
)


@settings(deadline=None, database=None)
@given(_JSON, _JSON, st.sampled_from([None, 0, 4]))
def test_respelt_json_holds_the_new_data(old, new, indent):
    assert json.loads(rewrite(json.dumps(old, indent=indent), new)) == new


def test_the_registry_keeps_its_own_keys_and_addresses(bare, library):
    library.card("first")
    library.card("second")
    rows = [
        {"id": id, "public_url": f"https://cards.example/ai/cards/{id}.md", "x": 1}
        for id in ("first", "gone")
    ]
    path = put(library.cards / "registry.json", json.dumps({"site": "mine", "cards": rows}))
    found = bare.json("cards", "registry", "--check")["items"]
    assert [p["code"] for p in found] == [
        "cards.registry_lacks",
        "cards.registry_differs",
        "cards.registry_extra",
    ]
    bare.ok("cards", "registry")
    first, second = library.rows("registry")
    assert (json.loads(path.read_text())["site"], first["x"]) == ("mine", 1)
    assert second["public_url"] == "https://cards.example/ai/cards/second.md"
    assert bare.run("cards", "registry", "--check").status == 0


def test_a_projects_cards_are_read_but_its_links_are_not_written_through(bare, library, tmp_path):
    put(bare.path / "ai/cards/ours.md", v3("ours"))
    (bare.path / "static/ai").mkdir(parents=True)
    (bare.path / "static/ai/stats.json").symlink_to(tmp_path / "elsewhere.json")
    library.card()
    assert ids(bare.ok("cards")) == ["ours", "stale-lock"]
    assert bare.json("cards", "feedback", "ours", "helped")["error"]["code"] == "files.symlink"


def test_retirement_goes_by_evidence_not_age(bare, library):
    for id in ("harmful", "ignored", "useful", "old"):
        library.card(id)
    library.card("outdated", status="stale")
    library.card("gone", status="retired")
    library.counts(harmful=(2, 0, 2), ignored=(8, 0, 0), useful=(8, 2, 1), gone=(9, 0, 9))
    assert ids(bare.ok("cards", "retirable")) == ["harmful", "ignored", "outdated"]


def test_verify_runs_only_after_a_yes(bare, library):
    path = library.card(verify_command="touch ran && echo all well")
    for words, status in (([], 0), (["--yes"], 0), (["--run"], 1), (["--run", "--yes", "--dry"], 0)):
        ran = bare.run("cards", "verify", "stale-lock", *words)
        assert (ran.status, "touch ran" in ran.out) == (status, True)
    assert bare.run("--readonly", "cards", "verify", "stale-lock", "--run", "--yes").status == 1
    assert not (bare.path / "ran").exists()
    ran = bare.run("cards", "verify", "stale-lock", "--run", "--yes")
    assert "Expected: A new commit.\nOutput:\n  all well\n" in ran.out
    assert f'last_verified: "{TODAY()}"' in path.read_text()


@pytest.mark.parametrize(
    ("command", "code"),
    [
        ("cat; exit 2", "cards.verify_failed"),
        ("sleep 60 & sleep 60", "cards.verify_stopped"),
        ("From the top, run `touch ran`.", "cards.not_runnable"),
    ],
)
def test_a_verify_that_does_not_pass_changes_nothing(bare, library, command, code):
    path = library.card(verify_command=command)
    library.configure(f"[verify]\ntimeout = {0.2 if 'sleep' in command else 60}")
    assert bare.json("cards", "verify", "stale-lock", "--run", "--yes")["error"]["code"] == code
    assert path.read_text() == v3(verify_command=command)
    assert not (bare.path / "ran").exists()


def test_confirming_by_eye(bare, library):
    library.card()
    seed = put(library.cards / "seed.md", flat())
    assert bare.ok("cards", "verify", "stale-lock", "--confirm")["last_verified"] == TODAY()
    assert bare.ok("cards", "verify", "team-seed-runs", "--confirm")["passed"]
    assert seed.read_text() == flat()
