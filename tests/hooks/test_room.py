"""A long brief arrives whole, and nothing counts as told that wasn't."""

import json
import re
from collections import Counter

import pytest

from tests.hooks.replay import TELLING, Agent
from tests.rules import chinese_rules, english_rules
from ustht_tui.agents.registry import AGENTS
from ustht_tui.features.conversations.delivery import plan_start
from ustht_tui.features.conversations.log import HookLog
from ustht_tui.features.setup.installed import installed_handlers
from ustht_tui.hook import parts
from ustht_tui.hook.answer import answer

RULES = english_rules(200)


def run_hook(agent, *arguments, source="startup"):
    reply = answer([agent.tool, *arguments], lambda: agent.event("start", source=source))
    return json.loads(reply)["hookSpecificOutput"]["additionalContext"] if reply else ""


def start(agent, source="startup"):
    """What each installed start hook tells. They run at once, so the last may well come first."""
    handlers = installed_handlers(agent.project.path, AGENTS[agent.tool])
    starting = [handler for handler in handlers if handler.event == "SessionStart"]
    return [run_hook(agent, *handler.arguments, source=source) for handler in reversed(starting)]


def items(*texts):
    return Counter(re.findall(r"(?m)^- (.*)$", "\n".join(texts)))


def installed(project, tool, rules=RULES):
    project.file("rules", *rules)
    project.ok("agent", "install", tool)
    return Agent(project, tool)


def planned(project, tool):
    session = project.session()
    session.read_store()
    return plan_start(session, AGENTS[tool])


def as_the_older_release_installed(project, tool):
    path = project.path / AGENTS[tool].hooks.files[0]
    hooks = json.loads(path.read_text())["hooks"]
    older = {}
    for event in ("SessionStart", "UserPromptSubmit"):
        older[event] = [{"hooks": [{"type": "command", "command": hooks[event][0]["hooks"][0]["command"]}]}]
    path.write_text(json.dumps({"hooks": older}))


@pytest.mark.parametrize("rules", [RULES, chinese_rules(200)], ids=["en", "zh"])
@pytest.mark.parametrize("tool", TELLING)
def test_200_rules_arrive_once_and_again_after_a_compaction(project, tool, rules):
    assert sum(map(len, rules)) >= 28_000
    agent = installed(project, tool, rules)
    assert items(*start(agent)) == Counter(rules)
    assert agent.hears("ok") == ""
    assert items(*start(agent, "compact")) == Counter(rules)


def test_each_part_is_within_the_cap_and_makes_sense_by_itself(project):
    told = start(installed(project, "claude"))
    assert len(told) == 4
    for number, text in enumerate(told, 1):
        assert len(text) <= 10_000
        assert f"Part {number} of 4" in text and "### rules" in text


def test_parts_agree_although_the_store_changes_between_them(project):
    agent = installed(project, "claude")
    told = [run_hook(agent)]
    project.ok("deprecate", project.id_of(RULES[0]), project.id_of(RULES[-1]))
    project.file("general", "Heron is a booking tool")
    told += [run_hook(agent, "--part", number) for number in "234"]
    assert items(*told) == Counter(RULES)
    assert items(agent.hears("ok")) == Counter([RULES[0], RULES[-1], "Heron is a booking tool"])


def test_two_files_of_hooks_tell_it_once(project):
    agent = installed(project, "claude")
    settings = project.path / ".claude"
    (settings / "settings.json").write_text((settings / "settings.local.json").read_text())
    told = start(agent)
    assert len(told) == 8 and items(*told) == Counter(RULES)


def test_a_hook_that_was_slow_to_start_repeats_nothing(project, monkeypatch):
    monkeypatch.setattr(parts, "_SAME_EVENT_SECONDS", 0)
    agent = installed(project, "claude", RULES[:80])
    assert items(*start(agent, "compact")) == Counter(RULES[:80])
    assert items(*start(agent, "compact")) == Counter(RULES[:80])


