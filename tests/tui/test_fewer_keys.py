from ustht_tui.store.format.names import STANDARD


async def test_forty_thoughts_with_one_guess_in_five_wrong_take_48_keys(project):
    wanted = {f"Thought {n}": "plans" if n % 5 else STANDARD[2 + n % 4] for n in range(40)}
    for text in wanted:
        project.capture("09:00", text, "plans")
    keys = "".join("a" if home == "plans" else f"M{STANDARD.index(home) + 1}" for home in wanted.values())
    assert len(keys) == 48
    async with project.open() as app:
        await app.press(*keys)
    assert {item["text"]: (item["dimension"], item["status"]) for item in project.items()} == {
        text: (home, "active") for text, home in wanted.items()
    }


async def test_one_key_repeats_the_last_verdict_with_its_dimension(project):
    for text in "abcdef":
        project.capture("09:00", text, "plans")
    async with project.open() as app:
        await app.press(".")
        assert "no verdict to repeat" in app.screen
        await app.press("M", "/", *"money", "enter", ".", "x", "。", "M", "1", "2", ".")
        assert "inbox" in app.screen.splitlines()[-2].lower()
    assert (project.filed("money"), project.ignored(), project.inbox()) == (["a", "b"], ["c", "d"], ["f"])


async def test_approving_elsewhere_minds_marks_and_secrets(project):
    for text in ("Plain", "the database password is Tr0ub4dorHorse9"):
        project.capture("09:00", text, "plans")
    async with project.open() as app:
        await app.press("A", "M", "1")
        assert project.filed() == []
        await app.press("y")
    assert len(project.filed("rules")) == 2


async def test_zoom_goes_to_the_pane_then_the_detail_and_back(project):
    project.capture("09:00", "Zoom in on me", "rules")
    async with project.open() as app:

        def shown():
            return [title for title in ("1 Inbox", "2 Mdbase", "Detail") if title in app.screen]

        for key, titles in (
            ("z", ["1 Inbox"]),
            ("2", ["2 Mdbase"]),
            ("z", ["Detail"]),
            ("z", None),
            ("z", ["2 Mdbase"]),
            ("escape", None),
        ):
            await app.press(key)
            assert shown() == (titles or ["1 Inbox", "2 Mdbase", "Detail"])


async def test_an_empty_pane_gives_up_its_rows_until_it_has_some(project):
    project.capture("09:00", "Noise", "rules")
    async with project.open() as app:
        await app.until(lambda: [pane.region.height for pane in app.app.panes[1:]] == [1, 1, 1, 1])
        await app.press("x")
        await app.until(lambda: app.app.panes[2].region.height > 3)


async def test_a_preview_shows_the_change_however_long_the_rules_around_it_are(project):
    project.file("rules", "A long imported paragraph, " + "which goes on and on " * 80 + "to its end.")
    project.capture("09:00", "Use tabs", "rules")
    async with project.open(size=(60, 30)) as app:
        await app.press("S")
        await app.sees("+- Use tabs")
        assert "A long imported paragraph" in app.screen
