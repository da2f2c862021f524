import pytest

ALWAYS = "Always mock the database in tests, because a real one is slow to start."
NEVER = "Never mock the database in tests. That once hid a broken migration."


def put(project, kind, name, text):
    if kind == "memory":
        project.ok("memory", "new", name, "--type", "feedback", "--description", text, "--force")
        return
    paths = {"rule": f".claude/rules/{name}.md", "guide": "CLAUDE.md"}
    path = project.path / paths[kind]
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(f"---\nname: {name}\ndescription: Use when testing\n---\n\n- {text}\n")


def clashes(project):
    found = project.json("doctor")["items"]
    assert "memory.duplicate" not in [item["code"] for item in found]
    return [item["message"] for item in found if "may contradict" in item["message"]]


@pytest.mark.parametrize(
    "kinds",
    [("memory", "memory"), ("rule", "memory"), ("guide", "memory")],
)
def test_always_and_never_clash_until_both_are_let_stand(bare, kinds):
    put(bare, kinds[0], "one", ALWAYS)
    put(bare, kinds[1], "two", NEVER)
    key = clashes(bare)[0].partition("ustht dismiss ")[2][:10]
    assert bare.json("dismiss", "nonsense")["error"]["code"] == "judgement.no_such_pair"
    bare.ok("dismiss", key, "--dry")
    assert clashes(bare)
    bare.ok("dismiss", key)
    assert clashes(bare) == []
    bare.ok("undo")
    assert clashes(bare)


async def test_one_key_lets_both_stand(project):
    put(project, "rule", "one", ALWAYS)
    put(project, "memory", "two", NEVER)
    async with project.open() as app:
        await app.press("f", *"broken", "enter")
        await app.sees("may contradict")
        await app.press("b")
        await app.sees("Both stand")
    assert clashes(project) == []