def test_the_part_of_a_hook_that_died_comes_with_a_prompt_as_it_is_by_then(project):
    agent = installed(project, "claude")
    told = [run_hook(agent), run_hook(agent, "--part", "2"), run_hook(agent, "--part", "3")]
    [conversation] = HookLog(project.session().state).conversations()
    assert len(conversation.knows) == len(items(*told)) < 200
    project.ok("edit", project.id_of(RULES[-1]), "Use tabs")
    told.append(agent.hears("ok"))
    assert items(*told) == Counter([*RULES[:-1], "Use tabs"])
    assert agent.hears("ok") == ""


def test_without_a_log_each_hook_sends_its_own_part(project):
    agent = installed(project, "claude")
    folder = HookLog(project.session().state).folder
    folder.write_text("in the way")
    assert items(*start(agent)) == Counter(RULES)


@pytest.mark.parametrize(("tool", "prompts"), [("claude", 4), ("codex", 1), ("gemini", 1)])
@pytest.mark.parametrize("cause", ["a missed start", "a pull"])
def test_a_brief_that_comes_with_a_prompt_goes_on_until_it_is_whole(project, tool, prompts, cause):
    agent = installed(project, tool, [])
    if cause == "a pull":
        start(agent)
    project.file("rules", *RULES)
    told = [agent.hears("ok") for _ in range(prompts)]
    assert items(*told) == Counter(RULES)
    assert ["will come with the next" in text for text in told] == [True] * (prompts - 1) + [False]
    assert tool != "claude" or max(map(len, told)) <= 10_000
    assert agent.hears("ok") == ""


@pytest.mark.parametrize(("tool", "size"), [("claude", len), ("codex", lambda text: len(text.encode()))])
def test_what_an_older_install_cannot_carry_comes_with_the_next_prompts(project, tool, size):
    agent = installed(project, tool)
    as_the_older_release_installed(project, tool)
    told = [*start(agent), *(agent.hears("ok") for _ in range(3))]
    assert size(told[0]) > 8000 and max(map(size, told)) <= 10_000
    assert items(*told) == Counter(RULES)
    assert agent.hears("ok") == ""
    delivery = planned(project, tool)
    assert delivery.room.is_short and not delivery.left_out


def test_a_running_codex_keeps_the_cap_that_it_started_with(project):
    agent = installed(project, "codex")
    as_the_older_release_installed(project, "codex")
    start(agent)
    project.ok("agent", "install", "codex")
    [told] = start(agent, "compact")
    assert len(told.encode()) <= 10_000 and "will come with the next" in told


def test_an_entry_too_long_for_one_hook_keeps_no_other_out(project):
    long = "Never " + "ever " * 2500 + "do that"
    agent = installed(project, "claude", [*RULES[:20], long])
    assert items(*start(agent)) == Counter(RULES[:20])
    assert [entry.text for entry in planned(project, "claude").left_out] == [long]
    assert agent.hears("ok") == ""


@pytest.mark.parametrize("tool", TELLING)
def test_a_small_budget_holds_for_every_agent(project, tool):
    project.write("config.toml", "brief.characters = 3000\n")
    told = items(*start(installed(project, tool)))
    assert 2700 < sum(map(len, told)) <= 3000


def test_a_large_budget_takes_more_hooks(project):
    rules = english_rules(400)
    agent = installed(project, "claude", rules)
    project.write("config.toml", "brief.characters = 60000\n")
    assert planned(project, "claude").room.is_short
    assert max(map(len, start(agent))) <= 10_000
    project.ok("agent", "install", "claude")
    assert items(*start(agent, "clear")) == Counter(rules)


@pytest.mark.parametrize("value", ["0", "999", "200001", "2.5e4", '"many"', "true"])
def test_a_budget_that_makes_no_sense_is_reported_and_skipped(project, value):
    project.write("config.toml", f"brief.characters = {value}\n")
    settings = project.session().settings
    assert settings.brief_characters == 32_000
    assert "from 1000 to 200000" in settings.problems[0].message.render("en").replace(",", "")
